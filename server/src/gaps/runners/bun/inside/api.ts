// The parts of bun that the probe uses.
import { createRequire } from 'node:module';

type Hook = (run: () => unknown, timeoutMs?: number) => void;

interface Loaded {
  contents: string;
  loader: string;
}

interface BunItself {
  plugin(plugin: {
    name: string;
    setup(build: {
      onLoad(options: { filter: RegExp }, load: (file: { path: string }) => Loaded): void;
    }): void;
  }): void;
  file(path: string): object;
  $: Function;
}

interface BunTest {
  beforeEach: Hook;
  afterEach: Hook;
  afterAll: Hook;
  expect: (subject: unknown) => object;
  mock: { module(name: string, exports: () => object): void };
}

export const fromBun = createRequire(__filename);
export const bun: BunItself = Reflect.get(globalThis, 'Bun');
export const bunTest: BunTest = fromBun('bun:test');
