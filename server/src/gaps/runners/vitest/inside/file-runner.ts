import path from 'node:path';
import { intercept, isObject } from '../../../probe/core/intercept';
import { unhandledFailure } from '../../../probe/node/worker/failures';
import type { FileRunner, WorkerServices, TestEvents } from '../../../probe/node/worker/runtime';
import type { SharedState, Sequence } from '../messages';
import { watchChai } from './assertions';
import { openWindow, removeFirstWindow } from './environment';
import { parseModuleId } from './module-id';
import type { ModuleListener, Modules } from './modules';
import { divertRpc } from './rpc';
import { hasFailed, numberFiles } from './tasks';
import { watchTasks } from './watch-tasks';
import { workerState, type Task, type TestRunner, type WorkerApi } from './worker-api';

interface FileRunnerOptions extends WorkerServices {
  api: WorkerApi;
  reusable: boolean;
  ignoresUnhandledErrors: boolean;
  /** What it runs, unless it is asked for one member. */
  sequence?: Sequence;
  /** The files that a module was made from. */
  sourcesOf: (file: string) => string[];
  modules: (listener: ModuleListener) => Modules;
}

/** Runs a test file as vitest's own loop does, but again and again. */
export class VitestFileRunner implements FileRunner {
  readonly extensible: object[];
  private readonly state = workerState();
  private readonly api: WorkerApi;
  private readonly modules: Modules;
  private readonly renewsWindow: boolean;
  private readonly sequence?: Sequence;
  private readonly sourcesOf: FileRunnerOptions['sourcesOf'];
  private events?: TestEvents;
  /** The member of the sequence that is running. */
  private member?: string;
  private closeWindow?: () => Promise<void>;

  constructor(options: FileRunnerOptions) {
    const { api, reusable, ignoresUnhandledErrors, sequence, freshUrl, assertions, modules } = options;
    this.api = api;
    this.sequence = sequence;
    this.sourcesOf = options.sourcesOf;
    if (sequence) numberFiles(sequence.members.map(({ file }) => [file, path.resolve(file)]));
    this.modules = modules({ evaluating: (id) => this.noteModule(id), external: freshUrl });
    divertRpc(this.state, (error) => {
      if (!ignoresUnhandledErrors) this.events?.failed({ ...unhandledFailure(error), file: this.member });
    });
    this.renewsWindow =
      (reusable || sequence?.shares.window === false) && this.state.environment.name !== 'node';
    if (this.renewsWindow) removeFirstWindow();
    this.limitSerializersToTheirRun();
    watchChai(api, assertions);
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
    this.events = events;
    this.modules.reset();
    if (this.renewsWindow) this.closeWindow = await openWindow(this.state);
    const cleanups: (() => unknown)[] = [];
    const runner = this.createRunner(cleanups);
    const reportFile = watchTasks(runner, events, this.state.config.testTimeout);
    const asked = this.sequence?.members.find((member) => path.resolve(member.file) === file);
    const members = asked ? [asked] : this.sequence?.members;
    const specs = members?.map(({ file: filepath, tags }) => ({ filepath, fileTags: tags })) ?? [
      { filepath: file.replaceAll(path.sep, '/') },
    ];
    for (const [index, spec] of specs.entries()) {
      if (this.sequence && index > 0) await this.prepareNext(this.sequence.shares);
      this.member = this.sequence && path.resolve(spec.filepath);
      this.state.filepath = spec.filepath;
      const [first] = this.state.ctx.files;
      const [task] = await this.api.startTests(
        [typeof first === 'string' ? spec.filepath : { ...first, ...spec, testLocations: undefined }],
        runner,
      );
      if (task) reportFile(task);
      if (task && hasFailed(task) && !events.toEnd) break;
    }
    // Fixtures with the scope of a worker end with the run, as a worker of a fresh run does.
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

  /** What vitest does between two files in one worker. */
  private async prepareNext(shares: SharedState): Promise<void> {
    this.api.vi.resetConfig();
    this.api.vi.restoreAllMocks();
    if (!shares.modules) this.modules.reset();
    else if (!shares.mocks) this.modules.resetMocks();
    if (shares.window || !this.renewsWindow) return;
    await this.closeWindow?.();
    this.closeWindow = await openWindow(this.state);
  }

  private createRunner(cleanups: (() => unknown)[]): TestRunner {
    const runner = new this.api.TestRunner(this.state.config);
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
    if (file) for (const source of this.sourcesOf(file)) this.events?.loaded(source, asText);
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
