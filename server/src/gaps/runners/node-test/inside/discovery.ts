// Loaded into `node --test`. It notes the file and the flags of each process that Node would start, and starts none.
import { ChildProcess } from 'node:child_process';
import path from 'node:path';
import { intercept, isObject } from '../../../probe/intercept';
import type { Unit } from '../../../probe/protocol';

// Not in a wrapper such as tsx, nor in a loader's thread.
if (process.execArgv.includes('--test')) {
  const units: Unit[] = [];
  const isUnisolated = /--test-isolation[= ]none|--test-global-setup/.test(process.execArgv.join(' '));
  const report = async (): Promise<void> => {
    const { takeJobs } = await import('../../../probe/take-jobs');
    const plainBecause = isUnisolated
      ? 'node:test has a global setup, or runs its files in one process'
      : undefined;
    const serial = /--test-concurrency[= ]1\b/.test(process.execArgv.join(' '));
    await takeJobs({ units, plainBecause, setupFiles: [], serial }, () => {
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
    units.push({ path: file, group: '', hosting: 'single', nodeArgs });
    return proceed([{ ...options, file: path.join(file, 'nothing-to-start') }]);
  });
  process.once('beforeExit', () => void report());
}
