// Which paths a call of `node:fs` would change. A call that the system rejects by itself changes none.
import type { Extent } from '../../core/effects';
import { isObject } from '../../core/intercept';
import { isWithin, paths, toPath, toRealParent, toRealPath } from '../paths';
import { accessSync, constants, lstatIfPresent, readdirSync, readlinkSync } from '../real-fs';

export type PathChange = [file: string, extent: Extent];

const MAX_LINKS = 40;

/** Streams, and on Windows the null device and pipes. They hold nothing to put back. */
const DEVICE = /^\/dev\/(?:std|fd\/|tty$)|^\\\\[.?]\\(?:nul\\?$|pipe\\|con(?:in|out)\$)/i;

/** By the name of each function that changes something, without `Sync`. */
export const CHANGES: Record<string, (args: unknown[]) => PathChange[]> = {
  appendFile: ([file, , options]) => opening(file, optionIn(options, 'flag') ?? 'a'),
  writeFile: ([file, , options]) => opening(file, optionIn(options, 'flag') ?? 'w'),
  open: ([file, flags]) => opening(file, flags),
  truncate: ([file]) => opening(file, 'r+'),
  // A copy that fails removes its target, even one that is a link.
  copyFile: ([from, to]) =>
    existing(followed(from)).length > 0 ? [...opening(to, 'w'), ...removing(itself(to), false)] : [],
  cp: ([from, to, options]) => copying(toPath(from), toPath(to), Boolean(optionIn(options, 'recursive'))),
  chmod: ([file]) => existing(followed(file), 'mode'),
  chown: ([file]) => existing(followed(file), 'mode'),
  utimes: ([file]) => existing(followed(file), 'mode'),
  lchmod: ([file]) => existing(itself(file), 'mode'),
  lchown: ([file]) => existing(itself(file), 'mode'),
  lutimes: ([file]) => existing(itself(file), 'mode'),
  mkdir: ([folder, options]) => adding(itself(folder), Boolean(optionIn(options, 'recursive'))),
  symlink: ([, link]) => adding(itself(link)),
  // A write to either name of a hard link changes both.
  link: ([file, link]) => both(existing(followed(file)), adding(itself(link))),
  rename: ([from, to]) => both(removing(itself(from), true), replacing(itself(to))),
  rm: ([file, options]) => removing(itself(file), Boolean(optionIn(options, 'recursive'))),
  rmdir: ([folder, options]) => removingFolder(itself(folder), Boolean(optionIn(options, 'recursive'))),
  unlink: ([file]) => removing(itself(file), false),
};

/** The path that a call is out to change, also where it would fail today. A folder that exists is often made again. */
export function aimOf(name: string, [first, second]: unknown[]): string | undefined {
  if (name === 'mkdir' || (name === 'open' && !(typeof second === 'string' && /[wa+]/.test(second))))
    return undefined;
  return itself(/^(?:copyFile|cp|symlink|link)$/.test(name) ? second : first);
}

function optionIn(options: unknown, name: string): unknown {
  return isObject(options) ? options[name] : undefined;
}

/** The path that an argument names, with its last part as it is. The system finds no file by an empty name. */
function itself(argument: unknown): string | undefined {
  const file = toPath(argument);
  if (file === undefined || String(argument) === '' || file.includes('\0')) return undefined;
  return DEVICE.test(file) ? undefined : toRealParent(file);
}

/** A write through a link whose target is missing creates that target. */
function followed(argument: unknown): string | undefined {
  let file = itself(argument);
  for (
    let links = 0;
    file !== undefined && links < MAX_LINKS && lstatIfPresent(file)?.isSymbolicLink();
    links++
  )
    file = toRealParent(paths.resolve(paths.dirname(file), readlinkSync(file)));
  return file && toRealPath(file);
}

function opening(argument: unknown, flags: unknown): PathChange[] {
  const has = (letters: RegExp, bits: number): boolean =>
    typeof flags === 'number' ? (flags & bits) !== 0 : typeof flags === 'string' && letters.test(flags);
  const { O_APPEND, O_CREAT, O_EXCL, O_RDWR, O_TRUNC, O_WRONLY } = constants;
  const file = has(/[wa+]/, O_WRONLY | O_RDWR | O_CREAT | O_TRUNC) ? followed(argument) : undefined;
  if (file === undefined) return [];
  const stats = lstatIfPresent(file);
  const succeeds = stats
    ? !stats.isDirectory() && !has(/x/, O_EXCL) && mayWrite(file)
    : has(/[wa]/, O_CREAT) && adding(file).length > 0;
  return succeeds ? [[file, has(/a/, O_APPEND) && !has(/w/, O_TRUNC) ? 'log' : 'file']] : [];
}

/** A copy into a folder that exists changes only the files that it brings. */
function copying(from: string | undefined, to: string | undefined, isRecursive = true): PathChange[] {
  if (from === undefined || to === undefined || !lstatIfPresent(from)) return [];
  const target = toRealPath(to);
  const isFolder = lstatIfPresent(toRealPath(from))?.isDirectory();
  if (isWithin(toRealPath(from), target) || (lstatIfPresent(from)?.isDirectory() && !isRecursive)) return [];
  if (!lstatIfPresent(target)) return adding(target, true);
  if (!isFolder) return [[toRealParent(to), 'file']];
  return readdirSync(from).flatMap((name) => copying(paths.join(from, name), paths.join(target, name)));
}

function existing(file: string | undefined, extent: Extent = 'file'): PathChange[] {
  return file !== undefined && lstatIfPresent(file) ? [[file, extent]] : [];
}

function adding(file: string | undefined, withParents = false): PathChange[] {
  if (file === undefined || lstatIfPresent(file)) return [];
  const parent = paths.dirname(file);
  const stats = lstatIfPresent(parent);
  const succeeds = stats
    ? stats.isDirectory() && mayWrite(parent)
    : withParents && parent !== file && adding(parent, true).length > 0;
  return succeeds ? [[file, 'tree']] : [];
}

function replacing(file: string | undefined): PathChange[] {
  if (file === undefined || !lstatIfPresent(file)) return adding(file);
  return lstatIfPresent(file)?.isDirectory() ? removingFolder(file, false) : removing(file, false);
}

function removing(file: string | undefined, isRecursive: boolean): PathChange[] {
  const stats = file === undefined ? undefined : lstatIfPresent(file);
  if (file === undefined || !stats) return [];
  if (stats.isDirectory()) return isRecursive ? [[file, 'tree']] : [];
  return mayWrite(paths.dirname(file)) ? [[file, 'file']] : [];
}

function removingFolder(folder: string | undefined, isRecursive: boolean): PathChange[] {
  if (folder === undefined || !lstatIfPresent(folder)?.isDirectory()) return [];
  return isRecursive || !mayWrite(folder) || readdirSync(folder).length === 0 ? [[folder, 'tree']] : [];
}

function both(first: PathChange[], second: PathChange[]): PathChange[] {
  return first.length > 0 && second.length > 0 ? [...first, ...second] : [];
}

function mayWrite(file: string): boolean {
  try {
    accessSync(file, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
