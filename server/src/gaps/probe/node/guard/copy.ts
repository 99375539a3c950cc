// `fs.cpSync` calls the functions that tests replace, and rewrites files that have not changed.
import type { Stats } from 'node:fs';
import { spelledAsOnDisk } from '../../../../files';
import { paths } from '../paths';
import * as fs from '../real-fs';

/** Larger files are copied without being compared first. */
const MAX_COMPARED_BYTES = 64 * 2 ** 20;

/** Makes `to` hold all that `from` holds. What is the same stays untouched, and so does what only `to` has. */
export function copyOver(from: string, to: string): void {
  const source = fs.lstatSync(from);
  // Sockets, pipes and devices hold nothing.
  if (kindOf(source) === 'special') return;
  let target = fs.lstatIfPresent(to);
  // Where case is ignored, it may have been renamed to another.
  const isRenamed =
    target && paths.basename(spelledAsOnDisk(to)).normalize() !== paths.basename(to).normalize();
  const isReplaced = target && (kindOf(target) !== kindOf(source) || isOtherLink(from, to, source));
  if (isReplaced || (isRenamed && !source.isDirectory())) {
    fs.rmSync(to, { recursive: true });
    target = undefined;
  } else if (isRenamed) fs.renameSync(spelledAsOnDisk(to), to);
  if (source.isSymbolicLink()) {
    if (!target) copyLink(from, to);
    return;
  }
  const isSame = source.isFile() && haveSameBytes(from, to);
  if (target && !isSame && !(target.mode & fs.constants.S_IWUSR))
    fs.chmodSync(to, target.mode | fs.constants.S_IRWXU);
  if (source.isDirectory()) {
    if (!target) fs.mkdirSync(to);
    for (const name of fs.readdirSync(from)) copyOver(paths.join(from, name), paths.join(to, name));
  } else if (!isSame || Math.abs((target?.mtimeMs ?? 0) - source.mtimeMs) >= 1) {
    if (!isSame) fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
    fs.utimesSync(to, source.atimeMs / 1000, source.mtimeMs / 1000);
  }
  if (fs.lstatSync(to).mode !== source.mode) fs.chmodSync(to, source.mode);
}

export function haveSameBytes(a: string, b: string): boolean {
  const [first, second] = [fs.lstatIfPresent(a), fs.lstatIfPresent(b)];
  if (!first?.isFile() || !second?.isFile() || first.size !== second.size) return false;
  return first.size <= MAX_COMPARED_BYTES && fs.readFileSync(a).equals(fs.readFileSync(b));
}

/** On Windows only a junction can be made without a privilege. Other systems ignore the type. */
function copyLink(from: string, to: string): void {
  const target = fs.readlinkSync(from);
  const mayBeJunction = paths.isAbsolute(target) && fs.lstatIfPresent(target)?.isDirectory();
  fs.symlinkSync(target, to, mayBeJunction ? 'junction' : undefined);
}

function isOtherLink(from: string, to: string, source: Stats): boolean {
  return source.isSymbolicLink() && fs.readlinkSync(from) !== fs.readlinkSync(to);
}

function kindOf(stats: Stats): 'file' | 'folder' | 'link' | 'special' {
  if (stats.isFile()) return 'file';
  if (stats.isDirectory()) return 'folder';
  return stats.isSymbolicLink() ? 'link' : 'special';
}
