import type { FileRun, Nondeterminism, TestJob, WorkerSettings } from '../../probe/core/protocol';

/** Holds a `BunCall` as JSON, for the Node process that starts bun. */
export const CALL_VARIABLE = 'TS_ORACLE_BUN_CALL';

export interface BunCall {
  program: string;
  /** Those after `test`. */
  flags: string[];
  filters: string[];
  scratch: string;
  /** Absent for a test worker. */
  fresh?: { report: string; bails: boolean; isBare: boolean };
}

/** Names a file with a `ProbeTask` and the file `out` for its answer, for the probe in bun. Without it, the probe serves a fresh run. */
export const TASK_VARIABLE = 'TS_ORACLE_BUN_TASK';

/** The answer is the paths of the test files, one on each line, or a `ProbeResult`. */
export type ProbeTask = { kind: 'list' } | { kind: 'run'; settings: WorkerSettings; job: TestJob };

/** Bun tells no code in its process which tests failed, so `run` has no failure of theirs. */
export interface ProbeResult {
  run: FileRun;
  /** By the position of a test. */
  nondeterminism: Record<string, Nondeterminism>;
}
