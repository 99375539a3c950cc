import { stat } from 'node:fs/promises';
import path from 'node:path';
import { version } from '../../../../package.json';
import { inputChecker, loadResults, reportPaths } from '../../gaps';
import { listOf, cachedSignal, type GapReport, type JudgedFile, type SignalReading } from '../../health';
import { digest, quote, readTextIfPresent } from '../../text';
import { digestOf, gapDigestSchema, type GapDigest } from './gap-digest';

/** `sources` are the files that a run on everything would judge. */
export async function readGapReport(
  root: string,
  sources: string[],
  dryRun: boolean,
): Promise<SignalReading<GapReport>> {
  const stats = await stat(reportPaths(root).results).catch(() => undefined);
  if (!stats) return { state: 'missing' };
  const basis = `${version} ${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  const stored = await cachedSignal(
    { root, name: 'gaps', schema: gapDigestSchema, basis, dryRun },
    async () => {
      const results = await loadResults(root);
      return results && digestOf(results);
    },
  );
  if (!stored) return { state: 'damaged' };

  const present = await withStaleness(root, stored);
  const gaps = present
    .flatMap(({ gaps: own, staleBy }) => own.map((gap) => ({ ...gap, isStale: staleBy !== undefined })))
    .toSorted((a, b) => Number(a.isStale) - Number(b.isStale) || b.worth - a.worth);
  const unowned = present.flatMap(({ path: file, functions }) =>
    functions.flatMap(({ name, line, isUnowned }) =>
      isUnowned ? { path: file, line, column: 1, text: `${quote(name)} has no owner.` } : [],
    ),
  );
  const [known, judged] = [new Set(stored.sourceFiles), new Set(stored.files.map((file) => file.path))];
  const without = sources.filter((file) => !judged.has(file));
  const value: GapReport = {
    files: present.map(toJudged),
    gaps: listOf(
      gaps.map(({ place, isStale }) => (isStale ? { ...place, text: `Stale, ${place.text}` } : place)),
      gaps.map(({ id }) => id),
    ),
    unowned: listOf(unowned),
    added: without.filter((file) => !known.has(file)),
    unjudged: without.filter((file) => known.has(file)),
    digest: digest(
      JSON.stringify([stored.testFiles, stored.inputs, stored.files.map(({ source }) => source)]),
    ),
  };
  const isStale = value.added.length > 0 || present.some(({ staleBy }) => staleBy !== undefined);
  return { state: isStale ? 'stale' : 'fresh', value };
}

type Present = GapDigest['files'][number] & { staleBy?: string };

/** Leaves out the files that are gone. */
async function withStaleness(root: string, { files, inputs, testFiles }: GapDigest): Promise<Present[]> {
  const changedInput = inputChecker(root);
  const present: Present[] = [];
  for (const file of files) {
    const text = await readTextIfPresent(path.join(root, file.path));
    if (text === undefined) continue;
    const results = { files: { [file.path]: { inputs: inputs[file.inputs] ?? {} } }, testFiles };
    present.push({
      ...file,
      staleBy: digest(text) === file.source ? await changedInput(results, file.path) : file.path,
    });
  }
  return present;
}

function toJudged({ path: file, source, staleBy, gaps, functions }: Present): JudgedFile {
  return {
    path: file,
    source,
    staleBy,
    functions,
    worth: gaps.reduce((sum, { worth }) => sum + worth, 0),
    places: gaps.map(({ place }) => place),
  };
}
