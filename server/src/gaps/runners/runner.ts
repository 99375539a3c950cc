import type { Sandbox } from '../confine/sandbox';
import type { TestCase } from '../model';
import type { Footprint, TimedEffect } from '../probe/core/effects';
import type { Failure, FileRun, TestJob, ServedFiles, TestUnit } from '../probe/core/protocol';
import type { Invocation } from './script/invocation';
import type { Manifest } from './script/manifest';

// What judging needs of a test runner. Paths are absolute and real, except in a `TestCase`.

/** How to recognise a runner in a package, and set it up for that package. */
export interface RunnerDefinition {
  /** As `--runner` takes it. */
  name: string;
  /** The names that a script can call it by. */
  programs: string[];
  /** Keeps the arguments that bear on whether the tests pass. Nothing for a call that runs no tests. */
  narrow(call: Invocation): Invocation | undefined;
  /** Whether a package uses it, judged by the names in its folder, where the test script does not say. */
  isSetUpIn(names: string[], manifest: Manifest): boolean;
  /** The arguments to assume where a wrapper hides them. */
  assumed: string[];
  create(
    folder: string,
    invocations: Invocation[],
  ): Promise<Omit<TestRunner, 'name' | 'folder' | 'skippedCommands'>>;
}

/** A runner as one package uses it. */
export interface TestRunner {
  name: string;
  version: string;
  /** The folder of the package whose tests it runs. */
  folder: string;
  /** The command lines that stand for the project's test command, for display. */
  commands: string[];
  capabilities: Capabilities;
  /** Parts of the test script that may bear on the tests, and that we do not run. */
  skippedCommands: string[];
  /** Loads the project's config. Runs no test yet. */
  open(context: RunnerContext, workers: number): Promise<RunnerSession>;
  /** The project's own test command in a fresh process, which sees `served` as if it were on disk. */
  runFresh(context: RunnerContext, job: FreshJob): Promise<FreshRun>;
  /** A line for the terminal that runs one test, or one file. */
  replayLine(root: string, test: Pick<TestCase, 'file' | 'titles'>): string;
}

/** What a runner can do, as it is set up in one package. One that is left out counts as false. */
export interface Capabilities {
  /** Its config lists the packages below it, so it runs their tests too. */
  runsSubpackages?: boolean;
  /** Its loaders are known to run the served text, so a fresh run need not check that they did. */
  runsServedText?: boolean;
  /** It erases unused imports as the tsconfig says. Babel and swc do not read the tsconfig. */
  followsTsconfig?: boolean;
  /** A source file that contains this text has tests in it, and is still mutated. */
  inSourceTestMarker?: string;
}

export interface RunnerContext {
  root: string;
  /** A private folder that is removed after the run. */
  scratch: string;
  node: string;
  signal: AbortSignal;
  /** The user goes on working meanwhile, so the tests give way to every other program. */
  isBackground?: boolean;
}

export interface TestFile extends TestUnit {
  startWorker(reusable: boolean): Promise<TestWorker>;
}

export interface RunnerSession {
  testFiles: TestFile[];
  /** Why some test files cannot run in a host. */
  freshBecause?: string;
  /** Configs, and what they import. */
  configFiles: string[];
  setupFiles: string[];
  /** The project runs one test file at a time. */
  serial: boolean;
  /** Hands over the instrumented text and runs the global setup. False if that failed. */
  start(served: ServedFiles): Promise<boolean>;
  /** Takes in that files have changed; only new hosts get the new `served`. False if the tests must be found anew. */
  refresh(change: SourceChange): Promise<boolean>;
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
  /** By the processes that it started. */
  readFromDisk: string[];
  /** What it and the runner's plugins read or listed, other than as a module. */
  used: string[];
}

export const NO_MAIN_PROCESS_USE: MainProcessUse = { switches: [], loaded: [], readFromDisk: [], used: [] };

/** The runner's main process has died, so no host can be started. */
export class SessionEnded extends Error {}

export interface TestWorker {
  /** A host that dies or hangs gives a failure too. */
  run(job: TestJob, limitMs: number): Promise<FileRun>;
  stop(): Promise<void>;
}

export interface FreshJob {
  served: ServedFiles;
  /** Absent for the whole suite. */
  files?: string[];
  /** Absent for unmutated tests, which are recorded and never stopped. */
  footprint?: Footprint;
  /** Where to run, in place of the real machine. There the served text is on disk too. */
  sandbox?: Sandbox;
  limitMs: number;
}

export interface FreshRun {
  failure?: Failure;
  testFiles: string[];
  testsRun: number;
  ms: number;
  /** Project files that any process of the run read or loaded. */
  read: string[];
  written: string[];
  /** All that its processes did to the outside, or were stopped from doing. */
  effects: TimedEffect[];
  /** In a sandbox: how often a server could not be reached, and whether the sandbox may have refused a change. */
  inSandbox?: { failedConnections: number; mayHaveCausedFailure: boolean };
}

/** For tests that only their own command line can run. */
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
