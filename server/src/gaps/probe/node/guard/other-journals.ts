// Two runs can change one file at once, also those of an editor and a terminal. What the second finds there is
// then no original, so it takes the first one's copy.
import { paths } from '../paths';
import { readdirSync, readFileSync } from '../real-fs';
import {
  EFFECTS_FILE,
  effectsOf,
  parseEffects,
  SCRATCH_PREFIX,
  type GuardSettings,
} from '../../core/effects';

/** The earliest copy of a path that another open journal of the same scope holds. */
export function copyHeldElsewhere(file: string, { scratch, journal }: GuardSettings): string | undefined {
  const scope = paths.basename(journal).replace(/-.*/, '-');
  return entriesOf(paths.dirname(scratch), SCRATCH_PREFIX)
    .flatMap((other) => entriesOf(other, scope))
    .filter((other) => other !== journal)
    .flatMap((other) =>
      effectsOf(parseEffects(textOf(paths.join(other, EFFECTS_FILE))), 'saved')
        .filter((saved) => saved.path === file && !saved.by)
        .map(({ copy, at }) => ({ copy: paths.join(other, '..', copy), at })),
    )
    .toSorted((a, b) => a.at - b.at)[0]?.copy;
}

function entriesOf(folder: string, prefix: string): string[] {
  try {
    return readdirSync(folder).flatMap((name) => (name.startsWith(prefix) ? paths.join(folder, name) : []));
  } catch {
    // It is gone, or another user's.
    return [];
  }
}

function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}
