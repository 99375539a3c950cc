import { relativeTo } from '../../source';
import { FootprintLearner } from '../confine/footprint';
import type { GapEvent } from '../model';
import type { TimedEffect } from '../probe/guard/effects';
import type { Failure, Recording } from '../probe/protocol';
import type { TestFile } from '../runners/runner';
import type { TrackRecord } from './flakiness';
import type { Lane, LaneRun, Order } from './lane';
import { Steadiness } from './steadiness';
import { shareOut, type Turns } from './turns';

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
  lanes: Lane[];
  turns: Turns;
  serial: boolean;
  root: string;
  emit(event: GapEvent): void;
}

/** Nothing is known yet of how long the tests take. */
export const BASELINE_LIMIT_MS = 30 * 60_000;

const TRIES_IF_CHANCE = 5;

export async function measureBaseline(files: TestFile[], options: BaselineOptions): Promise<Measurement> {
  const { lanes, turns } = options;
  const runs = new Map<TestFile, LaneRun[]>();

  // A file that reaches a mutant runs twice in a row, which shows whether anything of a run outlives it,
  // and which of its tests depend on chance.
  const measureTwice = async (lane: Lane, file: TestFile): Promise<[LaneRun, ...LaneRun[]]> => {
    const first = await turns.take(options.serial ? 'outside' : 'shared', () => measure(lane, file));
    if (first.failure || !reachesMutant(first)) return [first];
    return [
      first,
      await turns.take(first.outside || options.serial ? 'outside' : 'shared', () => measure(lane, file)),
    ];
  };
  const progress = (): void =>
    options.emit({ kind: 'progress', phase: 'baseline', done: runs.size, total: files.length });
  progress();
  await shareOut(
    lanes,
    files.toSorted((a, b) => a.group.localeCompare(b.group)),
    async (lane, file) => {
      const measured = await measureTwice(lane, file);
      runs.set(file, measured);
      const [{ failure, testsRun: tests, ms }] = measured;
      if (!failure) options.emit({ kind: 'baseline', file: relativeTo(options.root, file.path), tests, ms });
      progress();
    },
  );

  const baselines: FileBaseline[] = [];
  let trouble: Measurement | undefined;
  await shareOut(lanes, [...runs], async (lane, [file, firstRuns]) => {
    if (trouble) return;
    // A failure may be due to another file: at a port, at a path, or on the CPU.
    const crowded = firstRuns.some((run) => run.outside || (run.failure && run.failure.kind !== 'error'));
    const found = await turns.take(crowded || options.serial ? 'alone' : 'shared', () =>
      examine(lane, file, firstRuns, crowded),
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
  lane: Lane,
  file: TestFile,
  firstRuns: LaneRun[],
  crowded: boolean,
): Promise<FileBaseline | { failure: Failure; always: boolean }> {
  const reusable = file.hosting === 'reusable';
  let warm = firstRuns;
  if (warm.some((run) => run.chanceUse !== undefined)) {
    const passing = await passingRuns(lane, file, warm);
    if (passing) return { ...baselineOf(file, passing, reusable), record: { passes: 2, isFlaky: true } };
  }
  if (crowded && !allPass(warm)) {
    lane.distrust(file);
    const again = [await measure(lane, file), await measure(lane, file)];
    if (allPass(again)) warm = again;
  }
  if (allPass(warm) && areAlike(warm)) return baselineOf(file, warm, reusable);

  const clean = [await lane.runClean(unmutated(file)), await lane.runClean(unmutated(file))];
  if (!allPass(warm) && allPass(clean)) clean.push(await lane.runClean(unmutated(file)));
  const failure = clean.find((run) => run.failure)?.failure;
  if (failure) return { failure, always: clean.every((run) => run.failure) };
  // Where even clean runs differ, it is chance and not the host that made the warm ones differ.
  const byChance = allPass(warm) && !areAlike(clean) && reusable;
  return baselineOf(file, byChance ? [...warm, ...clean] : clean, byChance);
}

/** Two runs in which a test that has failed on a random number or the clock passes. Nothing if it hardly ever does. */
async function passingRuns(lane: Lane, file: TestFile, firstRuns: LaneRun[]): Promise<LaneRun[] | undefined> {
  const passing = firstRuns.filter((run) => !run.failure);
  for (let tries = 0; tries < TRIES_IF_CHANCE && passing.length < 2; tries++) {
    const run = await measure(lane, file);
    if (!run.failure) passing.push(run);
  }
  return passing.length < 2 ? undefined : passing;
}

function measure(lane: Lane, file: TestFile): Promise<LaneRun> {
  return file.hosting === 'reusable' ? lane.run(unmutated(file)) : lane.runClean(unmutated(file));
}

function allPass(runs: LaneRun[]): boolean {
  return runs.every((run) => !run.failure);
}

export function unmutated(file: TestFile): Order {
  return { file, job: { file: file.path }, limitMs: BASELINE_LIMIT_MS };
}

function reachesMutant({ recording }: LaneRun): boolean {
  return Object.keys(recording?.hits ?? {}).length > 0;
}

function areAlike(runs: LaneRun[]): boolean {
  const shapes = runs.map(({ testsRun, recording }) => JSON.stringify([testsRun, recording?.hits]));
  return new Set(shapes).size === 1;
}

function baselineOf(file: TestFile, runs: LaneRun[], warm: boolean): FileBaseline {
  const recordings = runs.flatMap((run) => run.recording ?? []);
  return {
    file,
    recordings,
    steadiness: new Steadiness(recordings),
    effects: runs.flatMap((run) => run.effects),
    record: { passes: runs.length, isFlaky: false },
    learner: new FootprintLearner(runs.map((run) => run.effects)),
    ms: Math.min(...runs.map((run) => run.ms)),
    outside: runs.some((run) => run.outside),
    opaque: runs.some((run) => run.outside),
    warm,
  };
}
