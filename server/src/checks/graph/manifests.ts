// The files that say how imports resolve, as a snapshot has them. Any of them may be missing or wrong.
import { posix } from 'node:path';

export type Json = Readonly<Record<string, unknown>>;

/** By root-relative path. */
export type Manifests = ReadonlyMap<string, Json>;

/** Stands for a manifest that does not parse. */
export const UNPARSED: Json = {};

export function objectIn(value: unknown): Json {
  return isObject(value) ? value : {};
}

/** The value at a dotted path of keys. */
export function valueAt(manifest: Json | undefined, keys: string): unknown {
  return keys.split('.').reduce<unknown>((value, key) => objectIn(value)[key], manifest);
}

export function stringsIn(value: unknown): string[] {
  return [value].flat().filter((one) => typeof one === 'string');
}

/** Takes a path as people write it in a config, with either kind of slash. */
export function joinPath(folder: string, written: string): string {
  return posix.join(folder, written.replaceAll('\\', '/'), '.');
}

/** A folder and its parents, ending with `.`. */
export function foldersFrom(folder: string): string[] {
  const parent = posix.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersFrom(parent)];
}

function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
