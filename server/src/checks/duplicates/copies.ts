// Finds the stretches of a file's code that also stand somewhere else.
import { groupBy } from '../../group-by';
import type { Side } from '../change/side';
import { getOrAdd } from '../../get-or-add';
import { samplesOf, type Sample } from './winnowing';
import { sizeOf, unpack, type TokenRange, type Tokens } from './tokens';

/** Of the files, and of the places in each, that share one print, only so many are tried. */
const MOST_TRIED = 6;

export interface Copy extends TokenRange {
  path: string;
  counterpart: TokenRange & { path: string };
}

interface Copies {
  copies: Copy[];
  /** Of every file that a copy or a twin is in. */
  tokens: ReadonlyMap<string, Tokens>;
}

/** `seeds` are, by file, the prints to start from. Twins are looked for in the files that `counts`. */
export async function findCopies(
  side: Side,
  seeds: ReadonlyMap<string, Iterable<number>>,
  least: number,
  counts: (file: string) => boolean,
): Promise<Copies> {
  const holders = holdersOf(side, new Set([...seeds.values()].flatMap((hashes) => [...hashes])), counts);
  const leads = new Map<string, Map<number, string[]>>();
  for (const [path, hashes] of seeds) {
    const shared = new Map<number, string[]>();
    for (const hash of hashes) {
      const files = holders.get(hash) ?? [];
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
  return unpack(side.summaries.get(path ?? '')?.samples ?? '');
}

/** A file is listed once for each time that it holds the print. */
function holdersOf(
  side: Side,
  wanted: ReadonlySet<number>,
  counts: (file: string) => boolean,
): Map<number, string[]> {
  // Nearly every print of the project is not wanted, and a table tells that faster than the set.
  const maybe = new Uint8Array(2 ** 16);
  for (const hash of wanted) maybe[hash & 0xffff] = 1;
  const holding: [path: string, hash: number][] = [];
  for (const [path, { samples = '' }] of wanted.size === 0 ? [] : side.summaries) {
    for (const hash of unpack(samples))
      if (maybe[hash & 0xffff] && wanted.has(hash) && counts(path)) holding.push([path, hash]);
  }
  const byHash = groupBy(holding, ([, hash]) => [hash]);
  return new Map(Array.from(byHash, ([hash, held]) => [hash, held.map(([path]) => path).toSorted()]));
}

/** For each print, the files that share the most prints with this one. */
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

/** As far as the two agree in both directions, but not back into what is `covered`, nor into each other. */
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
