// Loaded into every process of jest.
import Module from 'node:module';
import { intercept } from '../../../probe/core/intercept';
import { parseOnDemand, skipTypeCheck } from './ts-jest';

/** What is done to a module's exports once it has loaded. */
const CHANGES: [file: RegExp, change: (exported: Record<string, unknown>) => void][] = [
  [/[\\/]ts-jest[\\/].*[\\/]config-set\.js$/, skipTypeCheck],
  [/[\\/]ts-jest[\\/].*[\\/]ts-compiler\.js$/, parseOnDemand],
  [/[\\/]@jest[\\/]test-sequencer[\\/]build[\\/]index\.js$/, keepNoTimings],
];

/** With the timings of an earlier run, jest would run the next one in another order, or without workers. */
function keepNoTimings({ default: Sequencer }: Record<string, unknown>): void {
  intercept(Object(Sequencer).prototype, 'cacheResults', () => undefined);
}

intercept(Module.prototype, 'load', (proceed, [file], module) => {
  const result = proceed();
  for (const [pattern, change] of CHANGES)
    if (pattern.test(String(file)) && module instanceof Module) change(module.exports);
  return result;
});
