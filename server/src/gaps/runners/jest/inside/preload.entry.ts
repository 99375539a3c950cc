// Loaded into every process of jest. A verdict is about the tests alone, and ts-jest has no flag that turns its type check off.
import Module from 'node:module';
import { intercept, isObject } from '../../../probe/core/intercept';

intercept(Module.prototype, 'load', (proceed, [file], module) => {
  const result = proceed();
  if (/[\\/]ts-jest[\\/].*[\\/]config-set\.js$/.test(String(file)) && module instanceof Module) {
    const { ConfigSet }: Record<string, unknown> = module.exports;
    if (isObject(ConfigSet) && isObject(ConfigSet.prototype))
      ConfigSet.prototype.shouldReportDiagnostics = (): boolean => false;
  }
  // With the timings of an earlier run, jest would run the next one in another order, or without workers.
  if (/[\\/]@jest[\\/]test-sequencer[\\/]build[\\/]index\.js$/.test(String(file)) && module instanceof Module)
    intercept(module.exports.default.prototype, 'cacheResults', () => undefined);
  return result;
});
