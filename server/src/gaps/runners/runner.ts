import type { Sandbox } from '../confine/sandbox';
import type { TestCase } from '../model';
import type { Footprint, TimedEffect } from '../probe/core/effects';
import type {
  Failure,
  FileRun,
  ImportRequest,
  ResolvedImport,
  TestJob,
  ServedFiles,
  TestUnit,
} from '../probe/core/protocol';
import type { Invocation } from './script/invocation';
import type { Manifest } from './script/manifest';

// What the judge needs from a test runner. Paths are absolute and real, except in a `TestCase`.

/** For a run with no mutant, as nothing is known yet of how long it takes. */
export const BASELINE_LIMIT_MS = 30 * 60_000;

/** How to recognise a runner in a package, and set it up for that package. */
export interface RunnerDefinition {
  /** As `--runner` takes it. */
  name: string;
  /** The names that a script can call it by. */
  programs: string[];
  /** Keeps the arguments that can change whether the tests pass. Returns nothing for a call that runs no tests. */
  relevantCall(call: Invocation): Invocation | undefined;
  /** Whether a package uses it, judged by the names in its folder, where the test script does not say. */
  isSetUpIn(names: string[], manifest: Manifest): boolean;
  /** Its program is not Node, so no stand-in can take its place in a script. */
  isOutsideNode?: boolean;
  /** The arguments to assume where a wrapper hides them. */
  assumed: string[];
  create(folder: string, invocations: Invocation[]): Promise<RunnerSetUp>;
}

export interface RunnerSetUp extends Pick<TestRunner, 'version' | 'capabilities' | 'open' | 'runFresh'> {
  /** For display: the lines that run all tests, or only one file or test. `file` is relative to the package. */
  commandLines(only?: { file: string; titles: string[] }): string[];
}

/** A runner as one package uses it. */
export interface TestRunner {
  name: string;
  version: string;
  /** The folder of the package whose tests it runs. */
  folder: string;
  /** The command lines that we run in place of the test script, for display. */
  commands: string[];
  capabilities: Capabilities;
  /** The other steps of the test script that are run, for display. */
  steps?: string[];
  /** Stands for the variables that wrappers have set, which `commands` does not show. */
  variablesDigest?: string;
  /** Runs the test script as a user does. One that `isPlain` has nothing but calls of the runner. */
  wholeScript?: { command: string; folder: string; isPlain: boolean };
  /** The test script builds nothing, but the package's `build` script does. */
  hasOwnBuild?: boolean;
  /** Runs the script's other steps and its wrappers, and returns the runner as they leave it. */
  setUp?(context: Omit<RunnerContext, 'scratch'>, options: SetUpOptions): Promise<TestRunner>;
  /** Ends what `setUp` has left running. Such a runner cannot stay warm between runs. */
  tearDown?(): Promise<void>;
  /** Loads the project's config. Runs no test yet. */
  open(context: RunnerContext, workers: number): Promise<RunnerSession>;
  /** The project's own test command in a fresh process, which sees `served` as if it were on disk. */
  runFresh(context: RunnerContext, job: FreshJob): Promise<FreshRun>;
  /** A line for the terminal that runs one test, or one file. */
  replayLine(root: string, test: Pick<TestCase, 'file' | 'titles'>): string;
}

export interface SetUpOptions {
  /** The tests do not need the steps, or these have run for the test workers that are still there. */
  skipsSteps: boolean;
  /** A file that the tests load, and that the package's `build` script may have made. */
  builtFile?: string;
  /** The root of the monorepo that the project is in, or else of the project. */
  top: string;
  onStart(command: string): void;
  onFailure(command: string, message: string): void;
}

/** What a runner can do, as it is set up in one package. One that is left out counts as false. */
export interface Capabilities {
  /** Its config lists the packages below it, so it runs their tests too. */
  runsSubpackages?: boolean;
  /** Its loaders are known to run the served text, so a fresh run need not check that they did. */
  runsServedText?: boolean;
  /** It erases unused imports as the tsconfig says. Babel and swc do not read the tsconfig. */
  followsTsconfig?: boolean;
  /** It comes with an `expect` like jest's. */
  hasExpect?: boolean;
  /** Its assertions differ from jest's: jasmine's in some matchers, and ava's are methods of a test's parameter. */
  dialect?: 'jasmine' | 'ava';
  /** How a test gets more time: as the argument after its function, or from a method of what `it` returns. */
  timeouts?: 'argument' | 'method';
  /** A source file that contains this text has tests in it, and is still mutated. */
  inSourceTestMarker?: string;
  /** The script cleans up after its tests, so even a run with no mutant is undone whole. */
  cleansUp?: boolean;
}

