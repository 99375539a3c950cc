// The parts of a vitest worker that a test worker uses, in versions 2 to 5. Nearly all are private.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

/** The key of a test worker's number among the provided values, in vitest 2. */
export const WORKER_ID = 'ts-oracle:worker';

export interface WorkerState {
  config: WorkerConfig;
  ctx: {
    /** Vitest 2 has only the paths. */
    files: (string | { filepath: string; testLocations?: number[] })[];
    providedContext: { [WORKER_ID]?: number };
    environment: { options?: object | null };
  };
  environment: {
    name: string;
    setup(global: object, options: object): Promise<{ teardown(global: object): unknown }>;
  };
  filepath?: string;
  rpc: object;
}

interface WorkerConfig {
  testTimeout: number;
  environmentOptions?: object;
}

export interface Task {
  name: string;
  type: string;
  mode: string;
  timeout?: number;
  suite?: Task;
  file: Task;
  tasks?: Task[];
  concurrent?: boolean;
  filepath?: string;
  /** A hook that threw stays in the state `run`. */
  result?: { state: string; errors?: TaskError[]; hooks?: Record<string, string> };
}

interface TaskError {
  name?: string;
  message?: string;
  stack?: string;
  diff?: string;
}

export interface TestRunner {
  cancelRun: boolean;
  onBeforeRunTask: (test: Task) => Promise<void>;
  onAfterRunTask: (test: Task) => unknown;
  onAfterRunSuite: (suite: Task) => Promise<void>;
}

export interface WorkerApi {
  TestRunner: new (config: WorkerConfig) => TestRunner;
  startTests: (files: (string | object)[], runner: TestRunner) => Promise<Task[]>;
  vi: Record<
    'useRealTimers' | 'unstubAllGlobals' | 'unstubAllEnvs' | 'restoreAllMocks' | 'resetConfig',
    () => void
  >;
  expect: object;
  chai: { Assertion: { prototype: object }; config: object; assert: object; expect: object };
  /** Vitest 2 and 3 keep every mock here for ever. */
  mocks?: Set<unknown>;
}

export function workerState(): WorkerState {
  return Reflect.get(globalThis, '__vitest_worker__');
}

/** By file, as our own folder cannot resolve the project's vitest by name. */
export async function loadWorkerApi(home: string): Promise<WorkerApi> {
  const file = (name: string): string => path.join(home, 'dist', `${name}.js`);
  const load = (
    name: string,
  ): Promise<WorkerApi & { VitestTestRunner: WorkerApi['TestRunner']; SpyModule: WorkerApi }> =>
    import(pathToFileURL(file(name)).href);
  const [index, internal] = await Promise.all([load('index'), load('browser')]);
  const TestRunner =
    'TestRunner' in index || !existsSync(file('runners'))
      ? index.TestRunner
      : (await load('runners')).VitestTestRunner;
  return { ...index, TestRunner, startTests: internal.startTests, mocks: internal.SpyModule.mocks };
}
