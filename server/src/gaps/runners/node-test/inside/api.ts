// The private parts of node:test that a test worker uses, in Node 20 and later.
import type { EventEmitter } from 'node:events';

/** A test, a suite, a hook or the root. Only the last two have no parent. */
export interface TestNode {
  name: string;
  reportedType?: string;
  parent: TestNode | null;
  subtests: TestNode[];
  /** Its place among its siblings, from 1. Node 20 has none. */
  childNumber?: number;
  fn: () => void;
  timeout: number | null;
  skipped: boolean;
  isTodo?: boolean;
  filtered?: boolean;
  finished: boolean;
  error: TestError | null;
  reporter: EventEmitter & { resume(): void };
  diagnostics: string[];
  entryFile?: string;
  harness?: {
    success?: boolean;
    teardown(): unknown;
    snapshotManager?: { cache: Map<string, unknown> } | null;
  } | null;
}

export interface TestError {
  failureType?: string;
  cause?: unknown;
}

export interface NodeTest {
  run(options: { files: string[]; setup: () => Promise<void> }): unknown;
  mock: { reset(): void };
  snapshot?: object;
  assert?: { register(name: string, assertion: (...args: unknown[]) => unknown): void };
}
