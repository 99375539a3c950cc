// What the tests of a package do with no mutant on. Paths are absolute.
import type { FreshRunCause } from '../causes';
import type { FootprintLearner } from '../confine/footprint';
import type { TimedEffect } from '../probe/core/effects';
import type { Failure, Recording } from '../probe/core/protocol';
import type { FreshRun, MainProcessUse, RunnerSession, TestFile } from '../runners/runner';
import type { Turns } from '../scheduling/turns';
import type { UseLog } from '../scheduling/use-log';
import type { WorkerSlot } from '../scheduling/worker-slot';
import type { Determinism } from './determinism';

export interface Baseline {
  session: RunnerSession;
  /** The test workers that measured the baseline stay warm for the mutants. */
  slots: WorkerSlot[];
  turns: Turns;
  /** The test files that pass in a test worker, but for the tests that are set aside. */
  files: FileBaseline[];
  /** Those that fail outside their tests, as at an import. */
  broken: BrokenFile[];
  freshOnly: FreshOnlyTests[];
  mainProcess: MainProcessUse;
  use: UseLog;
}

export interface FileBaseline {
  file: TestFile;
  /** One for each run that is relied on. They differ only where the tests are not deterministic. */
  recordings: Recording[];
  determinism: Determinism;
  /** What those runs did outside their process. `learner` derives from it what a mutant may do. */
  effects: TimedEffect[];
  learner: FootprintLearner;
  history: PassHistory;
  ms: number;
  /** The tests use a port, a path or a process, which may read any file without us seeing it. */
  usesSharedResources: boolean;
  /** No two such files may run at once: they use shared resources, or the project runs its files one at a time. */
  isExclusive: boolean;
  /** A second run in one worker gave what the first did, so the file may run in warm workers. */
  canRunWarm: boolean;
  /** The positions of the tests that differ from the previous baseline. */
  changedTests?: Set<string>;
  /** The tests that fail with no mutant. They are not in the recordings. */
  setAside: FailingTest[];
  /** Set if the file has not run, and the cache says what it reaches. Mutants cannot be judged by it. */
  remembered?: { shape: string; projectFiles: string[] };
}

export interface FailingTest {
  /** It always names its file. */
  failure: Failure;
  isFlaky: boolean;
  switches: number[];
}

export interface BrokenFile extends Omit<FailingTest, 'switches'> {
  file: TestFile;
}

/** Which test files a baseline must have run. */
export interface TestRequest {
  /** By `unitName`. */
  names: ReadonlySet<string>;
  /** The switches of the mutants that have no verdict yet. A file that reaches one runs twice. */
  open: ReadonlySet<number>;
}

/** What is known of how often a test file fails by itself. A pass with a mutant on counts too. */
export interface PassHistory {
  passes: number;
  isFlaky: boolean;
}

/** Test files that cannot run in a test worker, and their run with the test command. */
export interface FreshOnlyTests {
  cause: FreshRunCause;
  /** Absent for the whole suite. */
  files?: string[];
  run: FreshRun;
}

/** Some runners run several test files as one. */
export function pathsOf({ path, members }: TestFile): string[] {
  return members ?? [path];
}

/** Stays the same when the runner starts again. */
export function unitName({ group, path }: TestFile): string {
  return `${group} ${path}`;
}

export function reachesAny(recording: Recording | undefined, switches: ReadonlySet<number>): boolean {
  return Object.keys(recording?.hits ?? {}).some((number) => switches.has(Number(number)));
}

/** Only a second run shows whether state outlives a run, and which tests are not deterministic. */
export function isFitToJudge({ recordings }: FileBaseline): boolean {
  return recordings.length > 1;
}

export function failingTestsIn({ files, broken, freshOnly }: Baseline): Omit<FailingTest, 'switches'>[] {
  const inFreshRuns = freshOnly.flatMap(({ run }) => run.failures ?? []);
  return [
    ...files.flatMap(({ setAside }) => setAside),
    ...broken,
    ...inFreshRuns.map((failure) => ({ failure, isFlaky: false })),
  ];
}
