import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { spelledAsOnDisk } from '../../../files';
import { realpath } from './real-fs';

// Taken at load, as tests replace them.
export const paths = { ...path };
const cwd = process.cwd.bind(process);

/** The absolute path that an argument of `node:fs` names, if it names one. */
export function toPath(argument: unknown): string | undefined {
  if (typeof argument === 'string') return paths.resolve(cwd(), argument);
  if (Buffer.isBuffer(argument)) return paths.resolve(cwd(), argument.toString());
  const isUrl = typeof argument === 'object' && argument !== null && 'href' in argument;
  return isUrl && String(argument.href).startsWith('file:')
    ? fileURLToPath(String(argument.href))
    : undefined;
}

/** The one name of a file, in whatever case it is asked for. Packages are left as they are, as none is served. */
export function toDiskName(file: string): string {
  return file.includes(`${paths.sep}node_modules${paths.sep}`) ? file : spelledAsOnDisk(file);
}

/** With links resolved as far as the path exists. */
export function toRealPath(file: string): string {
  try {
    return realpath(file);
  } catch {
    return paths.dirname(file) === file ? file : inRealFolder(file);
  }
}

/** With links resolved in its folders, but not in its last part. */
export function toRealParent(file: string): string {
  return spelledAsOnDisk(inRealFolder(file));
}

function inRealFolder(file: string): string {
  return paths.join(toRealPath(paths.dirname(file)), paths.basename(file));
}

export function isWithin(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(paths.sep) ? folder : folder + paths.sep);
}

/** The deepest path that holds all the files. For one file, that file. */
export function commonPath(files: string[]): string {
  let common = files[0] ?? '';
  while (!files.every((file) => isWithin(common, file)) && common !== paths.dirname(common))
    common = paths.dirname(common);
  return common;
}

export function isProjectFile(root: string, file: string): boolean {
  return isWithin(root, file) && !file.includes(`${paths.sep}node_modules${paths.sep}`, root.length);
}

/** Whether the set holds the path, or a folder above it. */
export function isWithinAny(folders: ReadonlySet<string>, file: string): boolean {
  const above = paths.dirname(file);
  return folders.size > 0 && (folders.has(file) || (above !== file && isWithinAny(folders, above)));
}
