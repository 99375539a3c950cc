import { rm } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../../refusal';
import type { GapEvent } from '../model';
import type { ServedFiles } from '../probe/core/protocol';
import type { RunnerContext, RunnerSession, TestRunner } from '../runners/runner';
import type { Baseline } from './baseline';
import { measureSuite } from './measure-suite';
import { updateBaseline, type WarmBaseline } from './update-baseline';

/** The tests of one package, with their runner started. It can outlive a run, and then measures only what changed. */
export class OpenSuite {
  readonly context: RunnerContext;
  private readonly ending = new AbortController();
  private readonly changedFiles = new Set<string>();
  private running?: Promise<RunnerSession>;
  private last?: WarmBaseline;
  private served: ServedFiles = {};

  /** The suite owns `context.scratch`, and removes it when it is closed. */
  constructor(
    readonly runner: TestRunner,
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

  /** `served` holds the instrumented text of each source file. */
  async baseline(served: ServedFiles, emit: (event: GapEvent) => void): Promise<Baseline> {
    const { last } = this;
    const newlyServed = Object.keys({ ...this.served, ...served }).filter(
      (file) => this.served[file] !== served[file],
    );
    const files = [...new Set([...this.changedFiles, ...newlyServed])];
    this.changedFiles.clear();
    this.served = served;
    if (last?.freshOnly.length === 0) {
      const isUpdated = await updateBaseline(this, last, { served, files }, emit).catch((error: unknown) => {
        // The runner may have died while it was idle.
        if (error instanceof Refusal || this.context.signal.aborted) throw error;
      });
      if (isUpdated) return last;
    }
    if (last) await this.stopRunner();
    try {
      this.last = { ...(await measureSuite(this, served, emit)), outdated: new Map() };
      return this.last;
    } catch (error) {
      await this.stopRunner();
      throw error;
    }
  }

  /** Ends the runner's processes. They start again when they are needed. */
  async stopRunner(): Promise<void> {
    const { running } = this;
    this.running = this.last = undefined;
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
    await rm(this.context.scratch, { recursive: true, force: true });
  }
}
