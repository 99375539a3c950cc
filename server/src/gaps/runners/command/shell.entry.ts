// Runs the user's command, which is for their shell. The leader of a process group must be Node, so that it ends with us.
import { spawnSync } from 'node:child_process';

const { status, signal } = spawnSync(process.argv[2] ?? '', { shell: true, stdio: 'inherit' });
if (signal === 'SIGKILL') process.kill(process.pid, signal);
process.exit(status ?? 1);
