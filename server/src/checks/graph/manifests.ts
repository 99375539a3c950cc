// The files that say how imports resolve, as a snapshot has them. Any of them may be missing or wrong.
import { posix } from 'node:path';
import type { Snapshot } from '../../git';
import type { FactStore } from '../fact-store';

export type Json = Readonly<Record<string, unknown>>;

/** By root-relative path. */
export type Manifests = ReadonlyMap<string, Json>;

export function isManifest(file: string): boolean {
  return /(?:^|\/)(?:package\.json|[jt]sconfig[^/]*\.json|pnpm-workspace\.yaml)$/.test(file);
}

export async function readManifests(snapshot: Snapshot, store: FactStore): Promise<Manifests> {
  const manifests = new Map<string, Json>();
  const jsonFiles = [...snapshot.files.keys()].filter((file) => /\.(?:json|yaml)$/.test(file));
  let wanted = jsonFiles.filter(isManifest);
  while (wanted.length > 0) {
    const read = await store.loadManifests(snapshot, wanted);
    for (const [file, value] of read) manifests.set(file, objectIn(value));
    // A config may extend a file of any name.
    const named = [...read.values()].flatMap((value) => stringsIn(objectIn(value).extends));
    const names = new Set(named.map((one) => posix.basename(one, '.json')));
    wanted = jsonFiles.filter((file) => names.has(posix.basename(file, '.json')) && !manifests.has(file));
  }
  return manifests;
}

export function objectIn(value: unknown): Json {
  return isObject(value) ? value : {};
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
