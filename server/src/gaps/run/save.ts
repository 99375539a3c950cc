// Merges the results of a run into the stored ones, and writes the reports.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isSourceFile } from '../../files';
import { importsOfTests, inputChecker } from '../cache/inputs';
import type { FileResult, GapResults, GapRun, LeftOutFile } from '../model';
import { touchedSince } from '../report/left-out';
import { workDigest } from '../report/shards';
import { replaceResults, saveResults } from '../report/store';
import { LEFT_OUT } from './messages';
import type { PackageTarget, Run } from './prepare';

/** `unfinished` are the packages that a stop or an error kept the run from finishing. */
export async function save(run: Run, unfinished: PackageTarget[]): Promise<GapRun> {
  const { root, request, log, tree } = run;
  log.leaveOut(
    unfinished.flatMap(({ files }) => files),
    LEFT_OUT.unfinished,
  );
  const results: GapResults = {
    files: log.files,
    leftOut: await leftOutBy(run),
    testFiles: importsOfTests(await run.testTexts),
    ownerships: (await run.owners).ownerships,
    sourceFiles: [...tree.listed].filter(isSourceFile),
  };
  const stopped = run.stop.aborted;
  const ended = { results, stopped, cached: log.cached, notes: log.notes, verification: log.verification };
  // The next run takes the verdicts of an overtaken one from the cache.
  if ((stopped && log.judged === 0) || run.services.overtaken?.aborted) return ended;
  if (request.shard) {
    const complete = unfinished.length === 0 && !stopped;
    const shard = { ...request.shard, work: workDigest(log.workOfAllShards, request), complete };
    return { ...ended, reports: await replaceResults(root, request.out, { ...results, shard }) };
  }
  const changedInput = inputChecker(root);
  const saved = await saveResults(root, request.out, {
    fresh: results,
    unjudged: log.unjudged,
    isSource: (file) => run.sources.has(file),
    isRecalled: !log.hasTested,
    strict: request.strict ?? false,
    exists: ({ file, id }) => log.planOf(file)?.ids.has(id) ?? true,
    // A baseline shows exactly which tests use a file now. Without one, a new import in any test may matter.
    stillHolds: async (file, earlier, all) => {
      const inputs = earlier.source === '' ? undefined : presentInputs(run, file);
      return inputs
        ? isDeepStrictEqual(inputs, earlier.inputs)
        : (await changedInput(all, file)) === undefined;
    },
  });
  return { ...ended, ...saved };
}

function presentInputs({ root, log }: Run, file: string): FileResult['inputs'] | undefined {
  return [...log.presentInputs]
    .filter(([folder]) => path.join(root, file).startsWith(folder + path.sep))
    .map(([, inputsOf]) => inputsOf(file))
    .find(Boolean);
}

/** Of the files without results, those that the request was about. */
async function leftOutBy({ root, request: { mutantId, since }, log }: Run): Promise<LeftOutFile[]> {
  const files = log.leftOut;
  if (mutantId !== undefined || files.length === 0) return [];
  return since === undefined ? files : touchedSince(root, since, files);
}
