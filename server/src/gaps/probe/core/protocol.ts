// The data that passes between TS Oracle and the probe, which runs inside the project's own processes.
// Paths here are absolute and real.
import type { Footprint } from './effects';
import type { Task, TaskResult } from './search/protocol';

/** The global that instrumented code calls. */
export const SWITCH = '__tsOracle';

/** Environment variables: the socket that test workers connect to, a `PreloadSettings` file, and "watch the parent". */
export const SOCKET_VARIABLE = 'TS_ORACLE_SOCKET';
export const SETTINGS_VARIABLE = 'TS_ORACLE_PRELOAD';
export const EXIT_WITH_PARENT_VARIABLE = 'TS_ORACLE_EXIT_WITH_PARENT';
/** Set where the preload must do nothing but end with the parent. */
export const BARE_VARIABLE = 'TS_ORACLE_BARE';
/** With --tests: the root and the globs, as JSON. */
export const TESTS_VARIABLE = 'TS_ORACLE_TESTS';

/** By path, the text that test processes get in place of the file on disk. */
export type ServedFiles = Record<string, string>;

/** For a worker that starts before the served text is ready: where that text will be, and where to list earlier loads. */
export interface ServedLater {
  file: string;
  readLog: string;
}

export interface WorkerSettings {
  root: string;
  scratch: string;
  served: ServedFiles;
  /** A test worker that is used once needs none of the cleaning between runs. */
  reusable: boolean;
  /** The project's ES modules that the process has loaded as its set-up. */
  imported?: string[];
}

/** The smallest thing that can be run: one test file, or all the test files that share a process. */
export interface TestUnit {
  /** The file, or the folder that holds the `members`. */
  path: string;
  members?: string[];
  /** Units of one group can share a test worker. */
  group: string;
  runsIn: 'reused worker' | 'new worker' | 'fresh run';
  /** What the runner would start its process with. */
  nodeArgs?: string[];
  variables?: Record<string, string>;
}

/** What a runner's own command line would run. */
export interface FoundTests {
  units: TestUnit[];
  freshBecause?: string;
  /** What the runner loaded for its config. */
  configFiles?: string[];
  setupFiles: string[];
  serial: boolean;
  /** Set if its test workers can resolve imports: what the runner loads with every test file. */
  loadedWithTests?: string[];
}

export type ProcessWorkerApi = {
  configure(settings: WorkerSettings): void;
  /** From now on these files have this text, or with `null` the one on disk. */
  serve(texts: Record<string, string | null>): void;
  run(job: TestJob): Promise<FileRun>;
  resolveImports(requests: ImportRequest[]): ResolvedImport[];
};

export interface ImportRequest {
  importer: string;
  specifier: string;
}

/** The files that an import may load, `'package'` where the runner leaves it to Node, or `'unknown'`. */
export type ResolvedImport = string[] | 'package' | 'unknown';

export interface TestJob {
  file: string;
  /** Absent for a run with no mutant on. */
  mutant?: MutantJob;
  /** Absent in the baseline, whose side effects are recorded and never blocked. */
  footprint?: Footprint;
  /** Records what the tests reach, although there is a footprint. */
  records?: boolean;
  /**
   * The tests that fail with no mutant. They run, as others may need that, but cannot fail the file. A mutant can move a
   * test, so the position is given only to tell apart two with the same titles.
   */
  setAside?: (Omit<TestReference, 'position'> & { position?: string })[];
  /** Runs the file to its end, and lists all failures. */
  listsFailures?: boolean;
  /** For the templates in the served text of the file. */
  search?: Task[];
  /** From before its modules load, it is another day, and the environment variables hold other values. */
  isElsewhere?: boolean;
  /** The folder in which the run records its side effects. */
  journal: string;
}

/** The probes that watch a mutant: one at the mutated code, and one at the result of its function. */
export interface ProbeNumbers {
  probe?: number;
  resultProbe?: number;
}

export interface MutantJob extends ProbeNumbers {
  switch: number;
  baselineSteps: number;
  testTimeoutMs: number;
  /** For each test whose values are repeatable, the hashes of both sides of each assertion in the baseline. */
  observations: Record<string, ([actual: number, expected: number] | null)[]>;
  /** Asks which assertion failed. */
  namesAssertions?: boolean;
}

export interface SourceLocation {
  file: string;
  line: number;
  column: number;
}

/** Used as the test position of code that runs at import, in a `describe` body or in a suite's hook. */
export const OUTSIDE_TESTS = '';

export interface TestReference {
  position: string;
  titles: string[];
  /** Set if its unit has several files. */
  file?: string;
}

