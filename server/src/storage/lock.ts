import { rm, rmdir, unlink, writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { leftByEnded, taggedName } from './process-tag';
import { codeOf, Refusal } from '../refusal';
import { unwritable } from './state-folder';

const TRIES = 600;
const RETRY_MS = 50;

/** Keeps other processes out of a read, change and write of `file`. */
export async function whileLocked<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  const release = await acquire(file);
  // Removes the markers of dead holders whose lock expired. A waiter that found one would break our lock.
  await Promise.allSettled((await leftByEnded(`${file}.lock`)).map((left) => unlink(left)));
  // Marks this process as the holder. Without a marker, a killed process's lock lasts ten seconds.
  const holder = `${taggedName(`${file}.lock`)}.holder`;
  await writeFile(holder, '').catch(() => undefined);
  try {
    return await work();
  } finally {
    await rm(holder, { force: true }).catch(() => undefined);
    await release().catch(() => undefined);
  }
}

/** proper-lockfile's own retries would also wait on a folder that cannot be written. */
async function acquire(file: string): Promise<() => Promise<void>> {
  const { lock } = await import('proper-lockfile');
  for (let tried = 0; tried < TRIES; tried++) {
    try {
      // Losing the lock only risks a lost merge, as each write is atomic.
      return await lock(file, { realpath: false, onCompromised: () => undefined });
    } catch (error) {
      // Windows gives EPERM while the lock is being removed.
      const isHeld =
        codeOf(error) === 'ELOCKED' || (process.platform === 'win32' && codeOf(error) === 'EPERM');
      if (!isHeld) throw unwritable(file, error);
    }
    // Only the waiter that removes a dead holder's marker removes its lock.
    for (const holder of await leftByEnded(`${file}.lock`))
      await unlink(holder)
        .then(() => rmdir(`${file}.lock`))
        .catch(() => undefined);
    await sleep(RETRY_MS);
  }
  throw new Refusal(
    `Another process has kept ${file} locked for 30 s.`,
    `Try again, or remove ${file}.lock.`,
  );
}
