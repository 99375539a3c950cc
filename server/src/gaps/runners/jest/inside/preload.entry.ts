// Loaded into every process of jest.
import { intercept, isObject } from '../../../probe/core/intercept';
import { afterLoading } from './after-loading';

// A verdict is about the tests alone, and ts-jest has no flag that turns its type check off.
afterLoading(/[\\/]ts-jest[\\/].*[\\/]config-set\.js$/, ({ ConfigSet }) => {
  if (isObject(ConfigSet) && isObject(ConfigSet.prototype))
    ConfigSet.prototype.shouldReportDiagnostics = (): boolean => false;
});

// With the timings of an earlier run, jest would run the next one in another order, or without workers.
afterLoading(/[\\/]@jest[\\/]test-sequencer[\\/]build[\\/]index\.js$/, ({ default: Sequencer }) =>
  intercept(Object(Sequencer).prototype, 'cacheResults', () => undefined),
);
