import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { isMainThread } from 'node:worker_threads';
import { AssertionWatch } from '../../core/capture/assertions';
import { MutantRecorder } from '../../core/capture/mutant-recorder';
import type { Failure, FileRun, WorkerSettings, TestJob, TestReference } from '../../core/protocol';
import { FailureLog } from '../../core/failure-log';
import { Recorder } from '../../core/recorder';
import { Search } from '../../core/search/search';
import type { Switchboard } from '../../core/switchboard';
import { assertionLocator } from '../capture/assertion-location';
import { watchNodeAssert } from '../capture/node-assert';
import { Guard } from '../guard/guard';
import { FileUse } from '../inputs/file-use';
import { threadInputs } from '../inputs/thread-inputs';
import { NativeModules } from '../modules/native-modules';
import { isProjectFile, toDiskName } from '../paths';
import { scratchFile } from './child-watch';
import { MemoryLimit } from './memory-limit';
import { NondeterminismWatch } from './nondeterminism';
import { watchNondeterministicSources } from './nondeterministic-sources';
import { ProcessState } from './process-state';
import { RecordedFiles } from './recorded-files';
import { searchSurroundings } from './search-surroundings';
import { Stopwatch } from './stopwatch';
import { Timers } from './timers';

export interface TestEvents {
  /** Whether the file goes on after the failures so far. */
  readonly toEnd: boolean;
  started(test: TestReference, timeoutMs: number): void;
  /** With its timeout, where a test can change that while it runs. */
  ended(test: TestReference, timeoutMs?: number): void;
  /** A `summary` counts only if nothing else has failed. */
  failed(failure: Failure, isSummary?: boolean): void;
  loaded(file: string, asText: boolean): void;
}

/** What a test worker offers to the runner inside it. */
export interface WorkerServices {
  freshUrl: (id: string) => string;
  assertions: AssertionWatch;
  files: FileUse;
  noteNondeterminism: (source: string) => void;
  unwatched: (work: () => unknown) => unknown;
  /** Whether the tests have left an interval or a handle, which may keep a process alive forever. */
  hasLeftOpen: () => boolean;
}

/** The runner's part of a test worker. */
export interface FileRunner {
  /** The runner's own objects that tests can extend. */
  readonly extensible: object[];
  /** Runs one file on fresh modules, up to its first failure. Errors go to `events` until the next run. */
  run(file: string, events: TestEvents): Promise<void>;
  /** Undoes what the file did through the runner: mocks, fake timers, its environment. */
  reset(): Promise<void>;
}

/** Every CPU core has a test worker, and most of what a run makes is thrown away, so V8 should collect and optimise less often. */
const V8_FLAGS = [
  '--no-parallel-scavenge',
  '--semi-space-growth-factor=8',
  '--heap-growing-percent=200',
  '--no-flush-bytecode',
  '--invocation-count-for-turbofan=30000',
];

const AFTER_UNHANDLED_MS = 300;

// Taken at load, as tests fake them.
const { setImmediate: nextTurn, setTimeout: sleep } = timers;
const activeResources = process.getActiveResourcesInfo.bind(process);

/** A long-lived worker of the project's runner. It runs one test file at a time, and resets its state after each. */
export class WorkerRuntime {
  private readonly native: NativeModules;
  private readonly guard = Guard.shared();
  private readonly timers = new Timers(() => this.nondeterminism.note('timers'));
  private readonly nondeterminism = new NondeterminismWatch();
  private readonly files = new FileUse();
  private readonly memory = new MemoryLimit();
  private readonly runner: FileRunner;
  private readonly state?: ProcessState;
  private readonly idleResources: number;
  private readonly earlySwitches: number[];
  private readonly assertions = new AssertionWatch();
  private recorder?: Recorder;
  private randomValues = 0;
  private hasRun = false;

