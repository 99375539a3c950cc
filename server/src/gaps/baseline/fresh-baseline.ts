import type { Failure } from '../probe/core/protocol';
import { BASELINE_LIMIT_MS, type FreshRun, type RunnerContext, type TestRunner } from '../runners/runner';
import { isAmong } from '../runners/same-test';
import { failingBaseline } from './refusals';

/** The tests of one package, and where they run. */
export interface Suite {
  runner: TestRunner;
  context: RunnerContext;
}

/** A run stops after the first command that fails, and a flaky test may fail only in a later one. */
const MAX_RUNS = 4;

/** The test command as it runs without us, to its end. It shows whether a failure is the tests' fault or ours. */
export function runBare({ runner, context }: Suite, files?: string[]): Promise<FreshRun> {
  return runner.runFresh(context, {
    served: {},
    files,
    setAside: [],
    isBare: true,
    limitMs: BASELINE_LIMIT_MS,
  });
}

/**
 * Runs the test command until it passes without the tests that fail, which end up in `failures`. It refuses if the
 * runner does not say which those are, or if no test of the whole suite passes. `known` are the failures of an earlier
 * baseline, after which a new one is a flaky test.
 */
export async function freshBaseline(suite: Suite, files?: string[], known?: Failure[]): Promise<FreshRun> {
  const { runner, context } = suite;
  const setAside = [...(known ?? [])];
  for (let runs = 1; ; runs++) {
    const run = await runner.runFresh(context, { served: {}, files, setAside, limitMs: BASELINE_LIMIT_MS });
    const { failure, failures = [], testsRun } = run;
    if (!failure) return { ...run, failures: setAside };
    const isOurs = runs === 1 && !known && !failure.foundNoTests && (await failsOnlyWithUs(suite, files));
    const added = failures.filter((one) => !isAmong(one, setAside));
    const nothingPasses = !files && testsRun <= failures.filter(({ test }) => test?.titles.length).length;
    if (added.length === 0 || added.some(({ file }) => !file) || nothingPasses || runs === MAX_RUNS)
      throw await failingBaseline(context, runner, { ...failure, isOurs });
    setAside.push(...added.map((one) => ({ ...one, isOurs })));
  }
}

/** Two passes in a row, so that a test which fails every other time is not taken for our fault. */
async function failsOnlyWithUs(suite: Suite, files?: string[]): Promise<boolean> {
  return !(await runBare(suite, files)).failure && !(await runBare(suite, files)).failure;
}
