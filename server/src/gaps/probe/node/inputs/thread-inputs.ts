import type { InputWatch } from './input-watch';

/** The preload, the hosts and the module hooks are separate bundles, so they meet at a global. */
export const INPUT_WATCH = Symbol.for('ts-oracle.inputs');

/** The watch that the preload has started in this thread. */
export function threadInputs(): InputWatch | undefined {
  return Reflect.get(globalThis, INPUT_WATCH);
}
