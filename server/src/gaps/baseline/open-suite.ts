import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../../refusal';
import { removeScratch } from '../../storage';
import type { GapEvent } from '../model';
import type { ServedFiles } from '../probe/core/protocol';
import type { RunnerContext, RunnerSession, TestRunner } from '../runners/runner';
import { isFitToJudge, pathsOf, type Baseline, type FreshOnlyTests, type TestRequest } from './baseline';
import { measureMore, startSuite } from './measure-suite';
import { dropOutdated, noteChangedTests, type WarmBaseline } from './update-baseline';

/** The tests of one package, with their runner started. It can outlive a run, and then measures only what changed. */
export class OpenSuite {
  readonly context: RunnerContext;
  freshOnly: FreshOnlyTests[] = [];
  readonly failingAnywhere = new Set<string>();
  private readonly ending = new AbortController();
  private readonly changedFiles = new Set<string>();
  private running?: Promise<RunnerSession>;
  private last?: WarmBaseline;
  private served: ServedFiles = {};
  /** The runner was started for an earlier run, and has run no test for this one yet. */
  private wasIdle = false;

  /** The suite owns `context.scratch`, and removes it when it is closed. */
  constructor(
    public runner: TestRunner,
    context: Omit<RunnerContext, 'signal'>,
    readonly workers: number,
  ) {
    this.context = { ...context, signal: this.ending.signal };
  }

  get isWarm(): boolean {
    return this.last !== undefined;
  }

  /** Every path that the test workers and the runner's main process have used. */
  get used(): string[] {
    if (!this.last) return [];
    const { session, use, mainProcess } = this.last;
    return [...new Set([...session.testFiles.flatMap((file) => [...use.of(file)]), ...mainProcess.used])];
  }

  session(): Promise<RunnerSession> {
    return (this.running ??= this.runner.open(this.context, this.workers));
  }

  serves(served: ServedFiles): boolean {
    return isDeepStrictEqual(served, this.served);
  }

  /** The next baseline runs the tests that these absolute paths affect. */
  noteChanges(files: string[]): void {
    for (const file of files) this.changedFiles.add(file);
  }

  /** Starts a run. `served` holds the instrumented text of each source file. */
  async begin(served: ServedFiles): Promise<void> {
    const { last } = this;
    const newlyServed = Object.keys({ ...this.served, ...served }).filter(
      (file) => this.served[file] !== served[file],
    );
    const edited = [...this.changedFiles];
    const files = [...new Set([...edited, ...newlyServed])];
    this.changedFiles.clear();
    this.failingAnywhere.clear();
    this.freshOnly = last?.freshOnly.length === 0 ? last.freshOnly : [];
    this.served = served;
    // The runner may have died while it was idle.
    this.wasIdle =
      last?.freshOnly.length === 0 &&
      (await dropOutdated(last, { served, files }, edited).catch(() => false));
    if (last && !this.wasIdle) await this.stopRunner();
  }

  /** The baseline, with at least these test files in it. Those that have run since the last change do not run again. */
  async measure(request: TestRequest, emit: (event: GapEvent) => void): Promise<Baseline> {
    for (;;) {
      try {
        const baseline = this.last ?? { ...(await startSuite(this, this.served)), outdated: new Map() };
        this.last = baseline;
        const measured = await measureMore(this, baseline, request, emit);
        if (!measured) continue;
        noteChangedTests(baseline, measured);
        this.wasIdle &&= measured.length === 0;
        return baseline;
      } catch (error) {
        const mayHaveDiedIdle = this.wasIdle && !(error instanceof Refusal) && !this.context.signal.aborted;
        await this.stopRunner();
        if (!mayHaveDiedIdle) throw error;
      }
    }
  }

  /** Serves these texts too while `work` runs. Returns nothing where the runner cannot take them. */
  async withTexts<Result>(texts: ServedFiles, work: () => Promise<Result>): Promise<Result | undefined> {
    const { last } = this;
    const tests = new Set(last?.session.testFiles.flatMap(pathsOf));
    const keepsWorkers = last?.session.swapsTestTexts && Object.keys(texts).every((file) => tests.has(file));
    const serve = async (served: ServedFiles): Promise<boolean> => {
      for (const slot of keepsWorkers ? [] : (last?.slots ?? []))
        for (const test of last?.session.testFiles ?? []) slot.replaceWorker(test);
      return (await last?.session.refresh({ served, files: Object.keys(texts) })) ?? false;
    };
    try {
      return (await serve({ ...this.served, ...texts })) ? await work() : undefined;
    } finally {
      if (!(await serve(this.served).catch(() => false))) await this.stopRunner();
    }
  }

  /** Stops the runner, and starts one on this text while `work` runs. Returns nothing if its global setup fails. */
  async onOtherText<Result>(
    served: ServedFiles,
    work: (session: RunnerSession) => Promise<Result>,
  ): Promise<Result | undefined> {
    await this.stopRunner();
    const session = await this.runner.open(this.context, 1);
    try {
      return (await session.start(served)) ? await work(session) : undefined;
    } finally {
      await session.close();
    }
  }

  /** Each change of the mutants needs new test workers. The user's next question is likely to be near the last. */
  prepareNextRun(): void {
    this.last?.files.findLast(isFitToJudge)?.file.startSpareWorker?.();
  }

  /** Ends the runner's processes. They start again when they are needed. */
  async stopRunner(): Promise<void> {
    const { running } = this;
    this.running = this.last = undefined;
    this.wasIdle = false;
    await running?.then(
      (session) => session.close(),
      () => undefined,
    );
  }

  /** Ends whatever runs, at once. */
  abort(): void {
    this.ending.abort();
  }

  async close(): Promise<void> {
    await this.stopRunner();
    await removeScratch(this.context.scratch);
  }
}
