import { isSourceFile } from '../../files';
import { covers, type Ref } from '../refs';
import type { StoredVerdicts } from '../sources';
import { countsOf, unlessCode, type Domain } from './domain';

export const gaps: Domain = {
  name: 'gaps',
  description: 'what a run has recorded for exactly this code and its tests',
  schemas: {
    summary: ['mutantCount', 'statuses', 'survivorCount', 'classes', 'pendingCount', 'notRecorded'],
    survivors: ['survivorCount', 'survivors', 'mutantCount', 'pendingCount', 'notRecorded'],
  },
  unfitFor: unlessCode,

  async measure(ref, state) {
    const recorded = await state.verdictsOn(ref.files);
    const mutants = ref.files.flatMap((path) =>
      (recorded.get(path)?.verdicts ?? [])
        .filter(({ id, range }) => (ref.kind === 'mutant' ? id === ref.name : covers(ref, range)))
        .map(({ gap, ...verdict }) => ({ path, ...verdict, ...gap })),
    );
    if (recorded.size === 0 || (mutants.length === 0 && ref.declaration))
      return 'No run has recorded verdicts for it, with its code and tests as they were at that time.';
    const survivors = mutants.filter(({ status }) => status === 'Survived' || status === 'NoCoverage');
    return {
      mutantCount: mutants.length,
      statuses: countsOf(mutants.map(({ status }) => status)),
      survivors,
      survivorCount: survivors.length,
      classes: countsOf(survivors.flatMap((survivor) => survivor.class ?? [])),
      pendingCount: mutants.filter(({ status }) => status === 'Pending').length,
      notRecorded: ref.files.flatMap((path) => notRecordedIn(path, ref, recorded.get(path))),
    };
  },
};

/** Lists what a partial run left out, so that it is not mistaken for code without survivors. */
function notRecordedIn(path: string, { kind, declaration }: Ref, recorded?: StoredVerdicts): string[] {
  if (!recorded) return isSourceFile(path) ? [path] : [];
  if (kind === 'mutant') return [];
  return recorded.leftOut
    .filter((symbol) => !declaration || `${symbol}.`.startsWith(`${declaration.name}.`))
    .map((symbol) => (symbol === '' ? path : `${path}#${symbol}`));
}
