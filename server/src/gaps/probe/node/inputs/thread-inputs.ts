import { INPUT_WATCH } from './input-log';
import type { InputWatch } from './input-watch';

/** The watch that the preload has started in this thread. */
export function threadInputs(): InputWatch | undefined {
  return Reflect.get(globalThis, INPUT_WATCH);
}
