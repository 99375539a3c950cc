// The parts of bun that the probe uses.
import { createRequire } from 'node:module';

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

export const fromBun = createRequire(__filename);
export const bun: BunItself = Reflect.get(globalThis, 'Bun');
