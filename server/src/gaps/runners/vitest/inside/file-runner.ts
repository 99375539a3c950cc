import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { FileRunner, TestEvents } from '../../../probe/host';
import { intercept, isObject } from '../../../probe/intercept';
import type { Failure, TestPlace } from '../../../probe/protocol';
import { openWindow, removeFirstWindow } from './environment';
import { parseModuleId } from './module-id';
import type { ModuleListener, Modules } from './modules';
import { divertRpc } from './rpc';
import { workerState, type Task, type TestRunner, type WorkerApi } from './worker-api';

export interface FileRunnerOptions {
  api: WorkerApi;
  reusable: boolean;
  ignoresUnhandledErrors: boolean;
  freshUrl: (id: string) => string;
  modules: (listener: ModuleListener) => Modules;
}

/** Runs a test file as vitest's own loop does, but again and again. */
export class VitestFileRunner implements FileRunner {
  readonly extensible: object[];
  private readonly state = workerState();
  private readonly api: WorkerApi;
  private readonly modules: Modules;
  private readonly renewsWindow: boolean;
  private events?: TestEvents;
  private closeWindow?: () => Promise<void>;

  constructor({ api, reusable, ignoresUnhandledErrors, freshUrl, modules }: FileRunnerOptions) {
    this.api = api;
    this.modules = modules({ evaluating: (id) => this.noteModule(id), external: freshUrl });
    divertRpc(this.state, (error) => {
      if (!ignoresUnhandledErrors)
        this.events?.failed({ kind: 'unhandled', message: `Unhandled: ${summaryOf(error)}` });
    });
    this.renewsWindow = reusable && this.state.environment.name !== 'node';
    if (this.renewsWindow) removeFirstWindow();
    this.limitSerializersToTheirRun();
    const registry: unknown = Reflect.get(globalThis, Symbol.for('$$jest-matchers-object'));
    const extensions = isObject(registry) ? [registry.matchers, registry.customEqualityTesters] : [];
    const asymmetric: unknown = Reflect.get(globalThis, Symbol.for('asymmetric-matchers-object'));
    const { chai, expect, vi } = api;
    this.extensible = [
      expect,
      vi,
      chai.Assertion.prototype,
      chai.config,
      chai.assert,
      asymmetric,
      ...extensions,
    ].filter(isObject);
  }

  async run(file: string, events: TestEvents): Promise<void> {
    const filepath = file.replaceAll(path.sep, '/');
    this.events = events;
    this.modules.reset();
    if (this.renewsWindow) this.closeWindow = await openWindow(this.state);
    this.state.filepath = filepath;
    const cleanups: (() => unknown)[] = [];
    const spec = { ...this.state.ctx.files[0], filepath, testLocations: undefined };
    const [task] = await this.api.startTests([spec], this.createRunner(events, cleanups));
    if (task?.result?.state === 'fail') events.failed(failureOf(task));
    // Fixtures with the scope of a worker end with the file, as a worker of a plain run does.
    for (const cleanup of cleanups) await cleanup();
  }

  async reset(): Promise<void> {
    const { vi, mocks } = this.api;
    vi.useRealTimers();
    vi.restoreAllMocks();
    vi.unstubAllGlobals();
    vi.unstubAllEnvs();
    vi.resetConfig();
    mocks?.clear();
    await this.closeWindow?.();
  }

  private createRunner(events: TestEvents, cleanups: (() => unknown)[]): TestRunner {
    const runner = new this.api.TestRunner(this.state.config);
    const stopOnFailure = (task: Task): void => {
      if (task.result?.state !== 'fail') return;
      events.failed(failureOf(task));
      // The method of the class only skips what is left; the instance's would also abort running tests.
      Reflect.apply(this.api.TestRunner.prototype.cancel, runner, ['test-failure']);
    };
    const after = (hook: keyof TestRunner, listen: (task: Task) => void): void => {
      const original = runner[hook];
      Reflect.set(runner, hook, async (task: Task) => {
        await Reflect.apply(original, runner, [task]);
        listen(task);
      });
    };
    after('onBeforeRunTask', (test) => {
      const runs = test.mode === 'run' || test.mode === 'queued';
      if (runs) events.started(() => placeOf(test), test.timeout ?? this.state.config.testTimeout);
    });
    after('onAfterRunTask', (test) => {
      events.ended(() => placeOf(test));
      stopOnFailure(test);
    });
    after('onAfterRunSuite', stopOnFailure);
    this.modules.equip(runner);
    return Object.assign(runner, {
      onCleanupWorkerContext: (cleanup: () => unknown) => cleanups.push(cleanup),
      onTestAnnotate: async (_test: Task, annotation: unknown) => annotation,
      onTestArtifactRecord: async (_test: Task, artifact: unknown) => artifact,
      getImportDurations: undefined,
    });
  }

  private noteModule(id: string): void {
    const { file, asText } = parseModuleId(id);
    if (file) this.events?.loaded(file, asText);
  }

  /** Vitest has no way to remove a snapshot serializer. */
  private limitSerializersToTheirRun(): void {
    intercept(this.api.expect, 'addSnapshotSerializer', (proceed, [serializer]) => {
      const run = this.events;
      if (!isObject(serializer) || typeof serializer.test !== 'function') return proceed();
      const { test } = serializer;
      const limited = {
        test: (value: unknown): unknown => run === this.events && Reflect.apply(test, serializer, [value]),
      };
      return proceed([Object.setPrototypeOf(limited, serializer)]);
    });
  }
}

function placeOf(task: Task): TestPlace {
  if (task === task.file) return { position: '', titles: [] };
  const suite = task.suite ?? task.file;
  const above = placeOf(suite);
  const index = suite.tasks?.indexOf(task);
  return {
    position: `${above.position}${above.position && '.'}${index}`,
    titles: [...above.titles, task.name],
  };
}

/** The first error in or below a failed task. */
function failureOf(task: Task): Failure {
  const below = task.tasks?.find((child) => child.result?.state === 'fail');
  const error = task.result?.errors?.[0];
  if (below && !error) return failureOf(below);
  const message = summaryOf(error);
  const kind = /\b(?:Test|Hook) timed out in \d+ms/.test(message) ? 'timeout' : 'error';
  return { kind, message, test: task.type === 'test' ? placeOf(task) : undefined };
}

function summaryOf(error: unknown): string {
  const text = isObject(error)
    ? [error.name, error.message].filter((part) => typeof part === 'string').join(': ')
    : String(error);
  return stripVTControlCharacters(text.split('\n')[0] ?? '').slice(0, 500);
}
