import { foldGaps } from '../gap';
import type { FileResult, FoldedGap, GapResults, GapRun, JudgedMutant } from '../model';
import type { ResultsUpdate } from './merge';

/** The gaps that a run closed, and those that it found in code where the stored results had none. */
export function changesSince(stored: GapResults, update: ResultsUpdate): GapRun['since'] {
  const { files, sourceFiles } = update.fresh;
  const [existed, exists] = [new Set(stored.sourceFiles), new Set(sourceFiles)];
  const since: NonNullable<GapRun['since']> = { closed: [], added: [], uncompared: 0 };
  for (const [file, before] of Object.entries(stored.files))
    if (existed.has(file) && !exists.has(file)) since.closed.push(...foldGaps(before));
  for (const [file, now] of Object.entries(files)) {
    const before = stored.files[file];
    if (before) since.closed.push(...closedIn(before, now, update));
    if (before || !existed.has(file)) since.added.push(...(before ? addedIn(before, now) : foldGaps(now)));
    else if (now.mutants.length > 0) since.uncompared++;
  }
  return since;
}

function closedIn(before: FileResult, now: FileResult, update: ResultsUpdate): FoldedGap[] {
  const present = byId(now);
  const isClosed = (earlier: JudgedMutant): boolean => {
    const mutant = present.get(earlier.id);
    if (!mutant) return !update.exists(earlier);
    if (isUnknown(mutant) || mutant.accepted || (earlier.status === 'Killed' && !update.strict)) return false;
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
    const isNewFunction = symbol !== '' && !before.symbols.includes(symbol);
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
