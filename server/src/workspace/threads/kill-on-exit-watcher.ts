// The entry of the process that `killOnExit` starts. The system closes its input however the parent ends.
process.stdin.on('close', () => process.kill(Number(process.argv[2]), 'SIGKILL')).resume();
