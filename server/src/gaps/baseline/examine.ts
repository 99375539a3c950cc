// Finds out how a test file may be run from now on: in warm workers, only in new ones, or not at all.
import { FootprintLearner } from '../confine/footprint';
import type { Failure } from '../probe/core/protocol';
import { BASELINE_LIMIT_MS, type TestFile } from '../runners/runner';
import type { FileJob, SlotRun, WorkerSlot } from '../scheduling/worker-slot';
import type { FileBaseline } from './baseline';
import { Determinism } from './determinism';

export interface Examination {
  slot: WorkerSlot;
  job: FileJob;
  /** Its first runs may have failed because other test files ran beside them. */
  mayBeDisturbed: boolean;
}

const TRIES_IF_NONDETERMINISTIC = 5;

/** Where its first runs failed or differ, the file is run in new workers too. */
export async function examine(
  { slot, job, mayBeDisturbed }: Examination,
  firstRuns: SlotRun[],
): Promise<FileBaseline | { failure: Failure; failsAlways: boolean }> {
  const { file } = job;
  const isReusable = file.runsIn === 'reused worker';
  let warm = firstRuns;
  if (warm.some((run) => run.nondeterminism !== undefined)) {
    const passing = await passingRuns(slot, job, warm);
    if (passing) return { ...baselineOf(file, passing, isReusable), history: { passes: 2, isFlaky: true } };
  }
  if (mayBeDisturbed && !allPass(warm)) {
    slot.replaceWorker(file);
    const again = [await runOnce(slot, job), await runOnce(slot, job)];
    if (allPass(again)) warm = again;
  }
  if (allPass(warm) && areAlike(warm)) return baselineOf(file, warm, isReusable);

  const runCold = (): Promise<SlotRun> => slot.runInNewWorker(job);
  const cold = [await runCold(), await runCold()];
  if (!allPass(warm) && allPass(cold)) cold.push(await runCold());
  const failure = cold.find((run) => run.failure)?.failure;
  if (failure) return { failure, failsAlways: cold.every((run) => run.failure) };
  // If runs in new workers differ too, the tests vary by themselves, and reusing the worker is not to blame.
  const variesAnyway = allPass(warm) && !areAlike(cold) && isReusable;
  return baselineOf(file, variesAnyway ? [...warm, ...cold] : cold, variesAnyway);
}

/** Two passing runs of a file that has failed on a random number or the clock. Nothing if it hardly ever passes. */
async function passingRuns(
  slot: WorkerSlot,
  job: FileJob,
  firstRuns: SlotRun[],
): Promise<SlotRun[] | undefined> {
  const passing = firstRuns.filter((run) => !run.failure);
  for (let tries = 0; tries < TRIES_IF_NONDETERMINISTIC && passing.length < 2; tries++) {
    const run = await runOnce(slot, job);
    if (!run.failure) passing.push(run);
  }
  return passing.length < 2 ? undefined : passing;
}

export function runOnce(slot: WorkerSlot, job: FileJob): Promise<SlotRun> {
  return job.file.runsIn === 'reused worker' ? slot.runWarm(job) : slot.runInNewWorker(job);
}

/** With no footprint, so the run is recorded and never stopped. */
export function baselineJob(file: TestFile): FileJob {
  return { file, limitMs: BASELINE_LIMIT_MS };
}

function allPass(runs: SlotRun[]): boolean {
  return runs.every((run) => !run.failure);
}

function areAlike(runs: SlotRun[]): boolean {
  const shapes = runs.map(({ testsRun, recording }) => JSON.stringify([testsRun, recording?.hits]));
  return new Set(shapes).size === 1;
}

export function baselineOf(
  file: TestFile,
  runs: Pick<SlotRun, 'recording' | 'effects' | 'ms' | 'usesSharedResources'>[],
  canRunWarm: boolean,
): FileBaseline {
  const recordings = runs.flatMap((run) => run.recording ?? []);
  const usesSharedResources = runs.some((run) => run.usesSharedResources);
  return {
    file,
    recordings,
    determinism: new Determinism(recordings),
    effects: runs.flatMap((run) => run.effects),
    history: { passes: runs.length, isFlaky: false },
    learner: new FootprintLearner(runs.map((run) => run.effects)),
    ms: Math.min(...runs.map((run) => run.ms)),
    usesSharedResources,
    isExclusive: usesSharedResources,
    canRunWarm,
    setAside: [],
  };
}
