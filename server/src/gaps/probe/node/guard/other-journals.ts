// Two runs can change one file at once, also those of an editor and a terminal. The second run then finds
// a changed file, so it takes the first one's copy.
import { attempt } from '../../core/attempt';
import {
  EFFECTS_FILE,
  effectsOf,
  parseEffects,
  SCRATCH_PREFIX,
  type GuardSettings,
} from '../../core/effects';
import { paths } from '../paths';
import { readdirSync, readFileSync } from '../real-fs';

/** The earliest copy of a path that another open journal of the same scope holds. */
export function copyHeldElsewhere(file: string, { scratch, journal }: GuardSettings): string | undefined {
  const scope = paths.basename(journal).replace(/-.*/, '-');
  return entriesOf(paths.dirname(scratch), SCRATCH_PREFIX)
    .flatMap((other) => entriesOf(other, scope))
    .filter((other) => other !== journal)
    .flatMap((other) =>
      effectsOf(
        parseEffects(attempt(() => readFileSync(paths.join(other, EFFECTS_FILE), 'utf8')) ?? ''),
        'saved',
      )
        .filter((saved) => saved.path === file && !saved.by)
        .map(({ copy, at }) => ({ copy: paths.join(other, '..', copy), at })),
    )
    .toSorted((a, b) => a.at - b.at)[0]?.copy;
}

/** A folder may be gone by now, or be another user's. */
function entriesOf(folder: string, prefix: string): string[] {
  const names = attempt(() => readdirSync(folder)) ?? [];
  return names.flatMap((name) => (name.startsWith(prefix) ? paths.join(folder, name) : []));
}
