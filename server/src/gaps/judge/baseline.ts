import type { Failure, FileRun, Recording } from '../probe/protocol';
import type { TestFile } from '../runners/runner';
import type { Lane, Order } from './lane';
import { shareOut, type Turns } from './turns';

/** What the unmutated runs of one test file showed. */
export interface FileBaseline {
  file: TestFile;
  /** One for each run that is relied on. They differ only where the tests depend on chance. */
  recordings: Recording[];
  ms: number;
  outside: boolean;
  /** A second run in one host gave what the first did, so the file may stay in warm hosts. */
  warm: boolean;
}

export type BaselineOutcome =
  | { kind: 'passing'; files: FileBaseline[] }
  /** These fail in a host. Only the plain command can say whether the fault is theirs or ours. */
  | { kind: 'failing'; files: TestFile[] }
  | { kind: 'flaky'; file: TestFile; failure: Failure };

export interface BaselineOptions {
  lanes: Lane[];
  turns: Turns;
  serial: boolean;
  onProgress(done: number, total: number): void;
}

/** Nothing is known yet of how long the tests take. */
export const BASELINE_LIMIT_MS = 30 * 60_000;

export async function measureBaseline(files: TestFile[], options: BaselineOptions): Promise<BaselineOutcome> {
  const { lanes, turns } = options;
  const runs = new Map<TestFile, FileRun[]>();
  const measure = (lane: Lane, file: TestFile): Promise<FileRun> =>
    file.hosting === 'reusable' ? lane.run(orderFor(file)) : lane.runClean(orderFor(file));

  // A file that reaches a mutant runs twice in a row, which shows whether anything of a run outlives it.
  const measureTwice = async (lane: Lane, file: TestFile): Promise<FileRun[]> => {
    const first = await turns.take(options.serial ? 'outside' : 'shared', () => measure(lane, file));
    if (first.failure || !reachesMutant(first)) return [first];
    return [first, await turns.take(first.outside ? 'outside' : 'shared', () => measure(lane, file))];
  };
  options.onProgress(0, files.length);
  await shareOut(
    lanes,
    files.toSorted((a, b) => a.group.localeCompare(b.group)),
    async (lane, file) => {
      runs.set(file, await measureTwice(lane, file));
      options.onProgress(runs.size, files.length);
    },
  );

  // From here on, one run at a time.
  const [lane] = lanes;
  const baselines: FileBaseline[] = [];
  for (const [file, inParallel] of runs) {
    let warm = inParallel;
    if (lane && warm.some((run) => run.failure) && warm.some((run) => run.outside)) {
      // It may have met another file at a port or a path.
      lane.distrust(file);
      const again = await measureTwice(lane, file);
      if (again.length > 1 && again.every((run) => !run.failure)) warm = again;
    }
    if (!lane || (warm.every((run) => !run.failure) && areAlike(warm))) {
      baselines.push(baselineOf(file, warm, file.hosting === 'reusable'));
      continue;
    }
    const failedWarm = warm.some((run) => run.failure);
    const clean = [await lane.runClean(orderFor(file)), await lane.runClean(orderFor(file))];
    if (clean.every((run) => run.failure)) {
      const unproven = [...runs].filter(([other, [first]]) => other === file || first?.failure);
      return { kind: 'failing', files: unproven.map(([other]) => other) };
    }
    if (failedWarm) clean.push(await lane.runClean(orderFor(file)));
    const failure = clean.find((run) => run.failure)?.failure;
    if (failure) return { kind: 'flaky', file, failure };
    // Where even clean runs differ, it is chance and not the host that made the warm ones differ.
    const byChance = !failedWarm && !areAlike(clean) && file.hosting === 'reusable';
    baselines.push(baselineOf(file, byChance ? [...warm, ...clean] : clean, byChance));
  }
  return { kind: 'passing', files: baselines };
}

function orderFor(file: TestFile): Order {
  return { file, job: { file: file.path }, limitMs: BASELINE_LIMIT_MS };
}

function reachesMutant({ recording }: FileRun): boolean {
  return Object.keys(recording?.hits ?? {}).length > 0;
}

function areAlike(runs: FileRun[]): boolean {
  const shapes = runs.map(({ testsRun, recording }) => JSON.stringify([testsRun, recording?.hits]));
  return new Set(shapes).size === 1;
}

function baselineOf(file: TestFile, runs: FileRun[], warm: boolean): FileBaseline {
  return {
    file,
    recordings: runs.flatMap((run) => run.recording ?? []),
    ms: Math.min(...runs.map((run) => run.ms)),
    outside: runs.some((run) => run.outside),
    warm,
  };
}
