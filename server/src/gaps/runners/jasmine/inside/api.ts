// The parts of jasmine that we use, in versions 4 to 7.

export interface Jasmine {
  env: Env;
  jasmine: { DEFAULT_TIMEOUT_INTERVAL: number };
  loader: { load(file: string): Promise<unknown> };
  projectBaseDir: string;
  specDir: string;
  specFiles: string[];
  helperFiles: string[];
  requires: string[];
  exitOnCompletion: boolean;
  addMatchingSpecFiles(patterns: string[]): void;
  addReporter(reporter: Reporter): void;
  clearReporters(): void;
  execute(files?: string[], filter?: unknown): Promise<unknown>;
}

export interface JasmineClass {
  new (options: { projectBaseDir: string }): Jasmine;
  prototype: Jasmine;
}

export interface Env {
  configuration(): { seed?: unknown; specFilter?: unknown };
  configure(options: object): void;
  beforeEach(hook: () => void): void;
  topSuite(): Node;
}

/** A suite or a spec. */
export interface Node {
  id: string;
  description: string;
  children?: Node[];
}

export interface Result {
  id: string;
  status?: string;
  failedExpectations?: FailedExpectation[];
}

export interface FailedExpectation {
  /** Empty for an error that was thrown. */
  matcherName?: string;
  message: string;
  globalErrorType?: string;
}

export interface Reporter {
  specStarted?(result: Result): void;
  specDone?(result: Result): void;
  suiteDone?(result: Result): void;
  jasmineDone?(result: Omit<Result, 'id'> & { overallStatus: string; incompleteReason?: string }): void;
}
