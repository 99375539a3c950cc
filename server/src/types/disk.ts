// Looks at the disk that never throw: to a compiler, what cannot be read is not there.
import fs from 'node:fs';
import { isRecent, stampOf, statOf } from '../files';
import { unlessThrown } from '../refusal';
import { decodeText } from '../text';

export type EntryKind = 'file' | 'folder';

const HUGE_BYTES = 64 * 2 ** 20;

/** `NaN`, which equals nothing, stands for a stamp that is too recent to trust. */
export type Stamp = string | number;

export function trustedStamp(file: string): Stamp {
  const stats = statOf(file);
  return isRecent(file, stats) ? Number.NaN : stampOf(file, stats);
}

export function kindOnDisk(file: string): EntryKind | undefined {
  const stats = statOf(file);
  return stats?.isDirectory() ? 'folder' : stats?.isFile() ? 'file' : undefined;
}

export function entriesOnDisk(folder: string): Map<string, EntryKind> {
  const entries = new Map<string, EntryKind>();
  for (const entry of unlessThrown(() => fs.readdirSync(folder, { withFileTypes: true })) ?? []) {
    const kind = entry.isDirectory()
      ? 'folder'
      : entry.isFile()
        ? 'file'
        : kindOnDisk(`${folder}/${entry.name}`);
    if (kind) entries.set(entry.name, kind);
  }
  return entries;
}

/** Its text alone could end the process. A smaller one is read even where we answer nothing about it, for its importers. */
export function isHuge(file: string): boolean {
  return (statOf(file)?.size ?? 0) > HUGE_BYTES;
}

export function textOnDisk(file: string): string | undefined {
  return unlessThrown(() => decodeText(fs.readFileSync(file)));
}
