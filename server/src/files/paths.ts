import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { spelledAsOnDisk } from './spelling';

/** In a folder that changes all the time, and that no watcher needs to follow. */
export function isNoisy(file: string): boolean {
  return /(?:^|\/)(?:node_modules|\.git|\.ts-oracle)(?:\/|$)/.test(file);
}

export function isInPackages(file: string): boolean {
  return /(?:^|[\\/])node_modules[\\/]/.test(file);
}

/** Root-relative with `/`; it starts with `../` for a path outside the root. */
export function relativeTo(root: string, absolute: string): string {
  const rest = absolute.slice(root.length);
  // A run asks this several times for each file of the project, and `path.relative` is slow.
  const isPlain =
    absolute.startsWith(root) && rest.startsWith(path.sep) && !/[\\/]\.{0,2}(?:[\\/]|$)/.test(rest);
  return withSlashes(isPlain ? rest.slice(1) : path.relative(root, absolute));
}

export function withSlashes(file: string): string {
  return file.replaceAll(path.sep, '/');
}

export function isOutside(relative: string): boolean {
  return relative === '..' || relative.startsWith('../') || path.isAbsolute(relative);
}

/** The folders above a path with `/`, nearest first. For a relative path, `.` is left out. */
export function foldersAbove(file: string): string[] {
  const folder = path.posix.dirname(file);
  return folder === file || folder === '.' ? [] : [folder, ...foldersAbove(folder)];
}

/** The nearest folder, from `start` upwards, that holds `name`. */
export function findUp(start: string, name: string): string | undefined {
  if (existsSync(path.join(start, name))) return start;
  const parent = path.dirname(start);
  return parent === start ? undefined : findUp(parent, name);
}

/** Resolves links in the folder only, as a config lists a file by its own name. The file need not exist. */
export function realPathOf(file: string): string {
  const folder = path.dirname(file);
  if (folder === file) return file;
  const real = existsSync(folder) ? realpathSync.native(folder) : realPathOf(folder);
  return spelledAsOnDisk(path.join(real, path.basename(file)));
}
