import { createRequire } from 'node:module';
import { intercept } from '../../../probe/core/intercept';
import type { Failure } from '../../../probe/core/protocol';
import { Switchboard } from '../../../probe/core/switchboard';
import { rememberCompiled } from '../../../probe/node/modules/compiled-modules';
import { loadTestFile } from '../../../probe/node/modules/load-test-file';
import { paths } from '../../../probe/node/paths';
import { failureFrom, unhandledFailure } from '../../../probe/node/worker/failures';
import type { FileRunner, TestEvents } from '../../../probe/node/worker/runtime';
import type { ProcessServices } from '../../../probe/node/worker/take-jobs';
import type { Ava, Runnable, RunnableResult, Runner, WorkerOptions } from './api';
import { failureOf } from './failures';
import { watchAssertions } from './matchers';

// Taken at load, as tests fake them.
const { setTimeout, clearTimeout } = globalThis;

/** After a failure, the tests that run beside it get this long to end. Otherwise the worker is replaced. */
const WIND_DOWN_MS = 300;

/** Each lets at least one test that waits for nothing fail. */
const MAX_IDLE_TURNS = 10_000;

/** Runs a test file as one of ava's workers does, but each run gets a new runner. */
export class AvaFileRunner implements FileRunner {
  readonly extensible = [];
  private runner?: Runner;
  private onFailure?: (failure: Failure) => void;
  private hasFinished = true;

  constructor(
    private readonly ava: Ava,
    private readonly options: WorkerOptions,
    private readonly services: ProcessServices,
  ) {
    if (services.settings.reusable) rememberCompiled(services.settings);
    // The module `ava` is loaded once, and exports this as `test`.
    const chain = (): Function => this.runner?.chain ?? Function.prototype;
    ava.refs.runnerChain = new Proxy(() => undefined, {
      apply: (_, self, args) => Reflect.apply(chain(), self, args),
      get: (_, key) => Reflect.get(chain(), key),
    });
    for (const event of ['uncaughtException', 'unhandledRejection'])
      process.on(event, (error) => this.onFailure?.(unhandledFailure(error)));
  }

  async run(file: string, events: TestEvents): Promise<void> {
    // The tests of a search assert nothing, and must not run beside each other.
    const isSearch = Switchboard.shared().search !== undefined;
    const forSearch = isSearch && { failWithoutAssertions: false, serial: true };
    const runner = new this.ava.Runner({ ...this.options, file, failFast: !events.toEnd, ...forSearch });
    this.runner = runner;
    this.hasFinished = false;

    let giveUp = (): void => undefined;
    const givenUp = new Promise<'given up'>((resolve) => (giveUp = () => resolve('given up')));
    let timer: NodeJS.Timeout | undefined;
    let hasFailed = false;
    let limitMs = isSearch ? 2 ** 31 - 1 : this.ava.timeoutMs;
    const fail = (this.onFailure = (failure: Failure): void => {
      events.failed(failure);
      if (events.toEnd && failure.kind === 'error' && failure.by !== 'import') return;
      hasFailed = true;
      runner.interrupt();
      clearTimeout(timer);
      timer = setTimeout(giveUp, WIND_DOWN_MS).unref();
    });
    const noteProgress = (periodMs = 0): void => {
      if (hasFailed) return;
      limitMs = Math.max(limitMs, periodMs);
      clearTimeout(timer);
      timer = setTimeout(
        () => fail({ kind: 'timeout', message: 'Timed out while running tests.' }),
        limitMs,
      ).unref();
    };
    intercept(runner, 'emit', (proceed, [name, state]) => {
      noteProgress(Object(state).period);
      if (name === 'finish') this.hasFinished = true;
      if (name === 'error') fail(failureFrom(state, file, 'hook'));
      return proceed();
    });
    this.follow(runner, events, fail);

    noteProgress();
    const loaded = this.load(file).catch((error: unknown) => fail(failureFrom(error, file, 'import')));
    // Once the process has nothing left to do, ava fails the tests that still wait, and goes on.
    for (let idle = 0; (await Promise.race([this.services.untilIdle(), givenUp])) !== 'given up'; idle++) {
      await Promise.race([loaded, new Promise((resolve) => setTimeout(resolve))]);
      if (this.hasFinished || Reflect.get(runner, 'nextTaskIndex') === 0 || idle > MAX_IDLE_TURNS) break;
    }
    clearTimeout(timer);
    if (Reflect.get(runner, 'nextTaskIndex') === 0) {
      this.hasFinished = true;
      events.failed({ kind: 'error', message: 'No tests found in the file.', by: 'import' }, true);
    }
  }

  async reset(): Promise<void> {
    if (!this.hasFinished) throw new Error('The test worker cannot be reset.');
  }

  private async load(file: string): Promise<void> {
    const load = (name: string): Promise<unknown> =>
      this.ava.providers
        .find((provider) => provider.canLoad(name))
        ?.load(name, { requireFn: createRequire(name) }) ?? loadTestFile(name, this.services.freshUrl);
    for (const entry of this.options.require ?? []) {
      const [name, ...args] = [entry].flat();
      const loaded = await load(
        createRequire(file).resolve(paths.resolve(this.options.projectDir, String(name))),
      );
      const setUp: unknown = typeof loaded === 'function' ? loaded : Object(loaded).default;
      if (typeof setUp === 'function' && typeof entry !== 'string') await setUp(...args);
    }
    await load(file);
  }

  /** Ava starts all tests at once. One that awaits nothing ends before the next starts, so that it overlaps with none. */
  private follow(runner: Runner, events: TestEvents, fail: (failure: Failure) => void): void {
    intercept(runner, 'runSingle', async (proceed, [given]) => {
      const runnable: Runnable = Object(given);
      const { title, metadata } = runnable;
      const test =
        metadata.type === 'test' ? { position: String(metadata.taskIndex), titles: [title] } : undefined;
      intercept(runnable, 'createExecutionContext', (create) => {
        const context: object = Object(create());
        watchAssertions(context, this.services.assertions, test?.position);
        return context;
      });
      if (test) events.started(test, this.ava.timeoutMs);
      const running = proceed();
      const isDone = runnable.finishing;
      if (test && isDone) events.ended(test);
      const result: RunnableResult = Object(await running);
      if (test && !isDone) events.ended(test);
      if (!result.passed) fail({ ...failureOf(result.error, test ? 'test' : 'hook'), test });
      return result;
    });
  }
}
