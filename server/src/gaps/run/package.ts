// The start and the end of one package's part of a run.
import { relativeTo } from '../../files';
import type { Restraint } from '../instrument/left-as-written';
import type { BaselineOutcome } from '../model';
import type { TestRunner } from '../runners/runner';
import { rememberFiles, type OpenPackage } from './package-pool';
import { NOTES } from './messages';
import { PackageResults } from './package-results';
import { overridesRunner, type PackageTarget, type Run } from './prepare';

export interface SetUp {
  runner: TestRunner;
  /** The test script has other steps, and the tests are not known to need them. */
  skipsSteps: boolean;
  /** Tests have failed without the steps. If they pass now, they need them. */
  triesSteps?: boolean;
  /** The tests load this file in place of the source, and no step of the test script builds it. */
  builtFile?: string;
  /** The files that an earlier try has shown to need less instrumentation. */
  restraints?: Map<string, Restraint>;
}

export interface PackageRun extends PackageTarget, SetUp {
  run: Run;
  /** The cache, the planner and the test suite, which may be warm from an earlier run. */
  state: OpenPackage;
  results: PackageResults;
  /** The suite has been told of all changes up to this run. */
  isSuiteCurrent?: boolean;
  /** Lists the project files that have changed since the baseline. */
  changedFiles?: () => string[];
  abort: () => void;
}

export async function openPackage(run: Run, target: PackageTarget & SetUp): Promise<PackageRun> {
  const { root, pool, request, services } = run;
  const context = { root, node: request.node, tests: run.tests, isBackground: pool.limit > 0 };
  const runner =
    (await target.runner.setUp?.(
      { ...context, signal: run.stop },
      {
        top: run.tree.top,
        builtFile: target.builtFile,
        skipsSteps: target.skipsSteps || pool.isWarm(target.runner),
        onStart: (command) => run.collector.note(NOTES.scriptStarts(command)),
        onFailure: (command, message) => run.collector.note(NOTES.scriptFailed(command, message)),
      },
    )) ?? target.runner;
  const state = await pool
    .take(runner, context, { workers: run.workers, build: services.build })
    .catch(async (error: unknown) => {
      await runner.tearDown?.();
      throw error;
    });
  const abort = (): void => state.suite.abort();
  if (services.signal.aborted) abort();
  services.signal.addEventListener('abort', abort);
  return { ...target, runner, run, state, abort, results: new PackageResults(run, state) };
}

export async function closePackage(pkg: PackageRun, keepsWarm = true): Promise<void> {
  const { run, state } = pkg;
  try {
    if (pkg.isSuiteCurrent && state.suite.isWarm && run.pool.limit > 0) rememberFiles(state, run.tree);
    await pkg.results.finish();
    const changed = pkg.changedFiles?.() ?? [];
    run.collector.markChangedDuringRun(changed);
    // A run is superseded when the user saves a file, and that change needs no warning.
    if (changed.length > 0 && !run.services.superseded?.aborted)
      run.collector.note(NOTES.changedFiles(changed));
  } finally {
    run.services.signal.removeEventListener('abort', pkg.abort);
    if (!keepsWarm || pkg.runner.tearDown) await state.suite.stopRunner();
    await run.pool.release(state).finally(() => pkg.runner.tearDown?.());
  }
}

/** Tells the health review whether the package's tests pass. */
export async function reportBaseline(
  { run, runner }: Pick<PackageRun, 'run' | 'runner'>,
  outcome: BaselineOutcome,
): Promise<void> {
  // A runner or tests that were chosen for one run say nothing of the project's own.
  if (!overridesRunner(run.request) && !run.request.tests)
    await run.services.onBaseline(relativeTo(run.root, runner.folder), outcome);
}