export interface RunnerContext {
  root: string;
  /** A private folder that is removed after the run. */
  scratch: string;
  node: string;
  signal: AbortSignal;
  /** The user is working meanwhile, so the tests run at a low priority. */
  isBackground?: boolean;
  /** Root-relative globs. Only the test files that match one count. */
  tests?: string[];
}

export interface TestFile extends TestUnit {
  startWorker(reusable: boolean): Promise<TestWorker>;
  /** Starts the process of this group's next worker now. Absent where that would load code that can change till then. */
  startSpareWorker?: () => void;
  /** Its members, each to run alone. Only where there are many. */
  parts?: TestFile[];
  partOf?: TestFile;
  /** Absent where the runner may add imports that the text does not show. Test files with one config share it. */
  imports?: ImportResolver;
}

/** Resolves imports as the runner does, with its aliases. */
export interface ImportResolver {
  /** What the runner loads with every test file, such as its set-up. */
  loadedWithTests: string[];
  resolve(requests: ImportRequest[]): Promise<ResolvedImport[]>;
}

export interface RunnerSession {
  testFiles: TestFile[];
  /** Why some test files need fresh runs. It is only shown to the user. */
  freshBecause?: string;
  /** Configs, and what they import. */
  configFiles: string[];
  setupFiles: string[];
  /** The project runs one test file at a time. */
  serial: boolean;
  /** After `refresh`, the test workers that run get the served text of a test file too. */
  swapsTestTexts?: boolean;
  /** After `start`, where a step builds the source: the instrumented source files in each file of its output. */
  builtFrom?: Map<string, string[]>;
  /** Passes on the instrumented text and runs the global setup. False if that failed. */
  start(served: ServedFiles): Promise<boolean>;
  /** Applies changed files; only new test workers get the new `served`. False if the tests must be discovered again. */
  refresh(change: SourceChange): Promise<boolean>;
  /** `switches` and `readFromDisk` are those since the last call. */
  mainProcessUse(): Promise<MainProcessUse>;
  close(): Promise<void>;
}

export interface SourceChange {
  served: ServedFiles;
  files: string[];
}

/** What the global setup used, where no mutant can be on. */
export interface MainProcessUse {
  switches: number[];
  loaded: string[];
  /** Read by the processes that it started. */
  readFromDisk: string[];
  /** What it and the runner's plugins read or listed, other than as a module. */
  used: string[];
}

export const NO_MAIN_PROCESS_USE: MainProcessUse = { switches: [], loaded: [], readFromDisk: [], used: [] };

/** The runner's main process has died, so no test worker can be started. */
export class SessionEnded extends Error {}

export interface TestWorker {
  /** If the worker dies or hangs, the result has a failure. */
  run(job: TestJob, limitMs: number): Promise<FileRun>;
  stop(): Promise<void>;
}

export interface FreshJob {
  served: ServedFiles;
  /** Absent for the whole suite. */
  files?: string[];
  /** Absent for unmutated tests, whose side effects are recorded and never blocked. */
  footprint?: Footprint;
  /** Runs the tests in this sandbox, where the served text is also written to disk. */
  sandbox?: Sandbox;
  /** If it is given, even empty, the tests run to their end, and these failures do not fail the run. */
  setAside?: Failure[];
  /** Undoes all that the run did, although it has no mutant. */
  isUndone?: boolean;
  /** Nothing of ours is loaded that could disturb the tests, so nothing is served, guarded or recorded. */
  isBare?: boolean;
  limitMs: number;
}

export interface FreshRun {
  failure?: Failure;
  /** All that the runner's report lists, also those that are set aside. */
  failures?: Failure[];
  testFiles: string[];
  testsRun: number;
  ms: number;
  /** Project files that any process of the run read or loaded. */
  read: string[];
  written: string[];
  /** The side effects of its processes, including those that were blocked. */
  effects: TimedEffect[];
  /** In a sandbox: how often a server could not be reached, and whether the sandbox may have refused a change. */
  inSandbox?: { failedConnections: number; mayHaveCausedFailure: boolean };
}

/** For tests that cannot run in a test worker. */
export function freshOnlySession(freshBecause: string): RunnerSession {
  return {
    testFiles: [],
    freshBecause,
    configFiles: [],
    setupFiles: [],
    serial: true,
    start: async () => false,
    refresh: async () => false,
    mainProcessUse: async () => NO_MAIN_PROCESS_USE,
    close: async () => undefined,
  };
}
