// The parts of vitest's main process that the driver uses, in versions 3, 4 and 5. Members marked private may change.
import type { BrowserConfig, BrowserServer, BrowserSessions } from './browser/api';

export interface Vitest {
  version: string;
  config: ProjectConfig & {
    root: string;
    sequence: { sequencer: new (vitest: Vitest) => { sort(all: Specification[]): Promise<Specification[]> } };
  };
  /** Private. */
  cache: { stats?: { populateStats?(root: string, specifications: Specification[]): Promise<void> } };
  /** Private. */
  _browserSessions?: BrowserSessions;
  projects: Project[];
  getRootProject(): Project;
  globTestSpecifications(filters: string[]): Promise<Specification[]>;
  runTestSpecifications(specifications: Specification[]): Promise<unknown>;
  invalidateFile(file: string): void;
  close(): Promise<void>;
  /** Private. */
  initializeGlobalSetup(specifications: Specification[]): Promise<void>;
  /** Private. Unlike `runTestSpecifications`, it starts a worker while others run. */
  pool?: { runTests(specifications: Specification[], invalidates: string[]): Promise<void> };
}

export interface Specification {
  moduleId: string;
  pool: string;
  project: Project;
}

export interface Project {
  name: string;
  config: ProjectConfig;
  /** As a worker gets it. */
  serializedConfig: Pick<ProjectConfig, 'poolOptions'>;
  vite: {
    config: {
      configFile?: string;
      configFileDependencies: string[];
      server: { fs: { allow: string[] } };
      plugins: { name: string; load?: unknown; transform?: unknown }[];
      esbuild?: { jsxInject?: string };
      oxc?: { jsxInject?: string };
    };
    environments?: Record<
      string,
      { pluginContainer: PluginContainer; transformRequest(url: string): Promise<{ deps?: string[] } | null> }
    >;
    /** All that Vite 5 has. */
    pluginContainer: PluginContainer;
  };
  browser?: BrowserServer;
  /** Private. It sets `browser`. */
  _initBrowserProvider?(): Promise<void>;
  getProvidedContext?(): object;
  createSpecification(file: string, lines: number[], pool: string): Specification;
}

export interface PluginContainer {
  resolveId(id: string, importer: string, options: { ssr: boolean }): Promise<{ id: string } | null>;
}

export interface ProjectConfig {
  runner?: string;
  browser?: BrowserConfig;
  attachmentsDir?: string;
  environment: string;
  environmentMatchGlobs?: unknown[];
  setupFiles: string[];
  globalSetup: string[];
  snapshotSerializers?: string[];
  snapshotEnvironment?: string;
  /** The options, or a module that has them. */
  diff?: object | string;
  isolate?: boolean;
  fileParallelism?: boolean;
  minWorkers?: number;
  maxWorkers?: number;
  poolOptions?: Record<
    string,
    {
      execArgv?: string[];
      isolate?: boolean;
      singleFork?: boolean;
      singleThread?: boolean;
      maxForks?: number;
      maxThreads?: number;
    }
  >;
  onUnhandledError?: unknown;
  dangerouslyIgnoreUnhandledErrors?: boolean;
  experimental?: { viteModuleRunner?: boolean; fsModuleCache?: boolean };
}
