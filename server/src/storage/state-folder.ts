import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { messageOf, Refusal } from '../refusal';
import { readTextIfPresent } from '../text';
import { mayBeInUse, retryWhileInUse } from './in-use';

export const STATE_FOLDER = '.ts-oracle';

/** Creates a folder under `.ts-oracle/`, which ignores itself in git. */
export async function openStateFolder(root: string, name: string): Promise<string> {
  const folder = await openFolder(path.join(root, STATE_FOLDER, name));
  const ignore = path.join(root, STATE_FOLDER, '.gitignore');
  // A full disk or a kill can leave the file empty. Any other content may be the user's.
  if (!(await readTextIfPresent(ignore)))
    await writeFile(ignore, '*\n').catch((error: unknown) => {
      throw unwritable(folder, error);
    });
  return folder;
}

export async function openFolder(folder: string): Promise<string> {
  await mkdir(folder, { recursive: true }).catch((error: unknown) => {
    throw unwritable(folder, error);
  });
  return folder;
}

/** A cache that checks what it reads can do without `fsync`. */
export async function writeAtomically(
  file: string,
  content: string | Buffer,
  { fsync = true } = {},
): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  // write-file-atomic misses a short write on a full disk, so we write the temporary file ourselves.
  const tmpfileCreated = (temporary: string): Promise<void> => writeFile(temporary, content);
  // oxlint-disable-next-line typescript/no-misused-promises -- it does wait for it
  await retryWhileInUse(() => writeFileAtomic(file, '', { fsync, tmpfileCreated })).catch(
    (error: unknown) => {
      throw unwritable(file, error);
    },
  );
}

export function unwritable(target: string, error: unknown): Refusal {
  return new Refusal(
    `${target} cannot be written: ${messageOf(error)}.`,
    mayBeInUse(error)
      ? 'Close the program that has it open, or make that place writable.'
      : 'Make that place writable, with free space.',
  );
}
