// Loaded into `node --test`. It notes the file and the flags of each process that Node would start, and starts none.
import { ChildProcess } from 'node:child_process';
import path from 'node:path';
import { intercept, isObject } from '../../../probe/core/intercept';
import type { TestUnit } from '../../../probe/core/protocol';

// Not in a wrapper such as tsx, nor in a loader's thread.
if (process.execArgv.includes('--test')) {
  const units: TestUnit[] = [];
  const flags = process.execArgv.join(' ');
  const isUnisolated = /test-isolation[= ]none|--test-global-setup/.test(flags);
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  // Only from 22.8 on can Node make a new root for the tests. Mocks of modules outlive a root.
  const canRunAgain = major * 100 + minor >= 2208 && !flags.includes('test-module-mocks');
  const report = async (): Promise<void> => {
    const { takeJobs } = await import('../../../probe/node/worker/take-jobs');
    const freshBecause = isUnisolated
      ? 'node:test has a global setup, or runs its files in one process'
      : undefined;
    const serial = /--test-concurrency[= ]1\b/.test(flags);
    await takeJobs({ units, freshBecause, setupFiles: [], serial }, () => {
      throw new Error('This process only finds the tests.');
    });
  };
  intercept(ChildProcess.prototype, 'spawn', (proceed, [options]) => {
    if (
      !isObject(options) ||
      !Array.isArray(options.args) ||
      !String(options.envPairs).includes('NODE_TEST_CONTEXT=')
    )
      return proceed();
    const [, ...nodeArgs] = options.args.map(String);
    const file = path.resolve(nodeArgs.pop() ?? '');
    units.push({ path: file, group: '', runsIn: canRunAgain ? 'reused worker' : 'new worker', nodeArgs });
    throw new Error('This process only finds the tests.');
  });
  process.once('beforeExit', () => void report());
}
