// Chooses which of a run's changes to undo. It works from the journal alone, so it also works once the run is gone.
//
//   change                            finished   hooks ran        cut short
//   written through node:fs           stays      put back         put back
//   appended to                       stays      stays            cut to its size
//   made                              stays      stays            removed
//   handed to a program or an addon   stays      stays            put back if the change cannot be the user's
import path from 'node:path';
import { effectsOf, type FileChange, type RunEnding, type TimedEffect } from '../probe/core/effects';
import { haveSameBytes } from '../probe/node/guard/copy';
import { inodeOf, lstatIfPresent } from '../probe/node/real-fs';

/** A program may have moved one of the user's files into a path. It stays if it holds one from `keepsOlderThan`. */
export type UndoStep = FileChange & { at: number; keepsOlderThan?: number };

type Saved = Extract<UndoStep, { event: 'saved' }>;

export function stepsFor(effects: TimedEffect[], ending: RunEnding, scratch: string): UndoStep[] {
  const saved = effectsOf(effects, 'saved');
  // Its tests have put back what they found, which was another run's.
  if (ending === 'finished') return saved.filter(({ isBorrowed }) => isBorrowed);

  const written = [...saved.filter(({ by }) => !by), ...effectsOf(effects, 'mode')];
  const appended = effectsOf(effects, 'appended');
  if (ending === 'hooks ran') {
    // The copy of a file that was appended to first holds those lines.
    return [...written, ...appended.filter((effect) => saved.some((other) => other.path === effect.path))];
  }

  const changedByAddon = new Set(effectsOf(effects, 'changed').map((effect) => effect.path));
  const handed = saved.filter(({ by }) => by);
  const restored = handed.filter((effect) => isGone(effect) || changedByAddon.has(effect.path));
  const untouched = handed.filter((effect) => !restored.includes(effect));
  return [
    ...written,
    ...appended,
    ...restored,
    ...effectsOf(effects, 'seen'),
    ...made(effects, untouched, scratch),
  ];
}

/** An editor saves a file under a new inode, and leaves its folder as it is. */
function isGone({ path: file, inode }: Saved): boolean {
  const stats = lstatIfPresent(file);
  return !stats || (stats.isDirectory() && inodeOf(file) !== inode);
}

/** The paths to remove. `untouched` are those that were handed over, and that stay as they are. */
function made(effects: TimedEffect[], untouched: Saved[], scratch: string): UndoStep[] {
  // What a program has moved away is missing for a while, but is not new when it comes back.
  const originals = new Set([...untouched, ...effectsOf(effects, 'seen')].map((effect) => effect.path));
  // Where such a file has changed, a copy that the tests have made of it may be the only one.
  const overwritten = untouched
    .map(({ path: file, copy }) => ({ file, copy: path.join(scratch, copy) }))
    .filter(({ file, copy }) => lstatIfPresent(copy)?.isFile() && !haveSameBytes(copy, file));
  const hasPrograms = effectsOf(effects, 'started').some(({ isUnguarded }) => isUnguarded);
  const keepsOlderThan = hasPrograms ? effects[0]?.at : undefined;
  return [...effectsOf(effects, 'created'), ...effectsOf(effects, 'expected')]
    .filter(({ path: file }) => !originals.has(file))
    .filter(
      ({ path: file }) =>
        !overwritten.some(({ copy }) => lstatIfPresent(file)?.isDirectory() || haveSameBytes(copy, file)),
    )
    .map((effect) => ({ ...effect, keepsOlderThan }));
}
