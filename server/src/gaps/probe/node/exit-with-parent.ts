import { Socket } from 'node:net';
import { Worker } from 'node:worker_threads';

/** Time for a runner that is still alive to run its global teardown. */
export const GRACE_MS = 1500;

/** Ends this process group when the parent is gone. On a thread of its own, as a mutant can block the main one. */
export function exitWithParent(entry: string): void {
  new Worker(entry, { env: {}, execArgv: [], workerData: { watchesParent: true } }).unref();
}

/** The parent holds the other end of descriptor 3, and the system closes it however the parent ends. */
export function watchParent(): void {
  const pipe = new Socket({ fd: 3, readable: true, writable: false });
  pipe.on('error', () => pipe.destroy()).resume();
  pipe.once('close', () => setTimeout(endProcessGroup, GRACE_MS));
}

export function endProcessGroup(): void {
  process.kill(process.platform === 'win32' ? process.pid : -process.pid, 'SIGKILL');
}
