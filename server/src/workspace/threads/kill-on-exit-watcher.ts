// The entry point of the process that `killOnExit` starts. Its input closes however the parent ends.
process.stdin.on('close', () => process.kill(Number(process.argv[2]), 'SIGKILL')).resume();
