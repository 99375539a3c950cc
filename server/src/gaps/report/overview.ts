import { groupBy } from '../../group-by';
import { CLASSES } from '../classes';
import { acceptedGaps, allGaps, countsOf, type Counts } from '../gap';
import type { FoldedGap, GapResults, JudgedMutant, LeftOutFile, SetAsideTest } from '../model';
import { ownersOf, unownedFunctions, type UnownedFunction } from '../owners/owners';
import { ranked } from '../worth';

/** The gaps in one function, or in the code outside all functions of a file. */
export interface FunctionGaps {
  file: string;
  symbol: string;
  source: string;
  owners: string[];
  gaps: FoldedGap[];
}

/** The mutants that are `Pending` for one reason. */
interface PendingGroup {
  reason: string;
  first: JudgedMutant;
  count: number;
}

/** Results as every report lays them out. */
export interface Overview extends Counts {
  /** The classes that occur. */
  legend: { name: string; legend: string; count: number }[];
  /** The gaps that are worth a test, by what is at stake. */
  ranked: FoldedGap[];
  /** The minor gaps, then the accepted ones. */
  foldedAway: FoldedGap[];
  unowned: UnownedFunction[];
  pending: PendingGroup[];
  leftOut: LeftOutFile[];
  setAside: SetAsideTest[];
  tests?: string[];
}

/** Only then does the absence of gaps mean that there are none. */
export function isComplete({ totals, leftOut, setAside }: Overview): boolean {
  return totals.pending + leftOut.length + setAside.length === 0;
}

/** Each function comes at the place of its first gap. */
export function byFunction(results: GapResults, gaps: readonly FoldedGap[]): FunctionGaps[] {
  const groups = groupBy(gaps, ({ mutants: [{ file, symbol }] }) => [JSON.stringify([file, symbol])]);
  return Array.from(groups.values(), (own) => {
    const { file = '', symbol = '' } = own[0]?.mutants[0] ?? {};
    const { source = '', mutants = [] } = results.files[file] ?? {};
    const owners = ownersOf(
      results.ownerships,
      mutants.filter((mutant) => mutant.symbol === symbol),
    );
    return { file, symbol, source, owners, gaps: own };
  });
}

export function overviewOf(results: GapResults): Overview {
  const texts = Object.values(results.files);
  const open = texts.flatMap(allGaps);
  const gaps = ranked(open.filter(({ minor }) => !minor));
  const classes = gaps.map(({ mutants }) => mutants[0].gap.class);
  const legend = CLASSES.flatMap(({ name, legend: text }) => {
    const count = classes.filter((other) => other === name).length;
    return count > 0 ? { name, legend: text, count } : [];
  });
  const all = texts.flatMap(({ mutants }) => mutants);
  return {
    ...countsOf(texts),
    legend,
    ranked: gaps,
    foldedAway: [...open.filter(({ minor }) => minor), ...texts.flatMap(acceptedGaps)],
    unowned: unownedFunctions(results),
    pending: pendingGroups(all),
    leftOut: results.leftOut,
    setAside: results.setAside ?? [],
    tests: results.tests,
  };
}

function pendingGroups(mutants: JudgedMutant[]): PendingGroup[] {
  const byReason = groupBy(mutants, ({ status, reason = '' }) => (status === 'Pending' ? [reason] : []));
  return [...byReason].flatMap(([reason, [first, ...rest]]) =>
    first ? { reason, first, count: rest.length + 1 } : [],
  );
}
