import { constants } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, realpath, stat, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { STATE_FOLDER } from '../../../storage';
import { isWithin } from '../../probe/node/paths';

const NOT_COPIED = new Set([
  '.git',
  STATE_FOLDER,
  '.next',
  '.nuxt',
  '.turbo',
  '.nx',
  '.cache',
  '.yarn',
  '.venv',
]);
/** No build reads code from a larger file. */
const MAX_BYTES = 8 * 2 ** 20;

/** Copies a project for its build to run in. Installed packages are linked, but not the caches beside them. */
export async function copyProject(top: string, copy: string): Promise<void> {
  const link = async (file: string, target: string): Promise<void> => {
    if ((await stat(file)).isDirectory()) await symlink(target, inCopy(file), 'junction');
    else await copyOne(file);
  };
  const inCopy = (file: string): string => path.join(copy, path.relative(top, file));
  const copyOne = async (file: string): Promise<void> => {
    const { size, mode } = await stat(file);
    if (size > MAX_BYTES) return;
    if (TYPESCRIPT.test(file))
      await writeFile(inCopy(file), unchecked(file, await readFile(file, 'utf8')), { mode });
    else await copyFile(file, inCopy(file), constants.COPYFILE_FICLONE);
  };
  const visit = async (folder: string): Promise<void> => {
    await mkdir(inCopy(folder), { recursive: true });
    const holdsPackages = path.basename(folder) === 'node_modules';
    for (const entry of await readdir(folder, { withFileTypes: true })) {
      const file = path.join(folder, entry.name);
      if (holdsPackages) {
        if (/^(?:[^.]|\.(?:bin|pnpm|store|bun)$)/.test(entry.name)) await link(file, file).catch(skip);
      } else if (entry.isSymbolicLink()) {
        const target = await realpath(file).catch(skip);
        if (target) await link(file, isWithin(top, target) ? inCopy(target) : target);
      } else if (entry.isFile()) await copyOne(file);
      else if (entry.isDirectory() && !NOT_COPIED.has(entry.name)) await visit(file);
    }
  };
  await visit(top);
}

const TYPESCRIPT = /(?<!\.d)\.[cm]?tsx?$/;

/** A verdict is about the tests alone, and instrumented code has no types. The comment must stand on a line of its own. */
export function unchecked(file: string, text: string): string {
  return TYPESCRIPT.test(file) ? text.replace(/^\uFEFF?(#!.*\r?\n)?/, '$1// @ts-nocheck\n') : text;
}

/** For a link that leads nowhere. */
function skip(): undefined {
  return undefined;
}
