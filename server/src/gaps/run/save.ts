// Hands the results of a run to the store, which merges them and writes the reports.
import path from 'node:path';
import { findUp, isSourceFile, isTestFile } from '../../files';
import { changedSince } from '../../git';
import { importsOfTests } from '../cache/inputs';
import type { FileResult, GapResults, GapRun, LeftOutFile } from '../model';
import { keysOfPlan } from '../plan/plan-file';
import { workDigest } from '../report/shards';
import { replaceResults } from '../report/store';
import { LEFT_OUT, NOTES } from './messages';
import { isOnEverything, type Run } from './prepare';

export async function save(run: Run): Promise<GapRun> {
  const { root, request, collector, tree, unfinished } = run;
  collector.leaveOut(
    [...unfinished].flatMap(({ files }) => files),
    LEFT_OUT.unfinished,
  );
  const setAside = collector.testsSetAside;
  if (setAside.length > 0) collector.note(NOTES.setAside(setAside));
  const results: GapResults = {
    setAside,
    tests: run.tests,
    files: collector.files,
    leftOut: await leftOutBy(run),
    testFiles: importsOfTests(await run.testTexts),
    // If they could not be read, the stage that needed them has failed already.
    ownerships: await run.owners.then(
      ({ ownerships }) => ownerships,
      () => [],
    ),
    sourceFiles: [...tree.listed].filter(isSourceFile),
  };
  const stopped = run.stop.aborted;
  const ended = {
    results,
    stopped,
    cached: collector.cached,
    notes: collector.notes,
    verification: collector.verification,
  };
  // The next run takes the verdicts of a superseded one from the cache.
  if ((stopped && collector.judged === 0) || run.services.superseded?.aborted) return ended;
  const complete = unfinished.size === 0 && !stopped;
  if (request.shard) {
    const shard = { ...request.shard, work: workDigest(collector.workOfAllShards, request), complete };
    return { ...ended, reports: await replaceResults(root, request.out, { ...results, shard }) };
  }
  if (complete && isOnEverything(request) && results.leftOut.length === 0) {
    const outdated = run.accepted.outdated(new Set(collector.workOfAllShards.flatMap(keysOfPlan)));
    if (outdated.length > 0) collector.note(NOTES.outdatedAccepted(outdated));
  }
  const saved = await run.services.save({
    fresh: results,
    isOnEverything: complete && isOnEverything(request),
    isSource: (file) => run.sources.has(file),
    strict: request.strict ?? false,
    exists: ({ file, id }) => collector.planOf(file)?.ids.has(id) ?? true,
    inputsOf: (file) => presentInputs(run, file),
  });
  return { ...ended, ...saved };
}

function presentInputs({ root, collector }: Run, file: string): FileResult['inputs'] | undefined {
  return [...collector.presentInputs]
    .filter(([folder]) => path.join(root, file).startsWith(folder + path.sep))
    .map(([, inputsOf]) => inputsOf(file))
    .find(Boolean);
}

/** Of the files without results, those that the request was about. */
async function leftOutBy({ root, request: { mutantId, since }, collector }: Run): Promise<LeftOutFile[]> {
  const files = collector.leftOut;
  if (mutantId !== undefined || files.length === 0) return [];
  if (since === undefined) return files;
  // No baseline shows which tests run them, so a change to any test of their package counts.
  const changed = new Set((await changedSince(root, since)).map(({ file }) => file));
  const packageOf = (file: string): string | undefined => findUp(path.join(root, file, '..'), 'package.json');
  const withChangedTests = new Set([...changed].filter(isTestFile).map(packageOf));
  return files.filter(({ file }) => changed.has(file) || withChangedTests.has(packageOf(file)));
}
