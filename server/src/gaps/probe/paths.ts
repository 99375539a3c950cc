import { realpathSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

// Taken now, as tests replace them.
const { basename, dirname, join, resolve, sep } = { ...path };
const realpath = realpathSync.native;

/** The absolute path that an argument of `node:fs` names, if it names one. */
export function toPath(argument: unknown): string | undefined {
  if (typeof argument === 'string') return resolve(argument);
  if (Buffer.isBuffer(argument)) return resolve(argument.toString());
  const isUrl = typeof argument === 'object' && argument !== null && 'href' in argument;
  return isUrl && String(argument.href).startsWith('file:')
    ? fileURLToPath(String(argument.href))
    : undefined;
}

/** With links resolved as far as the path exists. */
export function toRealPath(file: string): string {
  try {
    return realpath(file);
  } catch {
    return dirname(file) === file ? file : join(toRealPath(dirname(file)), basename(file));
  }
}

export function isWithin(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

export function isProjectFile(root: string, file: string): boolean {
  return isWithin(root, file) && !file.includes(`${sep}node_modules${sep}`, root.length);
}
