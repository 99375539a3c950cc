// Stands in for the process that `node --test` starts for a file.
import { takeJobs } from '../../../probe/node/worker/take-jobs';
import { NodeTestRunner } from './file-runner';

const forcesExit = process.argv.splice(2).includes('--test-force-exit');

// An `--import` that has declared hooks or tests has put them on a root that cannot be made again.
const hasRoot = process.listeners('beforeExit').some(({ name }) => name === 'exitHandler');

void takeJobs(
  { units: [], setupFiles: [], serial: false },
  (services) => new NodeTestRunner(services, forcesExit),
  {
    isSingleUse: hasRoot,
  },
);
