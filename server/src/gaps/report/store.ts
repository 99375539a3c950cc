import path from 'node:path';
import { relativeTo } from '../../files';
import { openFolder, openStateFolder, STATE_FOLDER, whileLocked, writeAtomically } from '../../storage';
import { readText, readTextIfPresent } from '../../text';
import type { FileResult, GapResults, GapRun } from '../model';
import { bySpan } from '../mutants/find';
import { PAGE_END, renderPage } from './page';
import { decodeResults, encodeResults } from './results-format';
import { changesSince, type Rerun } from './since';
import { renderSummary, SUMMARY_END } from './summary';

export function reportPaths(
  root: string,
  out = path.join(root, STATE_FOLDER, 'gaps'),
): NonNullable<GapRun['reports']> {
  return {
    results: path.join(out, 'results.json'),
    summary: path.join(out, 'summary.md'),
    page: path.join(out, 'index.html'),
  };
}

/** A file that is missing or damaged is a miss. */
export async function loadResults(root: string, out?: string): Promise<GapResults | undefined> {
  return readText(reportPaths(root, out).results)
    .then(decodeResults)
    .catch(() => undefined);
}

export function openReportFolder(root: string, out?: string): Promise<string> {
  return out ? openFolder(out) : openStateFolder(root, 'gaps');
}

interface Update extends Rerun {
  /** The ids of mutants that a stop kept the run from judging. */
  unjudged: ReadonlySet<string>;
  /** Whether a run on everything would take this file. */
  isSource(file: string): boolean;
  /** No test had to run, so the reports may be these very results. */
  isRecalled: boolean;
  /** Whether all that an earlier file's verdicts depend on, besides that file, is as it was. */
  stillHolds(file: string, earlier: FileResult, all: GapResults): Promise<boolean>;
}

/** Replaces this run's part of the stored results, and keeps what is still true of the rest. */
export async function saveResults(
  root: string,
  out: string | undefined,
  update: Update,
): Promise<Pick<GapRun, 'reports' | 'since'>> {
  const paths = reportPaths(root, out);
  await openReportFolder(root, out);
  return whileLocked(paths.results, async () => {
    if (update.isRecalled && (await holdsAlready(paths, update.fresh)))
      return { reports: paths, since: { closed: [], added: [], uncompared: 0 } };
    const stored = await loadResults(root, out);
    const reports = await writeReports(root, out, await merge(root, stored, update));
    return { reports, since: stored && changesSince(stored, update) };
  });
}

/** For a shard, which must hold nothing but its own part, and for all of them joined. */
export async function replaceResults(
  root: string,
  out: string | undefined,
  results: GapResults,
): Promise<GapRun['reports']> {
  await openReportFolder(root, out);
  return whileLocked(reportPaths(root, out).results, () => writeReports(root, out, results));
}

async function writeReports(
  root: string,
  out: string | undefined,
  given: GapResults,
): Promise<GapRun['reports']> {
  const paths = reportPaths(root, out);
  const results = inOrder(given);
  const report = encodeResults(results);
  await Promise.all([
    writeAtomically(
      paths.summary,
      renderSummary(results, relativeTo(path.dirname(paths.summary), root) || '.'),
    ),
    renderPage(results, report).then((page) => writeAtomically(paths.page, page)),
  ]);
  // Last, so that it vouches for the other two.
  await writeAtomically(paths.results, `${JSON.stringify(report)}\n`);
  return paths;
}

async function holdsAlready(paths: NonNullable<GapRun['reports']>, results: GapResults): Promise<boolean> {
  const [stored, summary, page] = await Promise.all(
    [paths.results, paths.summary, paths.page].map((file) => readTextIfPresent(file)),
  );
  // Rendering them is what this saves, so they are only seen to be whole.
  if (!summary?.endsWith(`${SUMMARY_END}\n`) || !page?.endsWith(`${PAGE_END}\n`)) return false;
  return stored === `${JSON.stringify(encodeResults(inOrder(results)))}\n`;
}

function inOrder(results: GapResults): GapResults {
  const files = Object.entries(results.files).toSorted(([a], [b]) => (a < b ? -1 : 1));
  const leftOut = results.leftOut.toSorted((a, b) => (a.file < b.file ? -1 : 1));
  return { ...results, files: Object.fromEntries(files), leftOut };
}

async function merge(root: string, stored: GapResults | undefined, update: Update): Promise<GapResults> {
  const { fresh, unjudged } = update;
  const files = { ...fresh.files };
  for (const [file, earlier] of Object.entries(stored?.files ?? {})) {
    const now = fresh.files[file];
    const source = now?.source ?? (await readTextIfPresent(path.join(root, file))) ?? '';
    if (!stored || source !== earlier.source || !(await update.stillHolds(file, earlier, stored))) continue;
    const latestLast = [
      ...(now?.mutants ?? []),
      ...earlier.mutants,
      ...(now?.mutants ?? []).filter(({ id }) => !unjudged.has(id)),
    ];
    files[file] = {
      ...earlier,
      inputs: now?.inputs ?? earlier.inputs,
      mutants: [...new Map(latestLast.map((mutant) => [mutant.id, mutant])).values()].toSorted(bySpan),
    };
  }
  const stillLeftOut = (stored?.leftOut ?? []).filter(({ file }) => update.isSource(file));
  const leftOut = new Map([...stillLeftOut, ...fresh.leftOut].map((entry) => [entry.file, entry]));
  return {
    ...fresh,
    files,
    leftOut: [...leftOut.values()].filter(({ file }) => !Object.hasOwn(files, file)),
  };
}