  constructor(
    private readonly settings: WorkerSettings,
    private readonly switchboard: Switchboard,
    createRunner: (services: WorkerServices) => FileRunner,
    /** The runner gives each run its own modules and globals, and loads its own parts as it needs them. */
    private readonly hasOwnRealms = false,
  ) {
    if (settings.reusable && isMainThread) for (const flag of V8_FLAGS) setFlagsFromString(flag);
    this.native = new NativeModules(
      { ...settings, reusable: settings.reusable && !hasOwnRealms },
      scratchFile(settings.scratch, 'modules.jsonl'),
    );
    this.guard.noteExits();
    this.files.watchLists();
    const noteNondeterminism = (source: string): void => {
      this.recorder?.noteNondeterminism(source);
      if (/random/i.test(source)) this.randomValues++;
      this.nondeterminism.note(/random/i.test(source) ? 'random' : 'clock');
    };
    this.runner = createRunner({
      freshUrl: (id) => this.native.freshUrl(id),
      unwatched: (work) => this.native.paused.during(() => this.files.byRunner.during(work)),
      hasLeftOpen: () => this.timers.repeating || openResources() > this.idleResources,
      assertions: this.assertions,
      files: this.files,
      noteNondeterminism,
    });
    watchNodeAssert(this.assertions);
    watchNondeterministicSources(noteNondeterminism);
    threadInputs()?.onNewDate(() => this.nondeterminism.note('clock'));
    syncBuiltinESMExports();
    this.state = settings.reusable ? new ProcessState(this.runner.extensible) : undefined;
    this.idleResources = openResources();
    this.earlySwitches = switchboard.endSegment();
  }

  async run(job: TestJob): Promise<FileRun> {
    const { file, mutant, footprint, journal, records = !footprint } = job;
    const { root, served } = this.settings;
    this.switchboard.begin(mutant, records);
    this.files.beginRun();
    const recorder = records ? new Recorder(this.switchboard) : undefined;
    const recordedFiles = recorder && new RecordedFiles(this.settings);
    const tracer = mutant && new MutantRecorder(this.switchboard, mutant, served, assertionLocator(root));
    const stopwatch = new Stopwatch();
    const log = new FailureLog(job);
    const { failures } = log;
    let testsRun = 0;
    let nondeterminism: FileRun['nondeterminism'];
    this.nondeterminism.beginRun();
    this.recorder = recorder;
    this.assertions.listener = recorder ?? tracer;
    this.guard.children.variables = recordedFiles?.children.variables ?? {};
    this.guard.begin({ journal, footprint });
    const surroundings =
      job.search && searchSurroundings(root, this.guard, this.timers, () => this.randomValues);
    const returnHome = job.isElsewhere ? threadInputs()?.goElsewhere() : undefined;
    const search =
      surroundings && new Search(job.search ?? [], mutant?.switch, this.switchboard, surroundings);
    this.switchboard.search = search;

    // A worker that has run before must stay, to confirm its earlier kills.
    const mayAbandon = mutant !== undefined && !job.search && !this.hasRun;
    this.hasRun = true;
    let onUnhandled = (): void => undefined;
    const unhandled = new Promise<void>((resolve) => (onUnhandled = resolve));
    const running = this.runner.run(file, {
      get toEnd() {
        return log.goesOn;
      },
      started: (test, timeoutMs) => {
        testsRun++;
        this.nondeterminism.testStarted();
        tracer?.started(test.position);
        if (recorder) recorder.started(test, timeoutMs);
        else this.switchboard.endSegment();
      },
      ended: (test, timeoutMs) => {
        this.nondeterminism.testEnded();
        if (recorder) recorder.ended(test, timeoutMs);
        else tracer?.ended();
      },
      loaded: (given, asText) => {
        const module = toDiskName(given);
        this.files.add(module);
        if (isProjectFile(root, module)) recordedFiles?.[asText ? 'read' : 'loaded'].add(module);
      },
      failed: (failure, isSummary) => {
        if (!log.takes(failure, isSummary)) return;
        if (failures.length === 0 && failure.kind === 'error') nondeterminism = this.nondeterminism.use;
        failures.push(this.explain(tracer?.withAssertion(failure) ?? failure, stopwatch));
        if (mayAbandon && failure.kind === 'unhandled' && !log.goesOn) onUnhandled();
      },
    });
    const isAbandoned = await this.abandonsTests(running, unhandled);
    search?.stop();
    returnHome?.();
    // A rejection counts as unhandled only once the loop has turned.
    await nextTurn();
    const { ms } = stopwatch;
    const { awaitsExit } = this.guard;
    this.files.endRun();
    const isReset = !isAbandoned && (await this.cleanUp().catch(() => false));

    const native = this.native.takeFiles();
    for (const module of native.loaded) this.files.add(module);
    const { endless, executed, loopMayBeFinite } = this.switchboard;
    if (endless) failures.unshift({ kind: 'endless', message: endless, test: failures[0]?.test });
    return {
      testsRun,
      awaitsExit,
      isAbandoned,
      loopMayBeFinite,
      nondeterminism: endless ? undefined : nondeterminism,
      ...this.files.take(),
      failure: failures[0],
      failures: job.listsFailures ? failures : undefined,
      searched: search?.results,
      executed,
      usesSharedResources: this.guard.usesSharedResources,
      needsNewWorker: !isReset || this.memory.isExceeded(endless === undefined),
      ms,
      recording: recorder &&
        recordedFiles && {
          ...recorder.finish(),
          ...recordedFiles.finish(native, this.switchboard.served),
          earlySwitches: this.earlySwitches,
        },
      trace: failures.length === 0 ? tracer?.finish() : undefined,
    };
  }

