import { groupBy } from '../../group-by';
import type { Change } from '../change/change';
import type { RuleSetting } from '../model';

interface IdenticalFile {
  path: string;
  twin: string;
  introduced: boolean;
}

/** Of each group of identical files, all but one: the one that has been as it is for longest. */
export function identicalFiles(change: Change, { limit, appliesTo }: RuleSetting): IdenticalFile[] {
  const { before, after } = change;
  const groups = groupBy(after.summaries, ([, { digest, bytes = 0 }]) =>
    digest && bytes >= limit ? [digest] : [],
  );
  const formerDigest = (file: string): string | undefined =>
    before.summaries.get(change.formerOf(file) ?? '')?.digest;
  return [...groups].flatMap(([digest, members]) => {
    if (members.length < 2) return [];
    const age = (file: string): number =>
      Number(formerDigest(file) === digest) + Number(formerDigest(file) !== undefined);
    const files = members.map(([file]) => file).filter(appliesTo);
    const [twin = '', ...copies] = files.toSorted().toSorted((a, b) => age(b) - age(a));
    // Files that were identical before, and have had the same edit, are no news.
    const earlier = new Set([formerDigest(twin)]);
    return copies.map((path) => {
      const was = formerDigest(path);
      const introduced = was === undefined || !earlier.has(was);
      earlier.add(was);
      return { path, twin, introduced };
    });
  });
}
