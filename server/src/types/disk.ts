// File system reads that never throw: for a compiler, an unreadable file is a missing one.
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

/** Reading such a file could exhaust memory. The limit is above our usual one, as importers need the file's types. */
export function isHuge(file: string): boolean {
  return (statOf(file)?.size ?? 0) > HUGE_BYTES;
}

export function textOnDisk(file: string): string | undefined {
  return unlessThrown(() => decodeText(fs.readFileSync(file)));
}
