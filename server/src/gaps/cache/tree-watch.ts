import path from 'node:path';
import { lstatIfPresent } from '../probe/node/real-fs';

/** Returns a function that lists those of `files` that have been deleted since this call, or written unless `mayChange`. */
export function watchFiles(
  root: string,
  files: Iterable<string>,
  mayChange: (file: string) => boolean,
): () => string[] {
  const stampOf = (file: string): string => {
    const stats = lstatIfPresent(path.join(root, file));
    return mayChange(file) ? String(stats !== undefined) : `${stats?.mtimeMs} ${stats?.size}`;
  };
  const before = Array.from(files, (file) => ({ file, stamp: stampOf(file) }));
  return () => before.filter(({ file, stamp }) => stampOf(file) !== stamp).map(({ file }) => file);
}
