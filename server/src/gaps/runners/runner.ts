import type { View } from '../confine/view';
import type { TestCase } from '../model';
import type { Footprint, TimedEffect } from '../probe/guard/effects';
import type { Failure, FileRun, Job, Served, Unit } from '../probe/protocol';

// What judging needs of a test runner. Paths are absolute and real, except in a `TestCase`.

export interface TestRunner {
  name: string;
  version: string;
  /** The folder of the package whose tests it runs. */
  folder: string;
  /** The command lines that stand for the project's test command, for display. */
  commands: string[];
  /** Its config lists the packages below it, so that it runs their tests too. */
  coversPackages: boolean;
  /** Parts of the test script that may bear on the tests, and that we do not run. */
  passedOver: string[];
  /** Its loaders are known to run the text that they read. */
  servesSurely?: true;
  /** Loads the project's config. Runs no test yet. */
  open(context: RunnerContext, workers: number): Promise<Session>;
  /** The project's own test command in a fresh process, which sees `served` as if it were on disk. */
  runFresh(context: RunnerContext, job: FreshJob): Promise<FreshRun>;
  /** A line for the terminal that runs one test, or one file. */
  replayLine(root: string, test: Pick<TestCase, 'file' | 'titles'>): string;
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

export interface TestFile extends Unit {
  startWorker(reusable: boolean): Promise<TestWorker>;
}

export interface Session {
  testFiles: TestFile[];
  /** Why some test files cannot run in a host. */
  freshBecause?: string;
  /** Configs, and what they import. */
  configFiles: string[];
  setupFiles: string[];
  /** The project runs one test file at a time. */
  serial: boolean;
  /** Hands over the instrumented text and runs the global setup. False if that failed. */
  start(served: Served): Promise<boolean>;
  /** Takes in that files have changed; only new hosts get the new `served`. False if the tests must be found anew. */
  refresh(change: Change): Promise<boolean>;
  mainProcessUse(): Promise<MainProcessUse>;
  close(): Promise<void>;
}

export interface Change {
  served: Served;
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
  run(job: Job, limitMs: number): Promise<FileRun>;
  stop(): Promise<void>;
}

export interface FreshJob {
  served: Served;
  /** Absent for the whole suite. */
  files?: string[];
  /** Absent for unmutated tests, which are recorded and never stopped. */
  footprint?: Footprint;
  /** Where to run, in place of the real machine. There the served text is on disk too. */
  view?: View;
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
  /** In a view: how often a server could not be reached, and whether the view may have refused a change. */
  inView?: { failedConnections: number; isBlamed: boolean };
}

/** For tests that only their own command line can run. */
export function freshOnlySession(freshBecause: string): Session {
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
