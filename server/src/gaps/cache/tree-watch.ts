import { lstatSync } from 'node:fs';
import path from 'node:path';
import { lastWriteOf, statOf } from '../../files';

/** Returns a function that lists those of `files` that have been deleted since this call, or written unless `mayChange`. */
export function watchFiles(
  root: string,
  files: Iterable<string>,
  mayChange: (file: string) => boolean,
): () => string[] {
  const stateOf = (file: string): string | undefined => {
    const stats = statOf(path.join(root, file), lstatSync);
    // Not the whole stamp: a file that was restored after a mutant wrote to it counts as unchanged.
    return stats && (mayChange(file) ? 'present' : lastWriteOf(stats));
  };
  const before = Array.from(files, (file) => ({ file, state: stateOf(file) }));
  return () => before.filter(({ file, state }) => stateOf(file) !== state).map(({ file }) => file);
}
