import { rm } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../../refusal';
import type { GapEvent } from '../model';
import type { ServedFiles } from '../probe/core/protocol';
import {
  NO_MAIN_PROCESS_USE,
  type MainProcessUse,
  type RunnerContext,
  type RunnerSession,
  type TestRunner,
} from '../runners/runner';
import { makeScratch } from '../scratch';
import { resurvey } from './update-baseline';
import { survey, type Survey } from './measure-suite';

export interface Surveyed {
  survey: Survey;
  mainProcess: MainProcessUse;
}

export interface Measuring {
  served: ServedFiles;
  /** On disk, since the last call. */
  changed: string[];
  emit: (event: GapEvent) => void;
}

/** The tests of one package, with their runner started. It can outlive a run, and then measures only what changed. */
export class OpenSuite {
  readonly context: RunnerContext;
  private readonly ending = new AbortController();
  private current?: Promise<RunnerSession>;
  private taken?: string[];
  private last?: Surveyed & { served: ServedFiles };

  private constructor(
    private readonly runner: TestRunner,
    context: Omit<RunnerContext, 'signal'>,
    readonly workers: number,
  ) {
    this.context = { ...context, signal: this.ending.signal };
  }

  static async create(
    runner: TestRunner,
    context: Omit<RunnerContext, 'scratch' | 'signal'>,
    workers: number,
  ): Promise<OpenSuite> {
    const scratch = await makeScratch();
    return new OpenSuite(runner, { ...context, scratch }, workers);
  }

  get session(): Promise<RunnerSession> {
    return (this.current ??= this.runner.open(this.context, this.workers));
  }

  get isWarm(): boolean {
    return this.last !== undefined;
  }

  /** Every path that the hosts and the runner's main process have used. */
  get used(): string[] {
    const { survey: known, mainProcess } = this.last ?? {};
    const ofUnits = known?.session.testFiles.flatMap((unit) => [...known.use.of(unit)]) ?? [];
    return [...new Set([...ofUnits, ...(mainProcess?.used ?? [])])];
  }

  serves(served: ServedFiles): boolean {
    return isDeepStrictEqual(served, this.last?.served);
  }

  /** Whether that very list has reached the runner. */
  hasTaken(changed: string[]): boolean {
    return this.taken === changed;
  }

  async measure(measuring: Measuring): Promise<Surveyed> {
    this.taken = measuring.changed;
    const warm = await this.measureChanged(measuring).catch((error: unknown) => {
      // The runner may have died while it was idle.
      if (error instanceof Refusal || this.context.signal.aborted) throw error;
    });
    if (warm) return warm;
    if (this.last) await this.rest();
    try {
      const reopen = (): Promise<RunnerSession> =>
        (this.current = this.runner.open(this.context, this.workers));
      const found = await survey(this.runner, this.context, await this.session, {
        ...measuring,
        workers: this.workers,
        reopen,
      });
      const mainProcess =
        found.hosted.length > 0 ? await found.session.mainProcessUse() : NO_MAIN_PROCESS_USE;
      this.last = { survey: found, mainProcess, served: measuring.served };
      return this.last;
    } catch (error) {
      await this.rest();
      throw error;
    }
  }

  /** Ends the runner's processes. They start again when they are needed. */
  async rest(): Promise<void> {
    const { current } = this;
    this.current = this.last = undefined;
    await current?.then(
      (session) => session.close(),
      () => undefined,
    );
  }

  /** Ends whatever runs, at once. */
  abort(): void {
    this.ending.abort();
  }

  async close(): Promise<void> {
    await this.rest();
    await rm(this.context.scratch, { recursive: true, force: true });
  }

  private async measureChanged({ served, changed, emit }: Measuring): Promise<Surveyed | undefined> {
    const { last } = this;
    if (!last || last.survey.unhosted.length > 0) return undefined;
    const reserved = Object.keys({ ...last.served, ...served }).filter(
      (file) => last.served[file] !== served[file],
    );
    last.served = served;
    const change = { served, files: [...new Set([...changed, ...reserved])] };
    if (!(await resurvey(this.runner, this.context, last, { change, emit }))) return undefined;
    const { used } = await last.survey.session.mainProcessUse();
    last.mainProcess = { ...last.mainProcess, used: [...new Set([...last.mainProcess.used, ...used])] };
    return last;
  }
}
