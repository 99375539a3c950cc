import { groupBy } from '../../group-by';
import type { ProjectChange } from '../change/change';
import type { RuleSetting } from '../model';

interface IdenticalFile {
  path: string;
  counterpart: string;
  introduced: boolean;
}

/** From each group of identical files, all but the one that has been unchanged for longest. */
export function identicalFiles(change: ProjectChange, { limit, appliesTo }: RuleSetting): IdenticalFile[] {
  const { before, after } = change;
  const groups = groupBy(after.outlines, ([, { digest, bytes = 0 }]) =>
    digest && bytes >= limit ? [digest] : [],
  );
  const formerDigest = (file: string): string | undefined =>
    before.outlines.get(change.formerOf(file) ?? '')?.digest;
  return [...groups].flatMap(([digest, members]) => {
    if (members.length < 2) return [];
    const age = (file: string): number =>
      Number(formerDigest(file) === digest) + Number(formerDigest(file) !== undefined);
    const files = members.map(([file]) => file).filter(appliesTo);
    const [counterpart = '', ...copies] = files.toSorted().toSorted((a, b) => age(b) - age(a));
    // Files that were identical before and got the same edit are inherited.
    const earlier = new Set([formerDigest(counterpart)]);
    return copies.map((path) => {
      const was = formerDigest(path);
      const introduced = was === undefined || !earlier.has(was);
      earlier.add(was);
      return { path, counterpart, introduced };
    });
  });
}
