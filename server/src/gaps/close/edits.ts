// Shows the new text of test files as a diff, or writes it.
import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import writeFileAtomic from 'write-file-atomic';
import { codeOf, messageOf, Refusal } from '../../refusal';
import { retryWhileInUse } from '../../storage';
import type { TestEdit } from '../model';

const BOM = '\uFEFF';

/** `git apply` takes it. */
export async function diffOfEdits(root: string, edits: TestEdit[]): Promise<string> {
  const patches = edits.map(async ({ file, before, after }) => {
    const mark = (await onDisk(root, file))?.startsWith(BOM) ? BOM : '';
    const from = before === undefined ? '/dev/null' : `a/${file}`;
    const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
    return createTwoFilesPatch(
      from,
      `b/${file}`,
      mark + (before ?? ''),
      mark + after,
      undefined,
      undefined,
      options,
    );
  });
  return (await Promise.all(patches)).join('');
}

/** Writes nothing if a file has changed since its tests were proven. */
export async function writeEdits(root: string, edits: TestEdit[]): Promise<void> {
  const present = await Promise.all(edits.map(({ file }) => onDisk(root, file)));
  const changed = edits.find(({ before }, at) => present[at]?.replace(/^\uFEFF/, '') !== before);
  if (changed)
    throw new Refusal(
      `${changed.file} has changed while its new tests were proven.`,
      'Nothing was written. Run again.',
    );
  for (const [at, { file, after }] of edits.entries()) {
    const absolute = path.join(root, file);
    try {
      await mkdir(path.dirname(absolute), { recursive: true });
      await retryWhileInUse(() =>
        writeFileAtomic(absolute, (present[at]?.startsWith(BOM) ? BOM : '') + after),
      );
    } catch (error) {
      throw new Refusal(
        `${file} cannot be written: ${messageOf(error)}.`,
        'Make it writable, and run again.',
      );
    }
  }
}

function onDisk(root: string, file: string): Promise<string | undefined> {
  return readFile(path.join(root, file), 'utf8').catch((error: unknown) =>
    codeOf(error) === 'ENOENT' ? undefined : Promise.reject(error),
  );
}
