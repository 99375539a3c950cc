// The three files that hold a copy of the results. The editor's server calls `REPORT_FILES` on a thread.
import path from 'node:path';
import { relativeTo, statOf } from '../../files';
import { openFolder, openStateFolder, STATE_FOLDER, whileLocked, writeAtomically } from '../../storage';
import { readText, readTextIfPresent } from '../../text';
import type { GapResults, GapRun } from '../model';
import { PAGE_END, renderPage } from './page';
import { decodeResults, encodeResults } from './results-format';
import { renderSummary, SUMMARY_END } from './summary';

export type ReportPaths = NonNullable<GapRun['reports']>;

interface Reports {
  root: string;
  paths: ReportPaths;
  /** What the summary and the page list. */
  shown: GapResults;
  /** Without them, results.json stays as it is. */
  results?: GapResults;
  assets?: string;
}

export const REPORT_FILES = { loadResults, writeReports };

export function reportPaths(root: string, out = path.join(root, STATE_FOLDER, 'gaps')): ReportPaths {
  return {
    results: path.join(out, 'results.json'),
    summary: path.join(out, 'summary.md'),
    page: path.join(out, 'index.html'),
  };
}

export function openReportFolder(root: string, out?: string): Promise<string> {
  return out ? openFolder(out) : openStateFolder(root, 'gaps');
}

/** For a shard, which must hold nothing but its own part, and for all of them joined. */
export async function replaceResults(
  root: string,
  out: string | undefined,
  results: GapResults,
): Promise<ReportPaths> {
  const paths = reportPaths(root, out);
  await openReportFolder(root, out);
  await whileLocked(paths.results, () => writeReports({ root, paths, shown: results, results }));
  return paths;
}

/** Undefined if the file is missing or damaged. */
function loadResults(paths: ReportPaths): Promise<GapResults | undefined> {
  return readText(paths.results)
    .then(decodeResults)
    .catch(() => undefined);
}

async function writeReports({ root, paths, shown, results, assets }: Reports): Promise<void> {
  const sorted = inOrder(shown);
  const summary = renderSummary(sorted, relativeTo(path.dirname(paths.summary), root) || '.');
  await Promise.all([
    writeAtomically(paths.summary, summary),
    renderPage(sorted, assets).then((page) => writeAtomically(paths.page, page)),
  ]);
  // Last, so that `isWrittenAlready` can rely on it for the other two.
  if (results) await writeAtomically(paths.results, jsonOf(results));
}

/** Whether the files hold exactly these results. It spares an unchanged run the decoding and the rendering. */
export async function isWrittenAlready(paths: ReportPaths, results: GapResults): Promise<boolean> {
  const [stored, summary, page] = await Promise.all(
    [paths.results, paths.summary, paths.page].map((file) => readTextIfPresent(file)),
  );
  const areWhole = summary?.endsWith(`${SUMMARY_END}\n`) && page?.endsWith(`${PAGE_END}\n`);
  // A later summary was rendered for the editor, and may mark gaps as stale that no longer are.
  const isLater = Number(statOf(paths.summary)?.mtimeMs) > Number(statOf(paths.results)?.mtimeMs);
  return Boolean(areWhole) && !isLater && stored === jsonOf(results);
}

function jsonOf(results: GapResults): string {
  return `${JSON.stringify(encodeResults(inOrder(results)))}\n`;
}

function inOrder(results: GapResults): GapResults {
  const files = Object.entries(results.files).toSorted(([a], [b]) => (a < b ? -1 : 1));
  const leftOut = results.leftOut.toSorted((a, b) => (a.file < b.file ? -1 : 1));
  return { ...results, files: Object.fromEntries(files), leftOut };
}
