import { spawn, type ChildProcess } from 'node:child_process';
import path from 'node:path';

/** Fresh runs follow each other closely, and can share one clean-up process. */
const LINGER_MS = 300;

let cleaner: ChildProcess | undefined;
let users = 0;
let stopTimer: NodeJS.Timeout | undefined;

/**
 * Starts a process that undoes the tests' changes if TS Oracle is killed.
 * Returns what to call once the tests have ended.
 */
export function startCrashCleanup(): () => void {
  users++;
  clearTimeout(stopTimer);
  cleaner ??= start();
  return () => {
    if (--users === 0) stopTimer = setTimeout(stop, LINGER_MS).unref();
  };
}

function start(): ChildProcess {
  const child = spawn(process.execPath, [path.join(__dirname, 'crash-cleanup.js'), String(process.pid)], {
    // In an editor, this program is Electron.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: '' },
    // The system closes the pipe however we end.
    stdio: ['pipe', 'ignore', 'ignore'],
    // So that Ctrl-C does not reach it.
    detached: true,
    windowsHide: true,
  });
  child.on('error', () => undefined).unref();
  return child;
}

function stop(): void {
  cleaner?.kill('SIGKILL');
  cleaner = undefined;
}

process.on('exit', () => {
  if (users === 0) stop();
});
