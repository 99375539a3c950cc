import { spawn } from 'node:child_process';
import path from 'node:path';

export interface WatchedProcess {
  /** Ends the process now. */
  kill(): void;
  /** For a process that has ended, as its id may be given to another. */
  release(): void;
}

const held = new Set<WatchedProcess>();

// Node waits for its threads before it exits, and a thread may be waiting for one of these.
process.on('exit', () => {
  for (const one of held) one.kill();
});

/**
 * Sees to it that a process does not outlive this one, also after SIGKILL. The native compiler only notices
 * that we are gone when it next reads or writes.
 */
export function killOnExit(pid: number): WatchedProcess {
  const watcher = spawn(process.execPath, [path.join(__dirname, 'kill-on-exit-watcher.js'), String(pid)], {
    // In an editor, this program is Electron.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '' },
    stdio: ['pipe', 'ignore', 'ignore'],
    // Out of the reach of Ctrl-C.
    detached: true,
    windowsHide: true,
  });
  watcher.on('error', () => undefined).unref();
  const made: WatchedProcess = {
    kill() {
      try {
        if (held.has(made)) process.kill(pid, 'SIGKILL');
      } catch {
        // It has ended by itself.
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
