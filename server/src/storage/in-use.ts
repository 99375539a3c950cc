// Windows does not rename, replace or remove a file that is open. An editor, a virus scanner or a process that is
// just ending lets go of it soon.
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../refusal';

/** Together about five seconds. */
const WAITS_MS = [10, 20, 40, 80, 160, 320, 640, 1280, 2560];

/** Windows gives the same codes for a lack of permission. */
export function mayBeInUse(error: unknown): boolean {
  return process.platform === 'win32' && /^(?:EPERM|EACCES|EBUSY|ENOTEMPTY)$/.test(String(codeOf(error)));
}

export async function retryWhileInUse<Result>(work: () => Promise<Result>): Promise<Result> {
  for (const ms of WAITS_MS) {
    try {
      return await work();
    } catch (error) {
      if (!mayBeInUse(error)) throw error;
    }
    await sleep(ms);
  }
  return work();
}

export function retryWhileInUseSync<Result>(work: () => Result): Result {
  for (const ms of WAITS_MS) {
    try {
      return work();
    } catch (error) {
      if (!mayBeInUse(error)) throw error;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
  }
  return work();
}

/** For a path in a scratch folder. What stays in use is no reason to fail, as a later run removes it. */
export async function removeScratch(file: string): Promise<void> {
  try {
    await retryWhileInUse(() => rm(file, { recursive: true, force: true }));
  } catch (error) {
    if (!mayBeInUse(error)) throw error;
  }
}
