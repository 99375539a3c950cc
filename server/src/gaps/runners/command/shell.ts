// Runs the user's command, which is for their shell. A group of processes needs a leader that is Node, to end it.
import { spawnSync } from 'node:child_process';

process.exit(spawnSync(process.argv[2] ?? '', { shell: true, stdio: 'inherit' }).status ?? 1);
