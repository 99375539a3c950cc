// Runs test files in test workers with no mutant on, and finds out how each may be run from then on.
import { relativeTo } from '../../files';
import { FootprintLearner } from '../confine/footprint';
import type { GapEvent } from '../model';
import type { Failure } from '../probe/core/protocol';
import type { TestFile } from '../runners/runner';
import { shareOut, type Turn } from '../scheduling/turns';
import type { FileJob, SlotRun, WorkerSlot } from '../scheduling/worker-slot';
import { BASELINE_LIMIT_MS, type Baseline, type FileBaseline } from './baseline';
import { Determinism } from './determinism';

interface FailingFile {
  file: TestFile;
  failure: Failure;
}

type Measurement =
  | { kind: 'passing'; files: FileBaseline[] }
  /** These fail in a test worker. Only a fresh run can say whether the fault is the tests' or ours. */
  | { kind: 'failing'; first: FailingFile; files: FailingFile[] }
  | { kind: 'flaky'; failure: Failure };

const TRIES_IF_NONDETERMINISTIC = 5;

export async function measureFiles(
  root: string,
  files: TestFile[],
  { slots, turns, session: { serial } }: Pick<Baseline, 'slots' | 'turns' | 'session'>,
  emit: (event: GapEvent) => void,
): Promise<Measurement> {
  const runs = new Map<TestFile, SlotRun[]>();
  const turnFor = (isExclusive = false): Turn => (isExclusive || serial ? 'exclusive' : 'parallel');
  const progress = (): void =>
    emit({ kind: 'progress', phase: 'baseline', done: runs.size, total: files.length });
  progress();
  const byGroup = files.toSorted((a, b) => a.group.localeCompare(b.group));
  await shareOut(slots, byGroup, async (slot, file) => {
    const first = await turns.take(turnFor(), () => runOnce(slot, file));
    // A second run shows whether state outlives a run, and which tests are not deterministic.
    const more =
      !first.failure && reachesMutant(first)
        ? [await turns.take(turnFor(first.usesSharedResources), () => runOnce(slot, file))]
        : [];
    runs.set(file, [first, ...more]);
    if (!first.failure)
      emit({ kind: 'baseline', file: relativeTo(root, file.path), tests: first.testsRun, ms: first.ms });
    progress();
  });

  const baselines: FileBaseline[] = [];
  let trouble: Measurement | undefined;
  await shareOut(slots, [...runs], async (slot, [file, firstRuns]) => {
    if (trouble) return;
    // Another test file may have caused a failure, by taking a port, a path or the CPU.
    const mayBeDisturbed = firstRuns.some(
      ({ usesSharedResources, failure }) => usesSharedResources || (failure && failure.kind !== 'error'),
    );
    const found = await turns.take(mayBeDisturbed || serial ? 'alone' : 'parallel', () =>
      examine(slot, file, firstRuns, mayBeDisturbed),
    );
    // A project that runs its files one at a time shares something between them, even if we saw nothing.
    if ('recordings' in found) baselines.push({ ...found, isExclusive: found.isExclusive || serial });
    else if (!found.failsAlways) trouble = { kind: 'flaky', failure: { file: file.path, ...found.failure } };
    else
      trouble ??= {
        kind: 'failing',
        first: { file, failure: found.failure },
        files: files.flatMap((other) => {
          const failure = other === file ? found.failure : runs.get(other)?.[0]?.failure;
          return failure ? { file: other, failure } : [];
        }),
      };
  });
  return trouble ?? { kind: 'passing', files: baselines };
}

/** Decides whether a file can run in warm workers. Where its first runs failed or differ, it is run in new workers too. */
async function examine(
  slot: WorkerSlot,
  file: TestFile,
  firstRuns: SlotRun[],
  mayBeDisturbed: boolean,
): Promise<FileBaseline | { failure: Failure; failsAlways: boolean }> {
  const isReusable = file.runsIn === 'reused worker';
  let warm = firstRuns;
  if (warm.some((run) => run.nondeterminism !== undefined)) {
    const passing = await passingRuns(slot, file, warm);
    if (passing) return { ...baselineOf(file, passing, isReusable), history: { passes: 2, isFlaky: true } };
  }
  if (mayBeDisturbed && !allPass(warm)) {
    slot.replaceWorker(file);
    const again = [await runOnce(slot, file), await runOnce(slot, file)];
    if (allPass(again)) warm = again;
  }
  if (allPass(warm) && areAlike(warm)) return baselineOf(file, warm, isReusable);

  const runCold = (): Promise<SlotRun> => slot.runInNewWorker(baselineJob(file));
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
  file: TestFile,
  firstRuns: SlotRun[],
): Promise<SlotRun[] | undefined> {
  const passing = firstRuns.filter((run) => !run.failure);
  for (let tries = 0; tries < TRIES_IF_NONDETERMINISTIC && passing.length < 2; tries++) {
    const run = await runOnce(slot, file);
    if (!run.failure) passing.push(run);
  }
  return passing.length < 2 ? undefined : passing;
}

function runOnce(slot: WorkerSlot, file: TestFile): Promise<SlotRun> {
  const job = baselineJob(file);
  return file.runsIn === 'reused worker' ? slot.runWarm(job) : slot.runInNewWorker(job);
}

/** With no footprint, so the run is recorded and never stopped. */
export function baselineJob(file: TestFile): FileJob {
  return { file, limitMs: BASELINE_LIMIT_MS };
}

function allPass(runs: SlotRun[]): boolean {
  return runs.every((run) => !run.failure);
}

function reachesMutant({ recording }: SlotRun): boolean {
  return Object.keys(recording?.hits ?? {}).length > 0;
}

function areAlike(runs: SlotRun[]): boolean {
  const shapes = runs.map(({ testsRun, recording }) => JSON.stringify([testsRun, recording?.hits]));
  return new Set(shapes).size === 1;
}

function baselineOf(file: TestFile, runs: SlotRun[], canRunWarm: boolean): FileBaseline {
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
  };
}
