// Tells whether a file has changed, without reading it.
import { statSync, type Stats } from 'node:fs';
import { unlessThrown } from '../refusal';
import { isInPackages } from './paths';

export const MISSING_STAMP = 'missing';

/** Never throws: a path that is too long, below a file or forbidden counts as missing. */
export function statOf(file: string, stat = statSync): Stats | undefined {
  return unlessThrown(() => stat(file, { throwIfNoEntry: false }));
}

export function changeTimeOf(file: string, { ctimeMs, mtimeMs }: Stats): number {
  // pnpm shares a package's files between projects, and each new hard link moves their ctime.
  return isInPackages(file) ? Math.min(mtimeMs, ctimeMs) : ctimeMs;
}

/** The part of a stamp that stays the same when a file is linked, or restored with its old date. */
export function lastWriteOf(stats: Stats): string {
  return `${stats.mtimeMs} ${stats.size}`;
}

/** A different stamp means that the file or folder was changed or replaced. For an equal one, see `isRecent`. */
export function stampOf(file: string, stats: Stats | undefined): string {
  return stats ? `${changeTimeOf(file, stats)} ${lastWriteOf(stats)} ${stats.ino}` : MISSING_STAMP;
}

/** Whether the last change was within one tick of the file system's clock, so another write could leave the same stamp. */
export function isRecent(file: string, stats: Stats | undefined): boolean {
  if (!stats) return false;
  const changedAt = changeTimeOf(file, stats);
  // A time in whole seconds comes from a coarse file system, and FAT's tick is the longest.
  return Math.abs(Date.now() - changedAt) < (changedAt % 1000 === 0 ? 2000 : 25);
}
