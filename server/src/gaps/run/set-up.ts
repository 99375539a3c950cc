// How much of a package's test script a run needs. Most tests need only the call of their runner, so that is tried first.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { isCodeFile, relativeTo } from '../../files';
import { openStateFolder, STATE_FOLDER, writeAtomically } from '../../storage';
import { digest } from '../../text';
import { failingTestsIn, type Baseline } from '../baseline/baseline';
import { runBare } from '../baseline/fresh-baseline';
import { BaselineRefusal, NoTests } from '../baseline/refusals';
import { builtOutputOf } from '../coverage/built-output';
import type { Reach } from '../coverage/reach';
import { commandRunner } from '../runners/command/runner';
import type { RunnerContext, TestRunner } from '../runners/runner';
import { withScratch } from '../scratch';
import { NOTES } from './messages';
import type { PackageRun, SetUp } from './package';
import type { Run } from './prepare';
import { NeedsRestraint } from './restrain';

/** The tests have run without the script's other steps, and have shown that they may need them. */
class NeedsSteps extends Error {}

export function firstSetUp({ root }: Run, runner: TestRunner): SetUp {
  return { runner, skipsSteps: Boolean(runner.steps?.length) && !existsSync(markerOf(root, runner)) };
}

/** What to try after this error, if anything. `runner` is as it was before it was set up. */
export async function nextSetUp(
  tried: PackageRun,
  runner: TestRunner,
  error: unknown,
): Promise<SetUp | undefined> {
  const { run } = tried;
  const { root, collector, request, stop } = run;
  const isRefused = error instanceof BaselineRefusal;
  if (stop.aborted) return undefined;
  if (error instanceof NeedsRestraint) {
    const restraints = new Map([...tried.state.planner.restraints, ...error.restraints]);
    return { runner, skipsSteps: tried.skipsSteps, restraints };
  }
  if (tried.skipsSteps && (isRefused || error instanceof NoTests || error instanceof NeedsSteps)) {
    // The cache is written to the same folder, and reports a failure.
    await openStateFolder(root, 'cache')
      .then(() => writeAtomically(markerOf(root, runner), ''))
      .catch(() => undefined);
    return { runner, skipsSteps: false };
  }
  // A live run starts after each save, when tests often fail.
  if (!isRefused || !runner.scriptCommand || run.tests || run.pool.hasPassed(runner)) return undefined;
  await tried.state.suite.stopRunner();
  await tried.runner.tearDown?.();
  const context = { root, node: request.node, signal: stop };
  if (!(await withScratch((scratch) => passesAsScript(runner, { ...context, scratch })))) return undefined;
  collector.note(NOTES.wholeScript(runner.scriptCommand));
  return { runner: commandRunner(runner.folder, runner.scriptCommand), skipsSteps: false };
}

/** Whether the tests pass where the package manager runs their whole script. */
export async function passesAsScript(
  { folder, scriptCommand }: TestRunner,
  context: RunnerContext,
): Promise<boolean> {
  if (!scriptCommand || context.tests) return false;
  return !(await runBare({ runner: commandRunner(folder, scriptCommand), context })).failure;
}

/** Throws if the tests fail, or load code that a step may have made. */
export function checkWithoutSteps(pkg: PackageRun, baseline: Baseline, reach: Reach): void {
  if (!pkg.skipsSteps) return;
  const { root, tree, pool } = pkg.run;
  const used = reach.used.filter((file) => !reach.written.has(file)).map((file) => relativeTo(root, file));
  if (
    (failingTestsIn(baseline).length > 0 && !pool.hasPassed(pkg.runner)) ||
    used.some((file) => isCodeFile(file) && tree.names.has(file) && !tree.listed.has(file)) ||
    pkg.selections.some(({ file }) => builtOutputOf(root, file, used, tree.listed))
  )
    throw new NeedsSteps();
}

/** An empty file, which says that the tests need these steps. */
function markerOf(root: string, { folder, steps }: TestRunner): string {
  const name = digest(JSON.stringify([relativeTo(root, folder), steps]));
  return path.join(root, STATE_FOLDER, 'cache', `needs-steps-${name}`);
}
