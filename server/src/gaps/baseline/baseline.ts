// What the tests of a package do with no mutant on. Paths are absolute.
import type { FreshRunCause } from '../causes';
import type { FootprintLearner } from '../confine/footprint';
import type { TimedEffect } from '../probe/core/effects';
import type { Recording } from '../probe/core/protocol';
import type { FreshRun, MainProcessUse, RunnerSession, TestFile } from '../runners/runner';
import type { Turns } from '../scheduling/turns';
import type { UseLog } from '../scheduling/use-log';
import type { WorkerSlot } from '../scheduling/worker-slot';
import type { Determinism } from './determinism';

/** Nothing is known yet of how long the tests take. */
export const BASELINE_LIMIT_MS = 30 * 60_000;

export interface Baseline {
  session: RunnerSession;
  /** The test workers that measured the baseline stay warm for the mutants. */
  slots: WorkerSlot[];
  turns: Turns;
  /** The test files that pass in a test worker. */
  files: FileBaseline[];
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
