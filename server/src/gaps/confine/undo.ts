// Takes the steps that put back what a run has changed.
import { chmodSync, mkdirSync, readdirSync, renameSync, rmSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { retryWhileInUseSync } from '../../storage';
import { copyOver, haveSameBytes } from '../probe/node/guard/copy';
import { inodeOf, lstatIfPresent } from '../probe/node/real-fs';
import type { UndoStep } from './undo-steps';

/** File systems stamp their files with a clock that lags. */
const CLOCK_LAG_MS = 20;

/** Undoes the latest first, so that each path ends as it was before the first. Returns the paths where that failed. */
export function undo(steps: UndoStep[], scratch: string): string[] {
  const isMove = ({ event }: UndoStep): number => Number(event === 'seen');
  const failed: string[] = [];
  let isFolderLost = false;
  const take = (step: UndoStep): void => {
    if (step.event === 'seen') isFolderLost = !moveBack(step, steps) || isFolderLost;
    else if (step.event === 'saved') restore(step, path.join(scratch, step.copy));
    else if (step.event === 'appended') shorten(step.path, step.size);
    else if (step.event === 'mode') setMode(step.path, step.mode);
    // What the run has made may hold the only copy of that folder.
    else if (!isFolderLost) remove(step, steps);
  };
  for (const step of steps.toSorted((a, b) => isMove(b) - isMove(a) || b.at - a.at)) {
    try {
      // Only the first file that stays in use is waited for.
      if (failed.length === 0) retryWhileInUseSync(() => take(step));
      else take(step);
    } catch {
      failed.push(step.path);
    }
  }
  return failed;
}

function restore({ path: file, by }: Extract<UndoStep, { event: 'saved' }>, copy: string): void {
  // A connection that is still open must not write into the database once that is put back.
  if (by === 'addon' && !haveSameBytes(copy, file))
    for (const ending of ['', '-wal', '-shm', '-journal']) rmSync(file + ending, { force: true });
  mkdirSync(path.dirname(file), { recursive: true });
  copyOver(copy, file);
}

/** False if the folder is gone, and is not among what the run has made. */
function moveBack(step: Extract<UndoStep, { event: 'seen' }>, steps: UndoStep[]): boolean {
  const { path: folder, inode } = step;
  if (inodeOf(folder) === inode) return true;
  const places = steps.flatMap((made) =>
    made.event === 'created' || made.event === 'expected' ? made.path : [],
  );
  for (const place of places) {
    const stats = lstatIfPresent(place);
    if (stats && inodeOf(place) === inode) {
      // The tests may have put a stand-in there.
      remove({ ...step, keepsOlderThan: step.at }, steps);
      renameSync(place, folder);
      return true;
    }
    if (stats?.isDirectory()) places.push(...readdirSync(place).map((name) => path.join(place, name)));
  }
  return lstatIfPresent(folder) !== undefined;
}

function shorten(file: string, size: number): void {
  if ((lstatIfPresent(file)?.size ?? 0) > size) truncateSync(file, size);
}

function setMode(file: string, mode: number): void {
  const stats = lstatIfPresent(file);
  if (stats && !stats.isSymbolicLink() && stats.mode !== mode) chmodSync(file, mode);
}

function remove({ path: file, keepsOlderThan = 0 }: UndoStep, steps: UndoStep[]): void {
  const holdsOlder = (place: string): boolean => {
    const stats = lstatIfPresent(place);
    const inode = inodeOf(place);
    if (!stats || steps.some((step) => step.event === 'saved' && step.inode === inode)) return false;
    if (stats.isDirectory()) return readdirSync(place).some((name) => holdsOlder(path.join(place, name)));
    return stats.nlink === 1 && stats.birthtimeMs < keepsOlderThan - CLOCK_LAG_MS;
  };
  if (lstatIfPresent(file) && !(keepsOlderThan > 0 && holdsOlder(file)))
    rmSync(file, { recursive: true, maxRetries: 3 });
}
