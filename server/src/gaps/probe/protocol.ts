// What passes between TS Oracle and the code in this folder, which runs inside the project's own processes.
// Paths here are absolute and real.

/** The global that instrumented code calls. */
export const SWITCH = '__tsOracle';

/** Environment variables: the socket that hosts connect to, a `PreloadSettings` file, and "watch the parent". */
export const SOCKET_VARIABLE = 'TS_ORACLE_SOCKET';
export const SETTINGS_VARIABLE = 'TS_ORACLE_PRELOAD';
export const LIFELINE_VARIABLE = 'TS_ORACLE_LIFELINE';

/** File contents that stand in for those on disk. */
export type Served = Record<string, string>;

export interface HostSettings {
  root: string;
  scratch: string;
  served: Served;
  /** A host that is used once needs none of the cleaning between runs. */
  reusable: boolean;
}

export interface Job {
  file: string;
  /** Absent for a run with no mutant on. */
  mutant?: { switch: number; baselineSteps: number; testTimeoutMs: number };
  /** What the baseline wrote. Absent in the baseline itself, which is recorded and not guarded. */
  writable?: string[];
}

export interface TestPlace {
  position: string;
  titles: string[];
}

export interface Failure {
  kind:
    /** A test, a hook or the import failed. */
    | 'error'
    /** Only an error outside any test. */
    | 'unhandled'
    /** The step count ran out. */
    | 'endless'
    /** A test timed out with nothing left that could wake it. */
    | 'stalled'
    /** A test timed out while there was work to do. */
    | 'timeout'
    /** A test timed out while the process was kept from the CPU. */
    | 'starved'
    /** The process died. */
    | 'crash'
    /** The process stopped answering. */
    | 'hang';
  message: string;
  test?: TestPlace;
}

/** One run of one test file. */
export interface FileRun {
  failure?: Failure;
  testsRun: number;
  /** Whether the mutant's switch was reached. */
  executed: boolean;
  /** It used a fixed port, a shared path or another process, so two such runs can disturb each other. */
  outside: boolean;
  /** The host cannot be made as new again. */
  spent: boolean;
  refusedWrite?: string;
  ms: number;
  recording?: Recording;
}

export interface Recording {
  tests: (TestPlace & { switches: number[] })[];
  /** Reached outside any test: at import, in a `describe` body or in a suite's hook. */
  sharedSwitches: number[];
  /** Reached before the host took its first job, where no mutant can be on. */
  earlySwitches: number[];
  /** The most that one test reached each switch, and the most turns of loops that one test took. */
  hits: Record<number, number>;
  loopTurns: number;
  testTimeoutMs: number;
  /** Project files that were loaded as modules, with their switches. */
  loaded: string[];
  /** Project files that were used as they are on disk: read as data, or run by another process. */
  readFromDisk: string[];
  written: string[];
}

/** For every Node process below a plain run, or started by a test in the baseline. */
export interface PreloadSettings {
  root: string;
  /** The file that `JournalEntry` lines are appended to. */
  journal: string;
  served: Served;
  writable?: string[];
}

export interface JournalEntry {
  event: 'read' | 'wrote' | 'refused';
  path: string;
}
