// The first `--require` of mocha's own command line. Once that has its options and its files, it becomes a test worker.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Chai } from '../../../probe/core/capture/chai';
import { intercept } from '../../../probe/core/intercept';
import { commonPath } from '../../../probe/node/paths';
import type { FoundTests } from '../../../probe/core/protocol';
import { takeJobs } from '../../../probe/node/worker/take-jobs';
import type { Mocha } from './api';
import { fromProject, MochaItself } from './running-mocha';
import { SuiteRunner } from './suite-runner';

let configured: Mocha | undefined;

// A parallel run loads no files, and goes straight to `run`.
for (const method of ['loadFilesAsync', 'run']) {
  intercept(MochaItself.prototype, method, (proceed, _, self) => {
    if (configured || !(self instanceof MochaItself)) return proceed();
    configured = self;
    return becomeWorker(self);
  });
}

async function becomeWorker(mocha: Mocha): Promise<void> {
  const chai = await loadChai();
  await takeJobs(describe(mocha), (services) => new SuiteRunner(MochaItself, mocha, chai, services));
}

/** The files of a suite share their modules and root hooks, so they are run as one. */
function describe({ files, options }: Mocha): FoundTests {
  const members = files.map((file) => path.resolve(file));
  return {
    units:
      members.length > 0 ? [{ path: commonPath(members), members, group: '', runsIn: 'reused worker' }] : [],
    freshBecause: options.parallel ? 'mocha runs in parallel mode' : undefined,
    setupFiles: [],
    serial: false,
  };
}

async function loadChai(): Promise<Chai | undefined> {
  try {
    const loaded = await import(pathToFileURL(fromProject.resolve('chai')).href);
    return loaded.default ?? loaded;
  } catch {
    return undefined;
  }
}
