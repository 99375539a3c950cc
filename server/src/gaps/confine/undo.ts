// Puts back what a run has changed. It works from the journal alone, so it also works once the run's processes are gone.
import { mkdirSync, readdirSync, renameSync, rmSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { copyOver, haveSameBytes } from '../probe/guard/copy';
import { effectsOf, type Change, type Ending, type TimedEffect } from '../probe/guard/effects';
import { lookAt } from '../probe/real-fs';

/**
 * A change that is to be undone. A program works unseen, and may have moved or copied the user's files into a path
 * that the run has made. `spares` says what in such a path stays: all that is older than the run, or all.
 */
export type Step = Change & { at: number; spares?: 'older' | 'all' };

type Saved = Extract<Step, { event: 'saved' }>;

/** File systems stamp their files with a clock that lags. */
const CLOCK_LAG_MS = 20;

/** The changes of one run that the plain command would not have left. */
export function stepsFor(
  effects: TimedEffect[],
  ending: Ending,
  { scratch, isMutated }: { scratch: string; isMutated: boolean },
): Step[] {
  if (ending === 'finished') return [];
  const [saved, seen] = [effectsOf(effects, 'saved'), effectsOf(effects, 'seen')];
  const overwritten = new Set(saved.map((effect) => effect.path));
  const appended = effectsOf(effects, 'appended').filter(
    (effect) => ending === 'cut short' || overwritten.has(effect.path),
  );
  if (ending === 'hooks ran') return [...saved.filter(({ by }) => !by), ...appended];

  // A file that was only named may have been edited by the user meanwhile. Nobody edits a database by hand.
  const isRestored = ({ by, path: file }: Saved): boolean =>
    !by || !lookAt(file) || (isMutated && by === 'addon');
  const left = saved.filter((effect) => !isRestored(effect));
  const isInDoubt = left.some(({ path: file, copy }) => !haveSameBytes(path.join(scratch, copy), file));
  const hasPrograms = effectsOf(effects, 'started').some(({ isForeign }) => isForeign);
  const spares = isInDoubt ? 'all' : hasPrograms ? 'older' : undefined;
  // What a program has moved away is missing for a while, but is not new when it comes back.
  const original = new Set([...left, ...seen].map((effect) => effect.path));
  const made = [...effectsOf(effects, 'created'), ...effectsOf(effects, 'expected')]
    .filter((effect) => !original.has(effect.path))
    .map((effect): Step => ({ ...effect, spares }));
  return [...saved.filter(isRestored), ...appended, ...seen, ...made];
}

/** Undoes the latest first, so that each path ends as it was before the first. Returns the paths where that failed. */
export function undo(steps: Step[], scratch: string): string[] {
  const isMove = ({ event }: Step): number => Number(event === 'seen');
  const failed: string[] = [];
  for (const step of steps.toSorted((a, b) => isMove(b) - isMove(a) || b.at - a.at)) {
    try {
      if (step.event === 'saved') restore(step, path.join(scratch, step.copy));
      else if (step.event === 'seen') moveBack(step, steps);
      else if (step.event === 'appended') shorten(step.path, step.size);
      else remove(step, steps);
    } catch {
      failed.push(step.path);
    }
  }
  return failed;
}

function restore({ path: file, by }: Saved, copy: string): void {
  // A connection that is still open must not write into the database once that is put back.
  if (by === 'addon' && !haveSameBytes(copy, file)) rmSync(file, { force: true });
  mkdirSync(path.dirname(file), { recursive: true });
  copyOver(copy, file);
}

function moveBack(step: Extract<Step, { event: 'seen' }>, steps: Step[]): void {
  const { path: folder, inode } = step;
  if (lookAt(folder)?.ino === inode) return;
  const moved = steps
    .filter(({ event }) => event === 'created' || event === 'expected')
    .flatMap((made) => [made.path, path.join(made.path, path.basename(folder))])
    .find((place) => lookAt(place)?.ino === inode);
  if (!moved) return;
  // The tests may have put a stand-in there.
  remove({ ...step, spares: 'older' }, steps);
  renameSync(moved, folder);
}

function shorten(file: string, size: number): void {
  if ((lookAt(file)?.size ?? 0) > size) truncateSync(file, size);
}

function remove({ path: file, at, spares }: Step, steps: Step[]): void {
  const holdsOlder = (place: string): boolean => {
    const stats = lookAt(place);
    if (!stats || steps.some((step) => step.event === 'saved' && step.inode === stats.ino)) return false;
    if (stats.isDirectory()) return readdirSync(place).some((name) => holdsOlder(path.join(place, name)));
    return stats.nlink === 1 && stats.birthtimeMs < at - CLOCK_LAG_MS;
  };
  const isSpared = spares === 'all' || (spares === 'older' && holdsOlder(file));
  if (!isSpared && lookAt(file)) rmSync(file, { recursive: true, maxRetries: 3 });
}
