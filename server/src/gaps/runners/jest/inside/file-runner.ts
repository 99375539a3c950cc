import { AsyncLocalStorage } from 'node:async_hooks';
import { createRequire } from 'node:module';
import { intercept, isObject } from '../../../probe/core/intercept';
import { SWITCH } from '../../../probe/core/protocol';
import { ASSERT_MODULE, callingOk } from '../../../probe/node/capture/callable-assert';
import { threadInputs } from '../../../probe/node/inputs/thread-inputs';
import { toDiskName } from '../../../probe/node/paths';
import { failureFrom, unhandledFailure } from '../../../probe/node/worker/failures';
import { watchNondeterministicSources } from '../../../probe/node/worker/nondeterministic-sources';
import type { FileRunner, TestEvents } from '../../../probe/node/worker/runtime';
import type { ProcessServices } from '../../../probe/node/worker/take-jobs';
import { WorkAfterTests } from './after-tests';
import type { GlobalConfig, RuntimeArguments, Test, TestResult, TestRunnerClass, Transformer } from './api';
import { followCircus, type ProjectRun } from './circus';
import { speedUpInternalModules } from './internal-modules';
import { PackageFiles } from './package-files';
import { speedUpGlobals, reuseScripts } from './scripts';
import { stacksFor, type Stacks } from './stacks';

interface JestRun {
  /** Resolves as the package `jest-runner` does. */
  fromRunner: NodeJS.Require;
  globalConfig: GlobalConfig;
  context: object;
  tests: Test[];
  watcher: object;
}

/** Runs a test file as jest's own runner does in band, but again and again. Jest gives each run a new realm (VM context). */
export class JestFileRunner implements FileRunner {
  readonly extensible = [];
  private readonly TestRunner: TestRunnerClass;
  private readonly storages = new Set<AsyncLocalStorage<unknown>>();
  private readonly stacks: Stacks;
  private readonly texts = new Map<unknown, unknown>();
  private readonly packages = new PackageFiles();
  private readonly resolverClasses = new Set<object>();
  private hasRealm = false;
  private readonly late: WorkAfterTests;
  private current?: ProjectRun;

  constructor(
    private readonly jest: JestRun,
    private readonly services: ProcessServices,
  ) {
    if (services.settings.reusable) {
      reuseScripts();
      speedUpGlobals(() => !this.hasRealm);
    }
    this.TestRunner = jest.fromRunner('./index.js').default;
    this.stacks = stacksFor(jest.fromRunner);
    this.late = new WorkAfterTests(services);
    // Loading it adds a global that cannot be removed, which would stop the worker from being reused after its first run.
    createRequire(jest.fromRunner.resolve('@jest/transform'))('write-file-atomic');
    const construct = (target: Function, args: RuntimeArguments): object => {
      this.prepare(args);
      const runtime: object = Reflect.construct(target, args);
      this.stacks.serve(runtime, args[1].global);
      speedUpInternalModules(runtime);
      // `assert(value)` is the module itself.
      intercept(runtime, '_requireCoreModule', (proceed, [name]) =>
        ASSERT_MODULE.test(String(name)) ? callingOk(Object(proceed())) : proceed(),
      );
      return runtime;
    };
    const exported = jest.fromRunner('jest-runtime');
    // The runner asks for it anew for each file.
    const module = jest.fromRunner.cache[jest.fromRunner.resolve('jest-runtime')] ?? { exports: {} };
    module.exports = { ...exported, __esModule: true, default: new Proxy(exported.default, { construct }) };
    // Circus leaves one behind in each run, and each slows down every promise.
    intercept(AsyncLocalStorage.prototype, 'run', (proceed, _, storage) => {
      if (storage instanceof AsyncLocalStorage) this.storages.add(storage);
      return proceed();
    });
  }

  async run(file: string, events: TestEvents): Promise<void> {
    const { globalConfig, tests } = this.jest;
    const inProjects = tests.filter(({ path }) => path === file);
    this.late.begin();
    let hasFailed = false;
    for (const [index, test] of inProjects.entries()) {
      const position = inProjects.length > 1 ? String(index) : '';
      if (!(await this.passes(test, { file, position, events }))) hasFailed = true;
      if (hasFailed && !events.toEnd) return;
    }
    // Jest ends its workers by force and ignores their exit codes. With none, it waits for whatever the tests have left.
    if (hasFailed || globalConfig.forceExit || !runsInBand(globalConfig, tests)) return;
    const failure = await this.late.finish();
    if (failure) events.failed(failure, true);
  }

