// The reporter of a fresh run. Mocha's own for JSON can write to a file only from version 9 on.
import { describeError, kindOf } from '../../../probe/node/worker/failures';
import { writeFileSync } from '../../../probe/node/real-fs';
import type { Reported } from '../../process/fresh-run';
import type { MochaOptions, Runnable, Runner } from './api';

const { stringify } = JSON;

module.exports = function report(runner: Runner, { reporterOption }: MochaOptions): void {
  const files = new Set<string>();
  const found: Required<Pick<Reported, 'testsRun' | 'failures'>> = { testsRun: 0, failures: [] };
  runner.on('test end', (test: Runnable) => {
    if (test.file) files.add(test.file);
    if (!test.isPending()) found.testsRun++;
  });
  runner.on('fail', (failed: Runnable, error: unknown) => {
    const test = failed.type === 'test' ? failed : failed.ctx?.currentTest;
    const said = describeError(error);
    found.failures.push({
      kind: kindOf(said.message),
      ...said,
      file: failed.file,
      test: { position: '#0', titles: test?.titlePath() ?? [] },
    });
  });
  runner.once('end', () =>
    writeFileSync(
      decodeURIComponent(reporterOption?.report ?? ''),
      stringify({ ...found, testFiles: [...files] }),
    ),
  );
};
