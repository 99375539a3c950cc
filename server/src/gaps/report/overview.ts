import { groupBy } from '../../group-by';
import { CLASSES } from '../classes';
import { countsOf, foldGaps, type Counts } from '../gap';
import type { FoldedGap, GapResults, JudgedMutant, LeftOutFile, SetAsideTest } from '../model';
import { ownersOf, unownedFunctions, type UnownedFunction } from '../owners/owners';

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
  functions: FunctionGaps[];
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

export function overviewOf(results: GapResults): Overview {
  const functions = Object.entries(results.files).flatMap(([file, result]) => {
    const mutants = groupBy(result.mutants, ({ symbol }) => [symbol]);
    const gaps = groupBy(foldGaps(result), (gap) => [gap.mutants[0].symbol]);
    return Array.from(gaps, ([symbol, ofFunction]) => {
      const owners = ownersOf(results.ownerships, mutants.get(symbol) ?? []);
      return { file, symbol, source: result.source, owners, gaps: ofFunction };
    });
  });
  const classes = functions.flatMap(({ gaps }) => gaps.map(({ mutants }) => mutants[0].gap.class));
  const legend = CLASSES.flatMap(({ name, legend: text }) => {
    const count = classes.filter((other) => other === name).length;
    return count > 0 ? { name, legend: text, count } : [];
  });
  const all = Object.values(results.files).flatMap(({ mutants }) => mutants);
  return {
    ...countsOf(Object.values(results.files)),
    legend,
    functions,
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
