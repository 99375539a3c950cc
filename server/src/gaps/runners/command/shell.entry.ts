// Runs the user's command, which is for their shell. A group of processes needs a leader that is Node, to end it.
import { spawnSync } from 'node:child_process';

const { status, signal } = spawnSync(process.argv[2] ?? '', { shell: true, stdio: 'inherit' });
if (signal === 'SIGKILL') process.kill(process.pid, signal);
process.exit(status ?? 1);
