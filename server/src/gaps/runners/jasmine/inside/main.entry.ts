// Starts jasmine with the command line in its arguments. Once that has its config and its files, it either reports a
// fresh run or becomes a test worker.
import Module, { createRequire } from 'node:module';
import path from 'node:path';
import { intercept } from '../../../probe/core/intercept';
import type { Failure } from '../../../probe/core/protocol';
import { commonPath } from '../../../probe/node/paths';
import { writeFileSync } from '../../../probe/node/real-fs';
import { takeJobs } from '../../../probe/node/worker/take-jobs';
import { isChosenHere } from '../../chosen-tests';
import { FRESH_RUN_VARIABLE, type FreshRunSettings } from '../messages';
import type { Jasmine, JasmineClass } from './api';
import { followSpecs } from './follow';
import { fileOf, SuiteRunner } from './suite-runner';

/** A compiler is loaded once. Any other helper may declare hooks and matchers, and is loaded for each run. */
const COMPILER = /[\\/]node_modules[\\/].*(?:register|tsx|ts-node|babel|swc|esbuild|source-map-support)/;

process.argv.splice(1, 1);
const JasmineItself: JasmineClass = createRequire(process.argv[1] ?? '')('../lib/jasmine');
const fresh: FreshRunSettings | null = JSON.parse(process.env[FRESH_RUN_VARIABLE] ?? 'null');
delete process.env[FRESH_RUN_VARIABLE];
const { stringify } = JSON;

let hasBegun = false;
intercept(JasmineItself.prototype, 'execute', (proceed, [files, filter], self) => {
  if (hasBegun || !(self instanceof JasmineItself)) return proceed();
  hasBegun = true;
  if (Array.isArray(files) && files.length > 0) {
    Object.assign(self, { specDir: '', specFiles: [] });
    self.addMatchingSpecFiles(files);
  }
  self.specFiles = self.specFiles.filter((file) => isChosenHere()(path.resolve(file)));
  // A verdict must not depend on the order that chance gives the specs.
  if (!self.env.configuration().seed) self.env.configure({ random: false });
  if (!fresh) return becomeWorker(self, filter);
  report(self, fresh);
  return proceed([[], filter]);
});
Module.runMain();

function report(run: Jasmine, { report: file, bails }: FreshRunSettings): void {
  const failures: Failure[] = [];
  const found = { testFiles: run.specFiles.map((spec) => path.resolve(spec)), testsRun: 0, failures };
  run.env.configure({ stopOnSpecFailure: bails });
  followSpecs(run, {
    started: () => found.testsRun++,
    ended: () => undefined,
    failed: (failure, isSummary) => (isSummary && failures.length > 0) || failures.push(failure),
  });
  process.prependListener('exit', () => writeFileSync(file, stringify(found)));
}

async function becomeWorker(configured: Jasmine, filter: unknown): Promise<void> {
  const setUp = [...configured.requires, ...configured.helperFiles];
  const compilers = setUp.filter((name) => COMPILER.test(fileOf(name)));
  for (const name of compilers) await configured.loader.load(name);
  for (const list of ['requires', 'helperFiles'] as const)
    configured[list] = configured[list].filter((name) => !compilers.includes(name));
  const members = configured.specFiles.map((file) => path.resolve(file));
  const hasGlobalSetUp = ['globalSetup_', 'globalTeardown_'].some((name) => Reflect.get(configured, name));
  await takeJobs(
    {
      // The files of a suite share their modules and hooks, so they are run as one.
      units:
        members.length > 0
          ? [{ path: commonPath(members), members, group: '', runsIn: 'reused worker' }]
          : [],
      freshBecause: hasGlobalSetUp ? 'the jasmine config has a global setup or teardown' : undefined,
      setupFiles: setUp.map(fileOf),
      serial: false,
    },
    (services) => new SuiteRunner(JasmineItself, configured, filter, services),
  );
}
