// The parts of `bun:test` that the probe uses. Only the main thread has it.
import { fromBun } from './api';

type Hook = (run: () => unknown, timeoutMs?: number) => void;

interface BunTest {
  beforeEach: Hook;
  afterEach: Hook;
  afterAll: Hook;
  expect: (subject: unknown) => object;
  mock: { module(name: string, exports: () => object): void };
}

export const bunTest: BunTest = fromBun('bun:test');
