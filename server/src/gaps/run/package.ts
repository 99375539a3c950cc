// The start and the end of one package's part of a run.
import { relativeTo } from '../../files';
import type { BaselineOutcome } from '../model';
import { rememberFiles, type OpenPackage } from './package-pool';
import { NOTES } from './messages';
import { PackageResults } from './package-results';
import { overridesRunner, type PackageTarget, type Run } from './prepare';

export interface PackageRun extends PackageTarget {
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

export async function openPackage(run: Run, target: PackageTarget): Promise<PackageRun> {
  const { root, pool, request, services } = run;
  const { runner } = target;
  const context = { root, node: request.node, tests: run.tests, isBackground: pool.limit > 0 };
  const state = await pool.take(runner, context, { workers: run.workers, build: services.build });
  const abort = (): void => state.suite.abort();
  if (services.signal.aborted) abort();
  services.signal.addEventListener('abort', abort);
  for (const command of runner.skippedCommands)
    run.collector.note(NOTES.skippedCommand(command, runner.name));
  return { ...target, run, state, abort, results: new PackageResults(run, state) };
}

export async function closePackage(pkg: PackageRun): Promise<void> {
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
    await run.pool.release(state);
  }
}

/** Tells the health review whether the package's tests pass. */
export async function reportBaseline({ run, runner }: PackageRun, outcome: BaselineOutcome): Promise<void> {
  // A runner or tests that were chosen for one run say nothing of the project's own.
  if (!overridesRunner(run.request) && !run.request.tests)
    await run.services.onBaseline(relativeTo(run.root, runner.folder), outcome);
}
