import type { Failure } from '../probe/core/protocol';
import type { FreshRun, RunnerContext, TestRunner } from '../runners/runner';
import { isAmong } from '../runners/same-test';
import { BASELINE_LIMIT_MS } from './baseline';
import { failingBaseline } from './refusals';

/** The tests of one package, and where they run. */
export interface Suite {
  runner: TestRunner;
  context: RunnerContext;
}

/** A run stops after the first command that fails, and a flaky test may fail only in a later one. */
const MAX_RUNS = 4;

/** The test command with no mutant, to its end. */
export function runUnmutated(
  { runner, context }: Suite,
  files?: string[],
  setAside: Failure[] = [],
): Promise<FreshRun> {
  return runner.runFresh(context, { served: {}, files, setAside, limitMs: BASELINE_LIMIT_MS });
}

/**
 * Runs the test command until it passes without the tests that fail, which end up in `failures`. It refuses if the
 * runner does not say which those are, or if no test of the whole suite passes.
 */
export async function freshBaseline(
  suite: Suite,
  files?: string[],
  known: Failure[] = [],
): Promise<FreshRun> {
  const setAside = [...known];
  for (let runs = 1; ; runs++) {
    const run = await runUnmutated(suite, files, setAside);
    const { failure, failures = [], testsRun } = run;
    if (!failure) return { ...run, failures: setAside };
    const added = failures.filter((one) => !isAmong(one, setAside));
    const nothingPasses = !files && testsRun <= failures.filter(({ test }) => test?.titles.length).length;
    if (added.length === 0 || added.some(({ file }) => !file) || nothingPasses || runs === MAX_RUNS)
      throw await failingBaseline(suite.context, suite.runner, failure);
    setAside.push(...added);
  }
}
