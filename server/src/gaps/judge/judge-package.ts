import path from 'node:path';
import { relativeTo } from '../../files';
import { plural } from '../../text';
import type { GapEvent } from '../model';
import type { FilePlan } from '../plan/plan-file';
import type { ServedFiles } from '../probe/core/protocol';
import type { RunnerSession } from '../runners/runner';
import { judgeDeferred } from './deferred';
import { judgeInHosts, type JudgingJob } from './judge-in-workers';
import type { OpenSuite, Surveyed } from '../baseline/open-suite';
import { Reach } from '../coverage/reach';

interface PackageJob extends JudgingJob {
  suite: OpenSuite;
  /** On disk, since the suite's last run. */
  changed: string[];
  workers: number;
  /** Called while the runner starts. `testFiles` are those that the runner itself takes for tests. */
  plan(testFiles: Promise<string[]>): Promise<FilePlan[]>;
  emit: (event: GapEvent) => void;
  onBaseline(reach: Reach, surveyed: Surveyed): Promise<void>;
}

/** Judges the mutants of the files that one runner tests. Returns how many plain runs of it may go at once. */
export async function judgePackage(job: PackageJob): Promise<number> {
  const { context, suite } = job;
  const testFiles = suite.session.then((session) => testFilesOf(context.root, session));
  testFiles.catch(() => undefined);
  const plans = await job.plan(testFiles);
  if (plans.length === 0) return job.workers;
  const served = servedFor(context.root, plans);
  const surveyed = await suite.measure({ ...job, served });
  const { survey, mainProcess } = surveyed;
  const reach = new Reach(context.root, survey, mainProcess, Object.keys(served));
  await job.onBaseline(reach, surveyed);
  const cold = survey.hosted
    .filter(({ warm, file }) => !warm && file.runsIn === 'reused worker')
    .map(({ file }) => relativeTo(context.root, file.path));
  if (cold.length > 0)
    job.onNote(
      `Slow: ${plural(cold.length, 'test file')} cannot run twice in one process, such as ${cold.toSorted()[0]}.`,
    );
  const deferred = await judgeInHosts(job, plans, survey, reach);
  for (const { file } of survey.hosted.filter(({ record }) => record.isFlaky))
    job.onNote(
      `A test in ${relativeTo(context.root, file.path)} fails by chance, with no mutant. Those failures have killed nothing.`,
    );
  const selfContained =
    survey.unhosted.length === 0 &&
    mainProcess.loaded.length === 0 &&
    !survey.hosted.some(({ outside }) => outside);
  // A file that shares state with others proves nothing alone.
  const guessesKillers = !survey.session.testFiles.some(({ members = [] }) => members.length > 1);
  const plainWorkers = selfContained ? job.workers : 1;
  if (deferred.length > 0 && !job.overtaken.aborted)
    await judgeDeferred(job, deferred, { workers: plainWorkers, guessesKillers });
  return plainWorkers;
}

export function servedFor(root: string, plans: FilePlan[]): ServedFiles {
  return Object.fromEntries(plans.map((plan) => [path.join(root, plan.file), plan.instrumented]));
}

export function testFilesOf(root: string, { testFiles, setupFiles }: RunnerSession): string[] {
  return [...testFiles.flatMap((file) => file.members ?? file.path), ...setupFiles].map((file) =>
    relativeTo(root, file),
  );
}
