import { relativeTo } from '../../files';
import { FootprintLearner } from '../confine/footprint';
import type { GapEvent } from '../model';
import type { TimedEffect } from '../probe/core/effects';
import type { Failure, Recording } from '../probe/core/protocol';
import type { TestFile } from '../runners/runner';
import type { TrackRecord } from '../judge/flakiness';
import type { WorkerSlot, SlotRun, Order } from '../scheduling/worker-slot';
import { Steadiness } from './determinism';
import { shareOut, type Turns } from '../scheduling/turns';

/** What the unmutated runs of one test file showed. */
export interface FileBaseline {
  file: TestFile;
  /** One for each run that is relied on. They differ only where the tests depend on chance. */
  recordings: Recording[];
  steadiness: Steadiness;
  /** What those runs did to the outside, and what a mutant may therefore do. */
  effects: TimedEffect[];
  learner: FootprintLearner;
  record: TrackRecord;
  ms: number;
  outside: boolean;
  /** It starts a process or the like, which can read files unseen. */
  opaque: boolean;
  /** The positions of the tests that differ from the baseline before. */
  changedTests?: Set<string>;
  /** A second run in one host gave what the first did, so the file may stay in warm hosts. */
  warm: boolean;
}

export type Measurement =
  | { kind: 'passing'; files: FileBaseline[] }
  /** These fail in a host. Only the plain command can say whether the fault is theirs or ours. */
  | { kind: 'failing'; files: { file: TestFile; failure: Failure }[] }
  | { kind: 'flaky'; failure: Failure };

interface BaselineOptions {
  slots: WorkerSlot[];
  turns: Turns;
  serial: boolean;
  root: string;
  emit(event: GapEvent): void;
}

/** Nothing is known yet of how long the tests take. */
export const BASELINE_LIMIT_MS = 30 * 60_000;

const TRIES_IF_CHANCE = 5;

export async function measureBaseline(files: TestFile[], options: BaselineOptions): Promise<Measurement> {
  const { slots, turns } = options;
  const runs = new Map<TestFile, SlotRun[]>();

  // A file that reaches a mutant runs twice in a row, which shows whether anything of a run outlives it,
  // and which of its tests depend on chance.
  const measureTwice = async (slot: WorkerSlot, file: TestFile): Promise<[SlotRun, ...SlotRun[]]> => {
    const first = await turns.take(options.serial ? 'outside' : 'shared', () => measure(slot, file));
    if (first.failure || !reachesMutant(first)) return [first];
    return [
      first,
      await turns.take(first.usesSharedResources || options.serial ? 'outside' : 'shared', () =>
        measure(slot, file),
      ),
    ];
  };
  const progress = (): void =>
    options.emit({ kind: 'progress', phase: 'baseline', done: runs.size, total: files.length });
  progress();
  await shareOut(
    slots,
    files.toSorted((a, b) => a.group.localeCompare(b.group)),
    async (slot, file) => {
      const measured = await measureTwice(slot, file);
      runs.set(file, measured);
      const [{ failure, testsRun: tests, ms }] = measured;
      if (!failure) options.emit({ kind: 'baseline', file: relativeTo(options.root, file.path), tests, ms });
      progress();
    },
  );

  const baselines: FileBaseline[] = [];
  let trouble: Measurement | undefined;
  await shareOut(slots, [...runs], async (slot, [file, firstRuns]) => {
    if (trouble) return;
    // A failure may be due to another file: at a port, at a path, or on the CPU.
    const crowded = firstRuns.some(
      (run) => run.usesSharedResources || (run.failure && run.failure.kind !== 'error'),
    );
    const found = await turns.take(crowded || options.serial ? 'alone' : 'shared', () =>
      examine(slot, file, firstRuns, crowded),
    );
    // A project that runs its files one at a time shares something between them, seen or not.
    if ('recordings' in found) baselines.push({ ...found, outside: found.outside || options.serial });
    else if (!found.always) trouble = { kind: 'flaky', failure: { file: file.path, ...found.failure } };
    else
      trouble ??= {
        kind: 'failing',
        files: files.flatMap((other) => {
          const failure = other === file ? found.failure : runs.get(other)?.[0]?.failure;
          return failure ? { file: other, failure } : [];
        }),
      };
  });
  return trouble ?? { kind: 'passing', files: baselines };
}

