import type {
  FileRun,
  ImportRequest,
  ResolvedImport,
  WorkerSettings,
  TestJob,
  TestUnit,
} from '../../probe/core/protocol';
import type { SourceChange, MainProcessUse } from '../runner';

/** The environment variable that names a folder for what a fresh run in browser mode saves. */
export const OUTPUT_VARIABLE = 'TS_ORACLE_BROWSER_OUTPUT';

/** Where the tests are bundled before vitest sees them: by module, the files that it was made from. */
export type Bundles = Record<string, string[]>;

/** The modules whose code has changed. */
export interface CodeChange {
  files: string[];
  bundles: Bundles;
}

export interface OpenRequest {
  /** The folder of the package whose program the test script calls. */
  home: string;
  args: string[];
  scratch: string;
}

export interface TestWorkerSettings extends WorkerSettings {
  /** The folder of vitest. */
  home: string;
  ignoresUnhandledErrors: boolean;
  sequence?: Sequence;
  bundles: Bundles;
}

/** One test file of one vitest project. */
interface Spec {
  file: string;
  project: string;
}

/** What one test file leaves for the next in its worker, besides globals. */
export interface SharedState {
  modules: boolean;
  mocks: boolean;
  window: boolean;
}

/** Test files that share a worker, and so are run as one. */
export interface Sequence {
  members: { file: string; tags: string[] }[];
  shares: SharedState;
}

/** What a test worker is started for: the file, or the sequence that starts with it. */
export interface WorkerSpec extends Spec {
  group: string;
  sequence?: Sequence;
}

export interface WorkerIdentity {
  /** The number that the test worker was started with. */
  workerId: number;
  pid: number;
  threadId: number;
}

export interface Discovery {
  /** `loadsAtStart`: vitest loads code of the project into a worker before the worker gets a job. */
  specs: (WorkerSpec & { runsIn: TestUnit['runsIn']; loadsAtStart: boolean })[];
  freshBecause?: string;
  configFiles: string[];
  setupFiles: string[];
  serial: boolean;
  ignoresUnhandledErrors: boolean;
  /** By project, what is loaded with each test file. A project whose plugins may add imports is left out. */
  loadedWithTests: Record<string, string[]>;
}

/** The driver is the process that holds vitest and its Vite servers. */
export type DriverApi = {
  open(request: OpenRequest): Promise<Discovery>;
  start(settings: Omit<WorkerSettings, 'reusable'>): Promise<Bundles>;
  /** Nothing if a file may have become a test, or asks for another environment. */
  refresh(change: SourceChange): Promise<CodeChange | undefined>;
  /** Settles when that test worker has ended. */
  runWorker(spec: Spec & { workerId: number }): Promise<void>;
  stopWorker(worker: WorkerIdentity): Promise<void>;
  resolveImports(project: string, requests: ImportRequest[]): Promise<ResolvedImport[]>;
  mainProcessUse(): MainProcessUse;
};

export type TestWorkerApi = {
  configure(settings: TestWorkerSettings): Promise<void>;
  run(job: TestJob): Promise<FileRun>;
  forgetCode(change: CodeChange): Promise<void>;
};

/** Each process that connects says first who it is. */
export type SessionApi = {
  hello(worker?: WorkerIdentity): void;
};
