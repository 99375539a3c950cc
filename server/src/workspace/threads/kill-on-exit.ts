import { spawn } from 'node:child_process';
import path from 'node:path';

export interface WatchedProcess {
  kill(): void;
  /** Call it once the process has ended, as its id may be reused. */
  release(): void;
}

const held = new Set<WatchedProcess>();

// Node waits for its threads before it exits, and a thread may be blocked on one of these processes.
process.on('exit', () => {
  for (const one of held) one.kill();
});

/** Kills a process when this one ends, even by SIGKILL. A busy native compiler would not notice by itself. */
export function killOnExit(pid: number): WatchedProcess {
  const watcher = spawn(process.execPath, [path.join(__dirname, 'kill-on-exit-watcher.js'), String(pid)], {
    // In an editor, this program is Electron.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '' },
    stdio: ['pipe', 'ignore', 'ignore'],
    // Keeps Ctrl-C from reaching the watcher.
    detached: true,
    windowsHide: true,
  });
  watcher.on('error', () => undefined).unref();
  const made: WatchedProcess = {
    kill() {
      try {
        if (held.has(made)) process.kill(pid, 'SIGKILL');
      } catch {
        // The process has already ended.
      }
      made.release();
    },
    release() {
      watcher.kill('SIGKILL');
      held.delete(made);
    },
  };
  held.add(made);
  return made;
}
