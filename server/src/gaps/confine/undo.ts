// Puts back what a run has changed. It works from the journal alone, so it also works once the run's processes are gone.
import { mkdirSync, readdirSync, renameSync, rmSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { copyOver, haveSameBytes } from '../probe/guard/copy';
import { effectsOf, type Change, type Ending, type TimedEffect } from '../probe/guard/effects';
import { lookAt } from '../probe/real-fs';

/** A change that is to be undone. `keepsOlder`: a program may have moved one of the user's files into it. */
export type Step = Change & { at: number; keepsOlder?: boolean };

/** File systems stamp their files with a clock that lags. */
const CLOCK_LAG_MS = 50;

/** The changes of one run that the plain command would not have left. */
export function stepsFor(effects: TimedEffect[], ending: Ending, isMutated: boolean): Step[] {
  if (ending === 'finished') return [];
  const saved = effectsOf(effects, 'saved');
  const overwritten = new Set(saved.map((effect) => effect.path));
  const appended = effectsOf(effects, 'appended').filter(
    (effect) => ending === 'cut short' || overwritten.has(effect.path),
  );
  const ownDoing = saved.filter(({ by }) => !by);
  if (ending === 'hooks ran') return [...ownDoing, ...appended];

  // A file that was only named may have been edited by the user meanwhile. Nobody edits a database by hand.
  const named = saved.filter(({ by, path: file }) => by && (!lookAt(file) || (isMutated && by === 'addon')));
  const inDoubt = saved.some(
    (effect) => effect.by && !named.includes(effect) && lookAt(effect.path)?.ctimeMs !== effect.changedAt,
  );
  const keepsOlder = effectsOf(effects, 'started').some(({ isForeign }) => isForeign);
  // What the tests have made may then hold the only copy of the original.
  const made = inDoubt ? [] : [...effectsOf(effects, 'created'), ...effectsOf(effects, 'expected')];
  return [
    ...ownDoing,
    ...appended,
    ...named,
    ...effectsOf(effects, 'seen'),
    ...made.map((effect) => ({ ...effect, keepsOlder })),
  ];
}

/** Undoes the latest first, so that each path ends as it was before the first. Returns the paths where that failed. */
export function undo(steps: Step[], scratch: string): string[] {
  const made = steps
    .filter(({ event }) => event === 'created' || event === 'expected')
    .map((step) => step.path);
  const isMove = ({ event }: Step): number => Number(event === 'seen');
  const failed: string[] = [];
  for (const step of steps.toSorted((a, b) => isMove(b) - isMove(a) || b.at - a.at)) {
    try {
      if (step.event === 'saved') restore(step, path.join(scratch, step.copy));
      else if (step.event === 'seen') moveBack(step, made);
      else if (step.event === 'appended') shorten(step.path, step.size);
      else remove(step, steps, scratch);
    } catch {
      failed.push(step.path);
    }
  }
  return failed;
}

function restore({ path: file, changedAt, by }: Extract<Step, { event: 'saved' }>, copy: string): void {
  const stats = lookAt(file);
  if (stats?.isFile() && stats.ctimeMs === changedAt && by) return;
  // A connection that is still open must not write into the database once that is put back.
  if (by === 'addon' && !haveSameBytes(copy, file)) rmSync(file, { force: true });
  mkdirSync(path.dirname(file), { recursive: true });
  copyOver(copy, file);
}

function moveBack({ path: folder, inode }: Extract<Step, { event: 'seen' }>, made: string[]): void {
  if (lookAt(folder)) return;
  const places = made.flatMap((place) => [place, path.join(place, path.basename(folder))]);
  const moved = places.find((place) => lookAt(place)?.ino === inode);
  if (moved) renameSync(moved, folder);
}

function shorten(file: string, size: number): void {
  if ((lookAt(file)?.size ?? 0) > size) truncateSync(file, size);
}

function remove({ path: file, at, keepsOlder }: Step, steps: Step[], scratch: string): void {
  const isSaved = (other: string): boolean =>
    steps.some((step) => step.event === 'saved' && haveSameBytes(path.join(scratch, step.copy), other));
  const holdsOlder = (place: string): boolean => {
    const stats = lookAt(place);
    if (stats?.isDirectory()) return readdirSync(place).some((name) => holdsOlder(path.join(place, name)));
    return (
      stats !== undefined && stats.nlink === 1 && stats.birthtimeMs < at - CLOCK_LAG_MS && !isSaved(place)
    );
  };
  if (lookAt(file) && !(keepsOlder && holdsOlder(file))) rmSync(file, { recursive: true, maxRetries: 3 });
}
