// The parts of mocha that a test worker and the reporter use, in versions 8 to 12.
import type { EventEmitter } from 'node:events';

export interface MochaOptions {
  exit?: boolean;
  /** The files that are loaded before the tests. */
  file?: string[];
  parallel?: boolean;
  reporterOption?: Record<string, string>;
}

export interface Mocha {
  files: string[];
  options: MochaOptions;
  suite: Suite;
  lazyLoadFiles(enable: boolean): void;
  loadFilesAsync(): Promise<void>;
  run(done: (failures: number) => void): Runner;
  dispose(): void;
}

export interface MochaClass {
  new (options: object): Mocha;
  prototype: Mocha;
}

export interface Suite extends EventEmitter {
  parent?: Suite;
  suites: Suite[];
  tests: Runnable[];
}

export interface Runnable {
  type: 'test' | 'hook';
  file?: string;
  parent: Suite;
  /** For a hook, the test that it runs for. */
  ctx?: { currentTest?: Runnable };
  titlePath(): string[];
  timeout(): number;
  isPending(): boolean;
  retriedTest?(): Runnable | undefined;
}

export interface Runner extends EventEmitter {
  suite: Suite;
}
