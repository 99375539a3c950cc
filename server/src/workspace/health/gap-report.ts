import {
  ChangeFinder,
  countsOf,
  foldGaps,
  replayLine,
  unownedFunctions,
  worthOf,
  type FoldedGap,
  type StoredResult,
} from '../../gaps';
import { groupBy } from '../../group-by';
import { listOf, type GapReport, type JudgedFile, type SignalReading } from '../../health';
import { digest, quote } from '../../text';
import type { ResultStore } from '../results/result-store';

/** `sources` are the files that a run on everything would judge. */
export async function readGapReport(
  root: string,
  store: ResultStore,
  sources: string[],
): Promise<SignalReading<GapReport>> {
  await store.refresh();
  const changes = new ChangeFinder(root);
  const results = await store.placed(changes);
  if (!results) return { state: store.isDamaged ? 'damaged' : 'missing' };

  const files: JudgedFile[] = [];
  const gaps: FoldedGap[] = [];
  for (const [path, placed] of Object.entries(results.files)) {
    const own = foldGaps(placed).toSorted(byUrgency);
    const stored = store.resultsOf(path);
    const changed = await Promise.all(stored.map((result) => changes.changedFile(result)));
    gaps.push(...own);
    files.push({
      path,
      staleBy: changed.find(Boolean),
      functions: functionsOf(stored),
      worth: own.reduce((sum, gap) => sum + worthOf(gap), 0),
      places: own.map(placeOf),
    });
  }
  gaps.sort(byUrgency);
  const unowned = unownedFunctions(results).map(({ file, symbol }) => {
    const line = lineOf(results.files[file]?.mutants.filter((mutant) => mutant.symbol === symbol) ?? []);
    return { path: file, line, column: 1, text: `${quote(symbol)} has no owner.` };
  });
  const known = new Set(results.sourceFiles);
  const without = sources.filter((file) => !Object.hasOwn(results.files, file));
  const judged = store.files.flatMap((file) => store.resultsOf(file));
  const value: GapReport = {
    files,
    gaps: listOf(
      gaps.map(placeOf),
      gaps.map(({ mutants }) => mutants[0].id),
    ),
    staleGaps: countsOf(Object.values(results.files)).staleGaps,
    unowned: listOf(unowned),
    added: without.filter((file) => !known.has(file)),
    unjudged: without.filter((file) => known.has(file)),
    digest: digest(JSON.stringify([results.testFiles, judged.map(({ source, inputs }) => [source, inputs])])),
  };
  const isStale = value.added.length > 0 || files.some(({ staleBy }) => staleBy !== undefined);
  return { state: isStale ? 'stale' : 'fresh', value };
}

function byUrgency(a: FoldedGap, b: FoldedGap): number {
  return Number(Boolean(a.stale)) - Number(Boolean(b.stale)) || worthOf(b) - worthOf(a);
}

function placeOf({ stale, location, mutants: [mutant] }: FoldedGap): JudgedFile['places'][number] {
  const text = `${stale ? 'Stale, ' : ''}${mutant.gap.class}: ${mutant.gap.directive}`;
  return { path: mutant.file, ...location.start, text, replay: replayLine(mutant) };
}

/** Each function is counted in the text that it was judged in, so an edit alone never changes a floor. */
function functionsOf(stored: StoredResult[]): JudgedFile['functions'] {
  const functions = new Map<string, JudgedFile['functions'][number]>();
  for (const result of stored) {
    const sizes = new Map(result.mutantCounts);
    const judged = groupBy(result.mutants, ({ symbol, isUnjudged }) => (isUnjudged ? [] : [symbol]));
    for (const name of new Set([...(result === stored[0] ? sizes.keys() : []), ...judged.keys()])) {
      const mutants = judged.get(name) ?? [];
      const { total, survived, unreached, rejected } = countsOf([{ source: result.source, mutants }]).totals;
      const minor = mutants.filter(({ status, gap }) => gap?.minor && status !== 'Killed');
      const pending = mutants.filter(({ status, gap }) => status === 'Pending' && !gap);
      functions.set(name, {
        name,
        line: lineOf(mutants),
        unjudged: Math.max(0, (sizes.get(name) ?? 0) - total),
        undetected: survived + unreached - minor.length,
        rejected,
        pending: pending.length,
        pendingBecause: pending[0]?.reason,
      });
    }
  }
  return [...functions.values()];
}

function lineOf(mutants: StoredResult['mutants']): number {
  return (mutants.find(({ gap }) => gap) ?? mutants[0])?.location.start.line ?? 1;
}
