// Pairs the violations after a change with those before it. One that stays unpaired was introduced.
import { groupBy } from '../../group-by';
import type { FileDetails } from '../file/analysis';
import { similarity, type Sketch } from '../file/similarity';
import type { Violation } from '../file/violations';
import { getOrAdd } from '../../get-or-add';

const SIMILAR = 0.5;
/** A lower threshold, for a function that replaces another in the same file. */
const SIMILAR_IN_SAME_FILE = 0.25;

export interface LocatedViolation extends Violation {
  path: string;
  /** Its file's path before the change. A new file has none. */
  former?: string;
  /** The sketch of its symbol. */
  sketch?: Sketch;
}

export interface FileVersions {
  before?: FileDetails;
  after?: FileDetails;
}

/** Two violations pair up if their keys are equal and have no undefined part. */
type KeyOf = (seen: LocatedViolation) => unknown[];

/** The strictest key comes first, so that among identical violations the added one is left over. */
const IN_PLACE: KeyOf[] = [
  ({ former, symbol, code, line, context }) => [former, symbol, code, line, context],
  ({ former, symbol, code, line }) => [former, symbol, code, line],
  ({ former, symbol, code, context }) => [former, symbol, code, context],
  ({ former, symbol, code }) => [former, symbol, code],
  ({ former, symbol, looseKey }) => [former, symbol, looseKey],
];

/** Pairs a statement or function body that was moved. */
const MOVED: KeyOf = ({ code, context, measure }) => [measure === undefined ? code : '', context];

interface Unpaired {
  /** The value is the earlier measure, if the violation existed and grew. */
  introduced: Map<LocatedViolation, number | undefined>;
  gone: Set<LocatedViolation>;
}

/** `versionsOf` must accept violations of both sides. */
export function pairUp(
  after: readonly LocatedViolation[],
  before: readonly LocatedViolation[],
  versionsOf: (seen: LocatedViolation) => FileVersions,
): Unpaired {
  // Pairing the largest measure with the smallest that is at least as large leaves the fewest unpaired.
  const open = new Set(after.toSorted((a, b) => (b.measure ?? 0) - (a.measure ?? 0)));
  const unused = new Set(before.toSorted((a, b) => (a.measure ?? 0) - (b.measure ?? 0)));
  const pair = (
    keyOf: KeyOf,
    fits: (now: LocatedViolation, then: LocatedViolation) => boolean,
    among = [[...open], [...unused]],
  ): [LocatedViolation, LocatedViolation][] => {
    const keysOf = (seen: LocatedViolation): string[] => {
      const parts = keyOf(seen);
      return parts.includes(undefined) ? [] : [[seen.rule, ...parts].join('\0')];
    };
    const [waiting = [], offered = []] = among;
    const groups = groupBy(waiting.length > 0 ? offered : [], keysOf);
    return waiting.flatMap((now): [LocatedViolation, LocatedViolation][] => {
      const group = groups.get(keysOf(now)[0] ?? '') ?? [];
      const index = group.findIndex((then) => fits(now, then));
      return group.splice(index, index === -1 ? 0 : 1).map((then) => {
        open.delete(now);
        unused.delete(then);
        return [now, then];
      });
    });
  };

  for (const keyOf of [...IN_PLACE, MOVED]) pair(keyOf, isNoWorse);
  const isIn = (seen: LocatedViolation, side: keyof FileVersions): boolean =>
    weightOf(versionsOf(seen)[side], seen.symbol) !== undefined;
  const pairMovedSymbols = (keyOf: KeyOf, fits: typeof isNoWorse): [LocatedViolation, LocatedViolation][] =>
    pair(keyOf, fits, [
      [...open].filter((now) => now.sketch && versionsOf(now).after && !isIn(now, 'before')),
      [...unused].filter((then) => then.sketch && versionsOf(then).before && !isIn(then, 'after')),
    ]);
  for (const part of ['code', 'looseKey'] as const) {
    pairMovedSymbols((seen) => [seen.symbol, seen[part]], isNoWorse);
    pairMovedSymbols(
      (seen) => [seen[part]],
      (now, then) => isNoWorse(now, then) && areSimilar(now, then),
    );
  }

  const introduced = new Map<LocatedViolation, number | undefined>(
    Array.from(open, (now) => [now, undefined]),
  );
  for (const [now, then] of pair(
    ({ former, symbol, code, measure }) => [former, symbol, code, measure && ''],
    () => true,
  ))
    introduced.set(now, then.measure);
  return { introduced, gone: unused };
}

const weights = new WeakMap<FileDetails, Map<string, number>>();

/** The size of a symbol's code; undefined if the file has no such symbol. */
export function weightOf(details: FileDetails | undefined, symbol: string): number | undefined {
  return details && getOrAdd(weights, details, () => new Map(details.symbols)).get(symbol);
}

function isNoWorse(now: LocatedViolation, then: LocatedViolation): boolean {
  return (now.measure ?? 0) <= (then.measure ?? 0) || (now.weight ?? Infinity) <= (then.weight ?? 0);
}

function areSimilar(now: LocatedViolation, then: LocatedViolation): boolean {
  return (
    similarity(now.sketch ?? [], then.sketch ?? []) >=
    (now.former === then.former ? SIMILAR_IN_SAME_FILE : SIMILAR)
  );
}
