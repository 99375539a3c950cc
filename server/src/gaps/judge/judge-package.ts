import path from 'node:path';
import { relativeTo } from '../../source';
import type { Mutant, Verdict } from '../model';
import type { FilePlan } from '../plan-file';
import { plural } from '../report/wording';
import {
  NO_MAIN_PROCESS_USE,
  SessionEnded,
  type RunnerContext,
  type Session,
  type TestRunner,
} from '../runners/runner';
import { builtStandIn } from './built-output';
import { indexCoverage } from './coverage';
import { HostedJudge, type Case } from './hosted-judge';
import { judgePlainly, type PlainCase } from './plain-judge';
import { Reach, type BlindSpot } from './reach';
import { survey, type Survey } from './survey';
import { isDetected, pending, type Ruling } from './verdicts';

export interface PackageJob {
  runner: TestRunner;
  context: RunnerContext;
  workers: number;
  /** The project's files that git does not ignore. */
  listed: ReadonlySet<string>;
  /** Called while the runner starts. `isTest` knows the files that the runner itself takes for tests. */
  plan(isTest: Promise<(file: string) => boolean>): Promise<FilePlan[]>;
  onBaselineProgress(done: number, total: number): void;
  onBaseline(reach: Reach): Promise<void>;
  onVerdict(mutant: Mutant, verdict: Verdict, how: 'hosted' | 'plain'): void;
  onNote(text: string): void;
}

/** Judges the mutants of the files that one runner tests. Returns how many plain runs of it may go at once. */
export async function judgePackage(job: PackageJob): Promise<number> {
  const { runner, context } = job;
  let session = runner.open(context);
  const reopen = (): Promise<Session> => (session = runner.open(context));
  let deferred: Deferred[];
  let plainWorkers: number;
  try {
    const isTest = session.then((opened) => recognizer(context.root, opened));
    isTest.catch(() => undefined);
    const plans = await job.plan(isTest);
    if (plans.length === 0) return job.workers;
    for (const part of runner.passedOver)
      job.onNote(
        `The tests run without "${part}" from the test script. If they need it, move its effect into the ${runner.name} config.`,
      );
    const served = Object.fromEntries(
      plans.map((plan) => [path.join(context.root, plan.file), plan.instrumented]),
    );
    const onProgress = (done: number, total: number): void => job.onBaselineProgress(done, total);
    const surveyed = await survey(runner, context, await session, {
      served,
      workers: job.workers,
      reopen,
      onProgress,
    });
    const mainProcess =
      surveyed.hosted.length > 0 ? await surveyed.session.mainProcessUse() : NO_MAIN_PROCESS_USE;
    const reach = new Reach(context.root, surveyed, mainProcess);
    await job.onBaseline(reach);
    const cold = surveyed.hosted
      .filter(({ warm, file }) => !warm && file.hosting === 'reusable')
      .map(({ file }) => relativeTo(context.root, file.path));
    if (cold.length > 0)
      job.onNote(
        `Slow: ${plural(cold.length, 'test file')} cannot run twice in one process, such as ${cold.toSorted()[0]}.`,
      );
    deferred = await judgeInHosts(job, plans, surveyed, reach);
    const selfContained =
      surveyed.unhosted.length === 0 &&
      mainProcess.loaded.length === 0 &&
      !surveyed.hosted.some(({ outside }) => outside);
    plainWorkers = selfContained ? job.workers : 1;
  } finally {
    await session.then(
      (opened) => opened.close(),
      () => undefined,
    );
  }

  for (const because of new Set(deferred.map((item) => item.because))) {
    const { length } = deferred.filter((item) => item.because === because);
    job.onNote(
      `A fresh run of the tests is needed for each of ${length} mutants, which is slow: ${because}.`,
    );
  }
  if (deferred.length > 0) {
    await judgePlainly(runner, context, deferred, {
      workers: plainWorkers,
      onRuling: ({ mutant, coveredBy }, ruling) => job.onVerdict(mutant, { ...ruling, coveredBy }, 'plain'),
    });
  }
  return plainWorkers;
}

type Deferred = PlainCase & Pick<Verdict, 'coveredBy'> & { because: string };

function recognizer(root: string, { testFiles, setupFiles }: Session): (file: string) => boolean {
  const known = new Set(
    [...testFiles.map((file) => file.path), ...setupFiles].map((file) => relativeTo(root, file)),
  );
  return (file) => known.has(file);
}

/** Returns the mutants that no host detected, but that a test out of the hosts' sight still might. */
async function judgeInHosts(
  job: PackageJob,
  plans: FilePlan[],
  surveyed: Survey,
  reach: Reach,
): Promise<Deferred[]> {
  const { root } = job.context;
  const coverage = indexCoverage(root, surveyed.hosted);
  const used = reach.used.map((file) => relativeTo(root, file));
  const sources = new Map(plans.map((plan) => [plan.file, plan.source]));
  const deferred: Deferred[] = [];

  const defer = ({ mutant, covering }: Case, { files, because }: BlindSpot): void => {
    const coveredBy = covering.flatMap(({ tests }) => tests);
    deferred.push({ mutant, source: sources.get(mutant.file) ?? '', stages: [files], coveredBy, because });
  };
  const ruled = new Set<Mutant>();
  const onRuling = (item: Case, ruling: Ruling): void => {
    const { mutant, covering } = item;
    ruled.add(mutant);
    const isFinal = isDetected(ruling) || (ruling.status === 'Pending' && covering.length > 0);
    const spot = isFinal ? undefined : reach.blindSpot(path.join(root, mutant.file), item.switch);
    if (spot) defer(item, spot);
    else job.onVerdict(mutant, { ...ruling, coveredBy: covering.flatMap(({ tests }) => tests) }, 'hosted');
  };

  const cases: Case[] = [];
  const builtFiles = new Set<string>();
  for (const { file, mutants } of plans) {
    const standIn = builtStandIn(root, file, used, job.listed);
    if (standIn) builtFiles.add(standIn);
    const built = used.includes(file) ? undefined : standIn;
    const unreached: Ruling = built
      ? pending(`The tests load the built ${built}, not this source file.`)
      : { status: 'NoCoverage' };
    for (const planned of mutants) {
      if ('ignored' in planned) continue;
      const item = { ...planned, covering: coverage.get(planned.switch) ?? [] };
      if (item.covering.length > 0) cases.push(item);
      else onRuling(item, unreached);
    }
  }
  for (const built of builtFiles) {
    job.onNote(
      `The tests load the built ${built}, where no mutant can reach them. Import the source instead, or alias it in the ${job.runner.name} config.`,
    );
  }
  const writable = [...reach.written];
  const judge = new HostedJudge({ root, lanes: surveyed.lanes, turns: surveyed.turns, writable, onRuling });
  await judge.judge(cases).catch((error: unknown) => {
    if (!(error instanceof SessionEnded) || job.context.signal.aborted) throw error;
    const because = `the main process of ${job.runner.name} died while a mutant ran`;
    for (const item of cases) if (!ruled.has(item.mutant)) defer(item, { because });
  });
  return deferred;
}
