import { spawn, type ChildProcess } from 'node:child_process';
import path from 'node:path';

/** Plain runs follow each other closely, and can share one janitor. */
const LINGER_MS = 300;

let janitor: ChildProcess | undefined;
let users = 0;
let dismissal: NodeJS.Timeout | undefined;

/**
 * Has a process stand by that undoes what the tests are changing, should this one be killed.
 * Returns what to call once the tests have ended.
 */
export function hireJanitor(): () => void {
  users++;
  clearTimeout(dismissal);
  janitor ??= start();
  return () => {
    if (--users === 0) dismissal = setTimeout(dismiss, LINGER_MS).unref();
  };
}

function start(): ChildProcess {
  const child = spawn(process.execPath, [path.join(__dirname, 'janitor.js'), String(process.pid)], {
    // In an editor, this program is Electron.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '' },
    // The system closes the pipe however we end.
    stdio: ['pipe', 'ignore', 'ignore'],
    // Out of the reach of Ctrl-C.
    detached: true,
    windowsHide: true,
  });
  child.on('error', () => undefined).unref();
  return child;
}

function dismiss(): void {
  janitor?.kill('SIGKILL');
  janitor = undefined;
}

process.on('exit', () => {
  if (users === 0) dismiss();
});