/** Decides from a file's first runs, and from clean ones where those failed or differ, how it can be hosted. */
async function examine(
  slot: WorkerSlot,
  file: TestFile,
  firstRuns: SlotRun[],
  crowded: boolean,
): Promise<FileBaseline | { failure: Failure; always: boolean }> {
  const reusable = file.runsIn === 'reused worker';
  let warm = firstRuns;
  if (warm.some((run) => run.nondeterminism !== undefined)) {
    const passing = await passingRuns(slot, file, warm);
    if (passing) return { ...baselineOf(file, passing, reusable), record: { passes: 2, isFlaky: true } };
  }
  if (crowded && !allPass(warm)) {
    slot.distrust(file);
    const again = [await measure(slot, file), await measure(slot, file)];
    if (allPass(again)) warm = again;
  }
  if (allPass(warm) && areAlike(warm)) return baselineOf(file, warm, reusable);

  const clean = [await slot.runClean(unmutated(file)), await slot.runClean(unmutated(file))];
  if (!allPass(warm) && allPass(clean)) clean.push(await slot.runClean(unmutated(file)));
  const failure = clean.find((run) => run.failure)?.failure;
  if (failure) return { failure, always: clean.every((run) => run.failure) };
  // Where even clean runs differ, it is chance and not the host that made the warm ones differ.
  const byChance = allPass(warm) && !areAlike(clean) && reusable;
  return baselineOf(file, byChance ? [...warm, ...clean] : clean, byChance);
}

/** Two runs in which a test that has failed on a random number or the clock passes. Nothing if it hardly ever does. */
async function passingRuns(
  slot: WorkerSlot,
  file: TestFile,
  firstRuns: SlotRun[],
): Promise<SlotRun[] | undefined> {
  const passing = firstRuns.filter((run) => !run.failure);
  for (let tries = 0; tries < TRIES_IF_CHANCE && passing.length < 2; tries++) {
    const run = await measure(slot, file);
    if (!run.failure) passing.push(run);
  }
  return passing.length < 2 ? undefined : passing;
}

function measure(slot: WorkerSlot, file: TestFile): Promise<SlotRun> {
  return file.runsIn === 'reused worker' ? slot.run(unmutated(file)) : slot.runClean(unmutated(file));
}

function allPass(runs: SlotRun[]): boolean {
  return runs.every((run) => !run.failure);
}

export function unmutated(file: TestFile): Order {
  return { file, job: { file: file.path }, limitMs: BASELINE_LIMIT_MS };
}

function reachesMutant({ recording }: SlotRun): boolean {
  return Object.keys(recording?.hits ?? {}).length > 0;
}

function areAlike(runs: SlotRun[]): boolean {
  const shapes = runs.map(({ testsRun, recording }) => JSON.stringify([testsRun, recording?.hits]));
  return new Set(shapes).size === 1;
}

function baselineOf(file: TestFile, runs: SlotRun[], warm: boolean): FileBaseline {
  const recordings = runs.flatMap((run) => run.recording ?? []);
  return {
    file,
    recordings,
    steadiness: new Steadiness(recordings),
    effects: runs.flatMap((run) => run.effects),
    record: { passes: runs.length, isFlaky: false },
    learner: new FootprintLearner(runs.map((run) => run.effects)),
    ms: Math.min(...runs.map((run) => run.ms)),
    outside: runs.some((run) => run.usesSharedResources),
    opaque: runs.some((run) => run.usesSharedResources),
    warm,
  };
}