  /** For work between runs, whose reads are no inputs of any test. */
  unrecorded<Result>(work: () => Result): Result {
    return this.native.paused.during(() => this.files.ignored.during(work));
  }

  /**
   * After an unhandled error the run has failed, but a test often waits for what will not come, up to its timeout. It is
   * left to wait, unless its hooks may have to clean up outside the process.
   */
  private async abandonsTests(running: Promise<void>, unhandled: Promise<void>): Promise<boolean> {
    const waited = unhandled.then(() => sleep(AFTER_UNHANDLED_MS, true, { ref: false }));
    const isWaiting = await Promise.race([running.then(() => false), waited]);
    if (isWaiting && this.switchboard.executed && !this.guard.usesSharedResources) return true;
    await running;
    return false;
  }

  private explain(failure: Failure, stopwatch: Stopwatch): Failure {
    if (failure.kind !== 'timeout') return failure;
    this.switchboard.noteTimeout();
    const { activity } = stopwatch;
    if (activity === 'starved') return { ...failure, kind: 'starved' };
    const couldWake =
      this.guard.usesSharedResources || this.timers.pending || openResources() > this.idleResources;
    return activity === 'idle' && !couldWake ? { ...failure, kind: 'stalled' } : failure;
  }

  /** Returns whether the worker can be reused. Every step runs, even if another fails. */
  private async cleanUp(): Promise<boolean> {
    try {
      if (!this.state) return false;
      await this.runner.reset();
      const steps = [
        this.state.restore(),
        this.timers.clear(),
        this.hasOwnRealms || this.native.forget(),
        this.guard.release(),
      ];
      return (await this.drained()) && steps.every(Boolean);
    } finally {
      this.guard.end();
    }
  }

  /** Sockets and files that are closing take a moment. */
  private async drained(): Promise<boolean> {
    for (let tries = 0; tries < 10 && openResources() > this.idleResources; tries++) await sleep(2);
    return openResources() <= this.idleResources;
  }
}

/** Timers are tracked on their own, as the runner always has some. */
function openResources(): number {
  return activeResources().filter((kind) => !['Timeout', 'Immediate', 'MessagePort'].includes(kind)).length;
}
