// The parts of jest that a test worker uses, in versions 27 to 30.

export interface GlobalHooks {
  globalSetup?: string;
  globalTeardown?: string;
}

export interface Configs {
  globalConfig: GlobalConfig;
  configs: ProjectConfig[];
}

export interface GlobalConfig extends GlobalHooks {
  detectOpenHandles?: boolean;
  forceExit?: boolean;
  maxWorkers: number;
  noStackTrace?: boolean;
  runInBand?: boolean;
  testTimeout?: number;
  workerIdleMemoryLimit?: number;
}

export interface ProjectConfig extends GlobalHooks {
  id: string;
  runner: string;
  runtime?: string;
  testRunner: string;
  setupFiles: string[];
  setupFilesAfterEnv: string[];
  snapshotSerializers: string[];
  testEnvironment: string;
  testEnvironmentOptions: { customExportConditions?: string[] };
  transform: [pattern: string, transformer: string][];
}

export interface Resolver {
  resolveModule(from: string, name: string, options: { conditions: string[] }): string;
  /** What `moduleNameMapper` gives. */
  resolveStubModuleName(from: string, name: string, options: { conditions: string[] }): string | null;
}

export interface Test {
  path: string;
  context: { config: ProjectConfig; resolver: Resolver };
}

export interface TestResult {
  testExecError?: unknown;
  numFailingTests: number;
  testResults: unknown[];
}

export interface TestRunner {
  on(event: 'test-file-success', listener: (args: [Test, TestResult]) => void): void;
  on(event: 'test-file-failure', listener: (args: [Test, unknown]) => void): void;
  runTests(tests: Test[], watcher: object, ...options: unknown[]): Promise<void>;
}

export type TestRunnerClass = new (globalConfig: GlobalConfig, context: object) => TestRunner;

export interface Environment {
  global: typeof globalThis;
  handleTestEvent?: (event: CircusEvent, state: CircusState) => unknown;
}

export interface Block {
  name: string;
  parent?: Block;
  children: object[];
}

export interface CircusTest {
  name: string;
  parent: Block;
  mode?: string;
  timeout?: number;
  invocations: number;
  /** An error, or an error and the one that remembers the place of its test or hook. */
  errors: unknown[];
}

export interface CircusEvent {
  name: string;
  test?: CircusTest;
  hook?: { type: string };
  error?: unknown;
}

export interface CircusState {
  currentlyRunningTest?: CircusTest | null;
  testTimeout: number;
}

export interface Transformer {
  _cache: { transformedFiles: Map<string, unknown> };
}

/** The text of each file that one realm has read, by its path. */
export type FileTexts = Map<string, string>;

/** What jest hands a runtime, which is all that there is of one test file before any of its code runs. */
export type RuntimeArguments = [
  config: ProjectConfig,
  environment: Environment,
  resolver: object,
  transformer: Transformer,
  texts: FileTexts,
];
