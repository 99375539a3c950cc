import { spawn } from 'node:child_process';
import path from 'node:path';

/**
 * Sees to it that a process does not outlive this one, also after SIGKILL. The native compiler only notices
 * that we are gone when it next reads or writes. Returns a function to call when that process has been ended.
 */
export function tether(pid: number): () => void {
  const watcher = spawn(process.execPath, [path.join(__dirname, 'tether-watch.js'), String(pid)], {
    // In an editor, this program is Electron.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '' },
    stdio: ['pipe', 'ignore', 'ignore'],
    // Out of the reach of Ctrl-C.
    detached: true,
    windowsHide: true,
  });
  watcher.on('error', () => undefined).unref();
  return () => void watcher.kill('SIGKILL');
}