  async reset(): Promise<void> {
    for (const storage of this.storages) storage.disable();
    this.storages.clear();
    this.packages.dropIfInDoubt();
    // Jest copies `process` for each realm, and this log of Node's is most of it.
    Object(Reflect.get(process, 'moduleLoadList')).length = 0;
  }

  private async passes(test: Test, run: ProjectRun): Promise<boolean> {
    this.current = run;
    this.hasRealm = false;
    const { file, events } = run;
    const { globalConfig, context, watcher } = this.jest;
    // We do not read jest's own report of a failure, so skip its code frame.
    const runner = new this.TestRunner({ ...globalConfig, noStackTrace: true }, context);
    runner.on('test-file-failure', ([, error]) => events.failed(failureFrom(error, file, 'import'), true));
    let hasPassed = false;
    runner.on('test-file-success', ([, result]) => {
      const error = errorOf(result);
      hasPassed = error === undefined;
      const isCount = result.numFailingTests > 0 && !result.testExecError;
      if (error) events.failed({ ...failureFrom(error, file, 'hook'), isCount }, true);
    });
    listenForErrors(events);
    // Jest 27 takes three callbacks first.
    const unused = Array.from({ length: runner.runTests.length - 3 });
    await runner.runTests([test], watcher, ...unused, { serial: true });
    // Circus has taken all listeners away.
    listenForErrors(events);
    return hasPassed;
  }

  private prepare([config, environment, resolver, transformer, texts]: RuntimeArguments): void {
    if (!this.current) return;
    this.hasRealm = true;
    const { events } = this.current;
    const { settings, assertions, unwatched, noteNondeterminism } = this.services;
    Object.defineProperty(environment.global, SWITCH, { value: Reflect.get(globalThis, SWITCH) });
    watchNondeterministicSources(noteNondeterminism, environment.global);
    threadInputs()?.watchRealm(environment.global);
    this.watchResolver(resolver.constructor);
    followCircus(environment, this.current, assertions);
    mute(environment.global.console);
    this.late.watchRealm(environment.global);
    this.packages.offer(texts);
    for (const method of ['transform', 'transformAsync', 'transformJson']) {
      intercept(transformer, method, (proceed, [module, options, text]) => {
        const compile = (): unknown => {
          events.loaded(String(module), false);
          const source = settings.served[toDiskName(String(module))] ?? text;
          this.forgetOtherText(transformer, module, source);
          // A compiler reads the files that this one imports, which no test sees, and Babel calls `assert`.
          return unwatched(() => assertions.paused.during(() => proceed([module, options, source])));
        };
        return this.packages.compiled(
          String(module),
          text,
          JSON.stringify([config.id, method, options]),
          compile,
        );
      });
    }
  }

  private watchResolver(resolverClass: object): void {
    if (this.resolverClasses.has(resolverClass)) return;
    this.resolverClasses.add(resolverClass);
    for (const name of ['findNodeModule', 'findNodeModuleAsync'])
      this.services.files.watchResolver(
        resolverClass,
        name,
        (options) => isObject(options) && options.basedir,
      );
  }

  /** Jest keeps what it compiled by the path and date of the file. */
  private forgetOtherText({ _cache: memo }: Transformer, module: unknown, text: unknown): void {
    if ((this.texts.get(module) ?? text) !== text) {
      memo.transformedFiles.clear();
      this.stacks.forget();
    }
    this.texts.set(module, text);
  }
}

/** As jest decides it with an empty cache. */
function runsInBand(config: GlobalConfig, tests: Test[]): boolean {
  if (config.runInBand || config.detectOpenHandles) return true;
  return !config.workerIdleMemoryLimit && (config.maxWorkers <= 1 || tests.length === 1);
}

/** Unlike `--silent`, this lets jest replace `_log` once the tests are done, with one that fails the run. */
function mute(testConsole: object): void {
  for (const method of ['_log', '_logError']) intercept(testConsole, method, () => undefined);
}

function listenForErrors(events: TestEvents): void {
  for (const event of ['uncaughtException', 'unhandledRejection'])
    process.on(event, (error) => events.failed(unhandledFailure(error)));
}

/** What fails a file besides its tests. */
function errorOf({ testExecError, testResults, numFailingTests }: TestResult): unknown {
  if (testResults.length === 0) return testExecError ?? 'Your test suite must contain at least one test.';
  return testExecError ?? (numFailingTests > 0 ? 'Jest counted a failure.' : undefined);
}
