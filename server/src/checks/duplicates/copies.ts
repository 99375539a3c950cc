// Finds the token ranges of a file that are repeated somewhere else.
import { groupBy } from '../../group-by';
import type { Side } from '../change/side';
import { getOrAdd } from '../../get-or-add';
import { languageOf } from '../languages';
import { samplesOf, type Sample } from './winnowing';
import { sizeOf, unpack, type TokenRange, type Tokens } from './tokens';

/** The limit on the files, and on the positions in each, that are tried for one sample. */
const MOST_TRIED = 6;

export interface Copy extends TokenRange {
  path: string;
  counterpart: TokenRange & { path: string };
}

interface Copies {
  copies: Copy[];
  /** The tokens of every file that a copy or its counterpart is in. */
  tokens: ReadonlyMap<string, Tokens>;
}

/** `seeds` has each file's samples to start from. Counterparts are searched in the files that pass `counts`. */
export async function findCopies(
  side: Side,
  seeds: ReadonlyMap<string, Iterable<number>>,
  least: number,
  counts: (file: string) => boolean,
): Promise<Copies> {
  const holders = holdersOf(side, new Set([...seeds.values()].flatMap((hashes) => [...hashes])), counts);
  const leads = new Map<string, Map<number, string[]>>();
  for (const [path, hashes] of seeds) {
    const [language, shared] = [languageOf(path), new Map<number, string[]>()];
    for (const hash of hashes) {
      const files = (holders.get(hash) ?? []).filter(
        (other) => languageOf(other) === language && !language?.areVersions?.(path, other),
      );
      if (files.length > 1) shared.set(hash, files);
    }
    if (shared.size > 0) leads.set(path, bestCandidates(shared));
  }
  const tokens = await side.tokens(
    [...leads].flatMap(([path, shared]) => [path, ...[...shared.values()].flat()]),
  );
  const sampled = new Map<string, Map<number, Sample[]>>();
  const samplesFor = (path: string): Sample[] => samplesOf(tokens.get(path)?.hashes ?? new Int32Array());
  const placesIn = (path: string): Map<number, Sample[]> =>
    getOrAdd(sampled, path, () => groupBy(samplesFor(path), ({ hash }) => [hash]));

  const copies: Copy[] = [];
  for (const [path, shared] of leads) {
    const own = tokens.get(path);
    let covered = 0;
    for (const { hash, at } of samplesFor(path)) {
      if (!own || at < covered) continue;
      const tried = (shared.get(hash) ?? []).flatMap((other) =>
        (placesIn(other).get(hash) ?? [])
          .slice(0, MOST_TRIED)
          .map((sample) =>
            widen(
              { path, at, covered, hashes: own.hashes },
              { path: other, at: sample.at, hashes: tokens.get(other)?.hashes ?? own.hashes },
            ),
          ),
      );
      const [longest] = tried.toSorted((a, b) => b.to - b.from - (a.to - a.from));
      if (!longest || sizeOf(own, longest) < least) continue;
      copies.push(longest);
      covered = longest.to;
    }
  }
  return { copies, tokens };
}

export function samplesIn(side: Side, path: string | undefined): Int32Array {
  return unpack(side.outlines.get(path ?? '')?.samples ?? '');
}

/** The files that contain each wanted sample, once per occurrence. */
function holdersOf(
  side: Side,
  wanted: ReadonlySet<number>,
  counts: (file: string) => boolean,
): Map<number, string[]> {
  // Almost no sample is wanted, and this table rules one out faster than the set does.
  const maybe = new Uint8Array(2 ** 16);
  for (const hash of wanted) maybe[hash & 0xffff] = 1;
  const holding: [path: string, hash: number][] = [];
  for (const [path, { samples = '' }] of wanted.size === 0 ? [] : side.outlines) {
    for (const hash of unpack(samples))
      if (maybe[hash & 0xffff] && wanted.has(hash) && counts(path)) holding.push([path, hash]);
  }
  const byHash = groupBy(holding, ([, hash]) => [hash]);
  return new Map(Array.from(byHash, ([hash, held]) => [hash, held.map(([path]) => path).toSorted()]));
}

/** For each sample, keeps the files that share the most samples with this file. */
function bestCandidates(shared: ReadonlyMap<number, string[]>): Map<number, string[]> {
  const some = [...shared].map(
    ([hash, files]) => [hash, [...new Set(files.slice(0, MOST_TRIED ** 2))]] as const,
  );
  const tally = groupBy(some, ([, files]) => files);
  const byTally = (a: string, b: string): number => (tally.get(b)?.length ?? 0) - (tally.get(a)?.length ?? 0);
  return new Map(some.map(([hash, files]) => [hash, files.toSorted(byTally).slice(0, MOST_TRIED)]));
}

interface MatchStart {
  path: string;
  at: number;
  hashes: Int32Array;
}

/** Extends a match both ways while the tokens agree, but not into `covered` tokens or into the other copy. */
function widen(own: MatchStart & { covered: number }, counterpart: MatchStart): Copy {
  const shift = counterpart.at - own.at;
  const agrees = (at: number): boolean =>
    own.hashes[at] !== undefined && own.hashes[at] === counterpart.hashes[at + shift];
  const longest = own.path === counterpart.path ? Math.abs(shift) : Infinity;
  let [from, to] = [own.at, own.at];
  while (from > own.covered && to - from < longest && agrees(from - 1)) from--;
  while (to - from < longest && agrees(to)) to++;
  return {
    path: own.path,
    from,
    to,
    counterpart: { path: counterpart.path, from: from + shift, to: to + shift },
  };
}