export interface Failure {
  kind:
    /** A test, a hook or the import failed. */
    | 'error'
    /** Only an error outside any test. */
    | 'unhandled'
    /** The step limit was reached, as in an endless loop. */
    | 'endless'
    /** A test timed out with nothing left that could wake it. */
    | 'stalled'
    /** A test timed out while there was work to do. */
    | 'timeout'
    /** A test timed out while the machine was too busy to run the process. */
    | 'starved'
    /** The process died. */
    | 'crash'
    /** The process stopped answering. */
    | 'hang';
  message: string;
  /** Where `message` is only its start. It is never stored, as it may show any value that a test has. */
  wholeError?: string;
  /** The test command failed because it found no test to run. */
  foundNoTests?: boolean;
  /** The test passes where nothing of ours is loaded. */
  isOurs?: boolean;
  /** It says only that some test has failed, which is reported by itself too. */
  isCount?: boolean;
  test?: TestReference;
  /** Set if more than one file ran. */
  file?: string;
  /** For an `error`, what raised it: an assertion, other code in a test, a hook, or the loading of the file. */
  by?: 'assertion' | 'test' | 'hook' | 'import';
  /** `changed`: whether each of its sides differed from the baseline's. */
  assertion?: { matcher: string; place?: SourceLocation; changed: [actual: boolean, expected: boolean] };
}

export type Nondeterminism = 'random' | 'clock' | 'timers';

/** One run of one test file. */
export interface FileRun {
  failure?: Failure;
  testsRun: number;
  /** Whether the mutant's switch was reached. */
  executed: boolean;
  /** It used a fixed port, a shared path or another process, so two such runs can disturb each other. */
  usesSharedResources: boolean;
  /** The test worker cannot be reset, so the next run needs a new one. */
  needsNewWorker: boolean;
  /** The tests have failed and are still running, so their worker must be stopped at once. */
  isAbandoned?: boolean;
  /** The tests have left clean-up for the end of their process. */
  awaitsExit?: boolean;
  /** A loop was ended that might have ended by itself, so only a fresh run can judge the mutant. */
  loopMayBeFinite?: boolean;
  /** Our own code in the worker has thrown, which says nothing about the tests. */
  workerError?: string;
  /** What the failing test used that can differ from run to run. */
  nondeterminism?: Nondeterminism;
  /** The paths that the tests, and the runner for them, loaded, read, looked for or listed. See `FileUse`. */
  used?: string[];
  usedByRunner?: string[];
  ms: number;
  recording?: Recording;
  /** Set if the run passed with a mutant on. */
  trace?: MutantTrace;
  /** One for each task of the job's search. */
  searched?: TaskResult[];
  /** Set if the job asked to list them. */
  failures?: Failure[];
}

export type Comparison = '<' | '<=' | '>' | '>=' | '==' | '!=' | '===' | '!==';

/** `unequal` is for equality tests, `unordered` for `NaN`, and `unknown` for objects with a `valueOf`. */
export type Relation = 'less' | 'equal' | 'greater' | 'unequal' | 'unordered' | 'unknown';

export interface OperandSample {
  site: number;
  relation: Relation;
  left: string;
  right: string;
}

/** What the probes saw in one test. Values are printed. */
export interface SiteValues {
  /** For each probe, how often it saw each value; for a comparison, each relation. */
  counts: Record<number, [string, number][]>;
  /** For each probe of values, how many it saw in all. `counts` holds only the first few. */
  totals: Record<number, number>;
  /** A hash of every operand and of the outcome of every branch. */
  digest: number;
  operands: OperandSample[];
}

/** The printed values of one assertion that passed. */
export interface Observation {
  matcher: string;
  actual: string;
  expected: string;
}

export interface ChangedObservation extends Observation {
  test: string;
  /** False if a concurrent test may have made the assertion. */
  isAttributed: boolean;
  /** Its index among the assertions of its test. */
  index: number;
  place?: SourceLocation;
}

/** How a run with a mutant on differed from the baseline. The keys are positions of tests. */
export interface MutantTrace {
  sites: Record<string, SiteValues>;
  changed?: ChangedObservation;
  assertions: Record<string, number>;
}

export interface RecordedTest extends TestReference {
  switches: number[];
  /** The key of its values in `Recording.sites`. */
  log: string;
}

export interface Recording {
  tests: RecordedTest[];
  /** These three are by the position of a test. An assertion made before any mutant was reached is `null`. */
  sites: Record<string, SiteValues>;
  observations: Record<string, (Observation | null)[]>;
  nondeterminism: Record<string, string[]>;
  /** Reached outside any test: at import, in a `describe` body or in a suite's hook. */
  sharedSwitches: number[];
  /** Reached before the test worker took its first job, where no mutant can be on. */
  earlySwitches: number[];
  /** The highest counts in any one test: of the hits of each switch, and of loop iterations. */
  hits: Record<number, number>;
  loopIterations: number;
  testTimeoutMs: number;
  /** Project files that were loaded as modules, with their switches. */
  loaded: string[];
  /** Project files that were used as they are on disk: read as data, or run by another process. */
  readFromDisk: string[];
  /** Filled in from the run's journal. */
  written: string[];
}

/** For each Node process of a fresh run, each one that a test starts in the baseline, and each worker process. */
export interface PreloadSettings {
  root: string;
  /** Where the project files that are read are listed. Absent for a test worker, which tracks its reads itself. */
  readLog?: string;
  served: ServedFiles;
  later?: ServedLater;
}
