// What a call of `node:fs` depends on, besides a whole-file read. A listed folder ends in a separator.
import fs, { type Dirent } from 'node:fs';
import { attempt } from '../../core/attempt';
import { intercept, isObject } from '../../core/intercept';
import { paths, toPath, toRealPath } from '../paths';

/** `inputs` gives all that the call depends on, which can take a walk of the disk. */
export type OnUse = (inputs: () => string[], file?: string) => void;

/** What these give depends on their first argument's content, or on whether it is there. */
const LOOKUPS = ['access', 'copyFile', 'exists', 'lstat', 'open', 'openAsBlob', 'readlink', 'stat'];
const PATTERN = /[*?[{(]/;
/** A search seldom means to go into these, and they are large. */
const NOT_SEARCHED = new Set(['node_modules', '.git', '.ts-oracle']);

const { readdirSync } = fs;

export function watchLookups(onUse: OnUse): void {
  const look = ([target]: unknown[]): void => {
    const file = toPath(target);
    if (file !== undefined) onUse(() => [file], file);
  };
  for (const name of LOOKUPS) watch(name, look);
  before(fs, 'createReadStream', look);
  const follow = ([target]: unknown[]): void => {
    const file = toPath(target);
    if (file !== undefined) onUse(() => [file, ...possibleLinks(paths.dirname(file))], file);
  };
  watch('realpath', follow);
  before(fs.realpath, 'native', follow);
  before(fs.realpathSync, 'native', follow);
}

export function watchLists(onUse: OnUse): void {
  for (const name of ['opendir', 'readdir'])
    watch(name, ([target, options]) => {
      const folder = toPath(target);
      const depth = isObject(options) && options.recursive ? Infinity : 0;
      if (folder !== undefined) onUse(() => below(folder, depth, false));
    });
  watch('cp', ([target]) => {
    const source = toPath(target);
    if (source !== undefined) onUse(() => below(source, Infinity, true));
  });
  watch('glob', ([patterns, options]) => {
    const from = toPath((isObject(options) && options.cwd) || '.') ?? '';
    for (const pattern of [patterns].flat()) {
      const parts = String(pattern).split('/');
      const first = parts.findIndex((part) => PATTERN.test(part));
      const start = paths.resolve(from, parts.slice(0, first < 0 ? undefined : first).join('/'));
      const depth = String(pattern).includes('**') ? Infinity : parts.length - first - 1;
      onUse(() => (first < 0 ? [start] : below(start, depth, false)));
    }
  });
}

/** Node reads the file natively. */
export function watchEnvFiles(onRead: (file: string) => void): void {
  before(process, 'loadEnvFile', ([target = '.env']) => {
    const file = toPath(target);
    if (file !== undefined) onRead(file);
  });
}

function watch(name: string, listen: (args: unknown[]) => void): void {
  before(fs, name, listen);
  before(fs, `${name}Sync`, listen);
  before(fs.promises, name, listen);
}

function before(owner: object, name: string, listen: (args: unknown[]) => void): void {
  intercept(owner, name, (proceed, args) => (listen(args), proceed()));
}

/** A folder and those above it, up to the first whose path has no link in it. */
function possibleLinks(folder: string): string[] {
  const parent = paths.dirname(folder);
  return parent === folder || toRealPath(folder) === folder ? [] : [folder, ...possibleLinks(parent)];
}

function below(folder: string, depth: number, withFiles: boolean): string[] {
  const inner = (depth > 0 ? entriesOf(folder) : []).flatMap((entry) => {
    const file = paths.join(folder, entry.name);
    if (entry.isDirectory()) return NOT_SEARCHED.has(entry.name) ? [] : below(file, depth - 1, withFiles);
    if (withFiles) return [file];
    return entry.isSymbolicLink() ? [file + paths.sep] : [];
  });
  return [folder + paths.sep, ...inner];
}

function entriesOf(folder: string): Dirent[] {
  // The call that is being watched will report any error.
  return attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}
