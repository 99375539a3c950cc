// The private parts of ava that we use, in versions 4 to 8.

/** What ava gives the worker of one test file. */
export interface WorkerOptions {
  file: string;
  projectDir: string;
  require?: (string | [name: string, ...args: unknown[]])[];
  providerStates?: { type: string; state: unknown; protocol?: unknown }[];
  environmentVariables?: Record<string, string>;
  workerArgv?: string[];
  lineNumbers?: number[];
  chalkOptions: object;
  concurrency?: number;
  serial?: boolean;
  /** Such as `10s`. */
  timeout?: string;
}

/** What a worker tells ava. */
export interface WorkerEvent {
  type: string;
  title?: string;
  err?: SerializedError;
}

export interface SerializedError {
  name?: string;
  message?: string;
  assertion?: string;
  originalError?: unknown;
  formattedError?: string;
  formattedDetails?: { label: string; formatted: string }[];
}

/** A test or a hook. */
export interface Runnable {
  title: string;
  metadata: { type: string; taskIndex: number };
  /** Its function has returned. */
  finishing: boolean;
}

export interface RunnableResult {
  passed: boolean;
  error?: SerializedError & { cause?: unknown; savedError?: unknown };
}

export interface Runner {
  chain: Function;
  on(event: 'finish' | 'error', listener: (data: unknown) => void): void;
  interrupt(): void;
}

export interface Provider {
  canLoad(file: string): boolean;
  load(file: string, options: { requireFn: NodeJS.Require }): Promise<unknown>;
}

export interface Ava {
  Runner: new (options: object) => Runner;
  refs: { runnerChain: unknown };
  providers: Provider[];
  /** In milliseconds. The tests fail once nothing has happened for so long. */
  timeoutMs: number;
}
