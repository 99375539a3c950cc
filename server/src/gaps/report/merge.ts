import { CONFIG_FILE } from '../../config';
import { isConfigFile } from '../../files';
import { UNSETTLED } from '../cache/disk';
import type { ChangeFinder, ResultInputs } from '../cache/inputs';
import type { FileResult, GapResults, Mutant, ResultSet } from '../model';
import { bySpan } from '../mutants/find';

export type StoredResult = FileResult & ResultInputs;

/** What a run hands to the store. */
export interface ResultsUpdate {
  fresh: GapResults;
  /** Whether the run looked for weak kills. */
  strict: boolean;
  /** Whether the code still has this mutant, judged or not. */
  exists(mutant: Mutant): boolean;
  /** The run was on every source file and came to its end, so it leaves nothing to be judged again. */
  isOnEverything: boolean;
  /** Whether a run on everything would take this file. */
  isSource(file: string): boolean;
  /** The inputs of a file as this run's baseline shows them. Unknown for a package that the run did not test. */
  inputsOf(file: string): FileResult['inputs'] | undefined;
}

export function resultsIn({ files, testFiles }: ResultSet): StoredResult[] {
  return Object.entries(files).map(([file, result]) => ({ ...result, file, testFiles }));
}

export function resultSetsOf(results: GapResults | undefined): ResultSet[] {
  return results ? [results, ...(results.earlier ?? [])] : [];
}

/**
 * Adds a run to the stored results. Those that still hold join the run's own in `files`. The stale ones stay in
 * `earlier` until their function is judged again, so that a run on one function does not hide the gaps of the others.
 */
export async function mergeResults(
  stored: GapResults | undefined,
  update: ResultsUpdate,
  changes: ChangeFinder,
): Promise<GapResults> {
  const { fresh } = update;
  const files = { ...fresh.files };
  const exists = new Set([...fresh.sourceFiles, ...Object.keys(files)]);
  const earlier: ResultSet[] = [];
  const hasOtherTests = String(stored?.tests) !== String(fresh.tests);
  for (const set of resultSetsOf(stored)) {
    const stale: ResultSet['files'] = {};
    for (const result of resultsIn(set)) {
      const { file, testFiles: _, ...own } = result;
      const added = hasOtherTests ? ['--tests'] : newInputsOf(result, update);
      // A new baseline shows exactly which tests use a file now. Without one, a new import in any test may.
      const known = added ? { ...result, testFiles: fresh.testFiles } : result;
      if (!added?.length && (await isUnchanged(known, fresh, changes))) files[file] = join(own, files[file]);
      else if (exists.has(file) && !update.isOnEverything) {
        const mutants = notReplaced(own, fresh.files[file]);
        // The new inputs are recorded as changed, so that the result stays stale without this baseline.
        const inputs = {
          ...own.inputs,
          ...Object.fromEntries((added ?? []).map((input) => [input, UNSETTLED])),
        };
        if (mutants.length > 0) stale[file] = { ...own, mutants, inputs };
      }
    }
    if (Object.keys(stale).length > 0) earlier.push({ files: stale, testFiles: set.testFiles });
  }
  const stillLeftOut = (stored?.leftOut ?? []).filter(({ file }) => update.isSource(file));
  const leftOut = new Map([...stillLeftOut, ...fresh.leftOut].map((entry) => [entry.file, entry]));
  return {
    ...fresh,
    files,
    leftOut: [...leftOut.values()].filter(({ file }) => !Object.hasOwn(files, file)),
    earlier,
  };
}

/** Files that the new baseline shows the tests to use, and that the result does not know of: a new test, say. */
function newInputsOf({ file, source, inputs }: StoredResult, update: ResultsUpdate): string[] | undefined {
  const now = source === '' ? undefined : update.inputsOf(file);
  return now && Object.keys(now).filter((input) => !Object.hasOwn(inputs, input) && !isSetUp(input));
}

/** Stored results of format 1 need not list these, so that their absence says nothing. */
function isSetUp(file: string): boolean {
  return isConfigFile(file) || /\.snap$|(?:^|\/)(?:package|[jt]sconfig[^/]*)\.json$/.test(file);
}

async function isUnchanged(result: StoredResult, fresh: GapResults, changes: ChangeFinder): Promise<boolean> {
  const source = fresh.files[result.file]?.source ?? (await changes.textOf(result.file)) ?? '';
  return source === result.source && (await changes.changedInput(result)) === undefined;
}

/** Both are true for the same text. A stopped run does not replace a verdict with its lack of one. */
function join(older: FileResult, newer: FileResult | undefined): FileResult {
  if (!newer) return older;
  const mutants = new Map(older.mutants.map((mutant) => [mutant.id, mutant]));
  for (const mutant of newer.mutants)
    if (!mutant.isUnjudged || !mutants.has(mutant.id)) mutants.set(mutant.id, mutant);
  return {
    ...newer,
    inputs: { ...older.inputs, ...newer.inputs },
    mutants: [...mutants.values()].toSorted(bySpan),
  };
}

/** Those of the functions that still exist and that the run did not judge. Another config may have other mutants. */
function notReplaced(stale: FileResult, fresh: FileResult | undefined): FileResult['mutants'] {
  if (!fresh) return stale.mutants;
  if (stale.inputs[CONFIG_FILE] !== fresh.inputs[CONFIG_FILE]) return [];
  const waiting = new Set(fresh.mutantCounts.map(([symbol]) => symbol));
  for (const { symbol } of fresh.mutants) waiting.delete(symbol);
  return stale.mutants.filter(({ symbol }) => waiting.has(symbol));
}
