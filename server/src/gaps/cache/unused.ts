import { stat } from 'node:fs/promises';
import path from 'node:path';
import { glob } from 'tinyglobby';
import { STATE_FOLDER } from '../../storage';
import { cachePath } from './cache-file';

/** A temporary file of this age belongs to a write that was killed. */
const ABANDONED_MS = 3_600_000;

/** The verdicts of packages that are gone, and what killed writes have left. `listed` are the project's files. */
export async function unusedCache(root: string, listed: string[]): Promise<string[]> {
  const packages = listed.filter((file) => path.posix.basename(file) === 'package.json');
  const folders = [root, ...packages.map((file) => path.join(root, file, '..'))];
  const used = new Set(folders.map((folder) => cachePath(root, folder)));
  const find = async (pattern: string): Promise<string[]> =>
    (await glob(`${STATE_FOLDER}/${pattern}`, { cwd: root, followSymbolicLinks: false })).map((file) =>
      path.join(root, file),
    );
  const unused = (await find('cache/verdicts-*.gz')).filter((file) => !used.has(file));
  for (const file of await find('**/*.+([0-9])')) {
    const { mtimeMs } = await stat(file).catch(() => ({ mtimeMs: Infinity }));
    if (Date.now() - mtimeMs > ABANDONED_MS) unused.push(file);
  }
  return unused;
}
