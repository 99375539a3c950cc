import { foldGaps } from '../gap';
import type { FileResult, FoldedGap, GapResults, GapRun, JudgedMutant, Mutant } from '../model';
import { partsOf } from '../symbols';

export interface Rerun {
  fresh: GapResults;
  /** Whether the run looked for weak kills. */
  strict: boolean;
  /** Whether the code still has this mutant, judged or not. */
  exists(mutant: Mutant): boolean;
}

/** The gaps that a run closed, and those that it found in code where the stored results had none. */
export function changesSince(stored: GapResults, rerun: Rerun): GapRun['since'] {
  const pairs = Object.entries(rerun.fresh.files).flatMap(([file, now]) => {
    const before = stored.files[file];
    return before ? [{ before, now }] : [];
  });
  if (pairs.length === 0) return undefined;
  return {
    closed: pairs.flatMap(({ before, now }) => closedIn(before, now, rerun)),
    added: pairs.flatMap(({ before, now }) => addedIn(before, now)),
  };
}

function closedIn(before: FileResult, now: FileResult, rerun: Rerun): FoldedGap[] {
  const present = byId(now);
  const isClosed = (earlier: JudgedMutant): boolean => {
    const mutant = present.get(earlier.id);
    if (!mutant) return !rerun.exists(earlier);
    if (isUnknown(mutant) || (earlier.status === 'Killed' && !rerun.strict)) return false;
    return !mutant.gap || (earlier.status === 'NoCoverage' && mutant.status !== 'NoCoverage');
  };
  return foldGaps(before).filter(({ mutants }) => mutants.every(isClosed));
}

function addedIn(before: FileResult, now: FileResult): FoldedGap[] {
  const past = byId(before);
  const judged = new Set(before.mutants.map(({ symbol }) => symbol));
  const isNew = ({ id, symbol, status }: JudgedMutant): boolean => {
    const earlier = past.get(id);
    if (earlier) return earlier.status !== status && !isUnknown(earlier);
    // It may only have been outside the last run's targets.
    const isNewFunction = !before.source.includes(partsOf(symbol).at(-1) ?? '');
    return before.source !== now.source && (judged.has(symbol) || isNewFunction);
  };
  return foldGaps(now).filter(({ mutants }) => mutants.some(isNew));
}

/** Whether a survivor shows as a `CompileError` depends on the options of the run. */
function isUnknown({ status }: JudgedMutant): boolean {
  return status === 'Pending' || status === 'CompileError';
}

function byId({ mutants }: FileResult): Map<string, JudgedMutant> {
  return new Map(mutants.map((mutant) => [mutant.id, mutant]));
}
