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
import { commandRunner, skippingChecks } from '../runners/command/runner';
import type { RunnerContext, TestRunner } from '../runners/runner';
import { withScratch } from '../scratch';
import { NOTES } from './messages';
import type { PackageRun, SetUp } from './package';
import type { Run } from './prepare';
import { NeedsRestraint } from './restrain';

/** The tests have run without the script's other steps, and have shown that they may need them. */
class NeedsSteps extends Error {
  constructor(readonly isCertain: boolean) {
    super();
  }
}

/** The tests load output that only the package's `build` script can make from mutated source. */
class NeedsBuild extends Error {
  constructor(readonly file: string) {
    super();
  }
}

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
  const { skipsSteps, triesSteps, builtFile } = tried;
  if (error instanceof NeedsBuild) return { runner, skipsSteps, builtFile: error.file };
  if (error instanceof NeedsRestraint) {
    const restraints = new Map([...tried.state.planner.restraints, ...error.restraints]);
    return { runner, skipsSteps, triesSteps, builtFile, restraints };
  }
  if (skipsSteps && (isRefused || error instanceof NoTests || error instanceof NeedsSteps)) {
    const isCertain = error instanceof NeedsSteps && error.isCertain;
    if (isCertain) await remember(root, runner);
    return { runner, skipsSteps: false, triesSteps: !isCertain };
  }
  // A live run starts after each save, when tests often fail.
  const whole = wholeScriptOf(runner);
  if (!isRefused || !whole || run.tests || run.pool.hasPassed(runner)) return undefined;
  // A plain script differs from our call only by our reporter, which can keep a runner from starting but fails no test.
  if (runner.wholeScript?.isPlain && 'file' in error.outcome && error.outcome.file) return undefined;
  await tried.state.suite.stopRunner();
  await tried.runner.tearDown?.();
  const context = { root, node: request.node, signal: stop };
  if (!(await withScratch((scratch) => passesAsScript(runner, { ...context, scratch })))) return undefined;
  collector.note(NOTES.wholeScript(whole.commands.join()));
  return { runner: whole, skipsSteps: false };
}

/** Whether the tests pass where the package manager runs their whole script. */
export async function passesAsScript(runner: TestRunner, context: RunnerContext): Promise<boolean> {
  const whole = context.tests ? undefined : wholeScriptOf(runner);
  return whole !== undefined && !(await runBare({ runner: whole, context })).failure;
}

function wholeScriptOf({ wholeScript }: TestRunner): TestRunner | undefined {
  return wholeScript && commandRunner(wholeScript.folder, wholeScript.command, skippingChecks);
}

/** Throws if the tests fail without the steps, or use what a skipped step or the package's build may make or remove. */
export async function checkSteps(pkg: PackageRun, baseline: Baseline, reach: Reach): Promise<void> {
  const { root, tree, pool } = pkg.run;
  const hasFailing = failingTestsIn(baseline).length > 0;
  if (pkg.triesSteps && !hasFailing) await remember(root, pkg.runner);
  const mayBuild = pkg.runner.hasOwnBuild && !pkg.builtFile;
  if (!pkg.skipsSteps && !mayBuild) return;
  const used = reach.used.filter((file) => !reach.written.has(file)).map((file) => relativeTo(root, file));
  if (!pkg.skipsSteps) {
    checkBuild(pkg, used);
    return;
  }
  const overwrites = [...reach.written].some((file) => tree.names.has(relativeTo(root, file)));
  if (
    (pkg.runner.capabilities.cleansUp && overwrites) ||
    used.some((file) => isCodeFile(file) && tree.names.has(file) && !tree.listed.has(file)) ||
    pkg.selections.some(({ file }) => builtOutputOf(root, file, used, tree.listed))
  )
    throw new NeedsSteps(true);
  if (hasFailing && !pool.hasPassed(pkg.runner)) throw new NeedsSteps(false);
}

function checkBuild({ run, selections }: PackageRun, used: string[]): void {
  for (const { file } of selections) {
    const built = !used.includes(file) && builtOutputOf(run.root, file, used, run.tree.listed);
    if (built) throw new NeedsBuild(path.join(run.root, built));
  }
}

/** The cache is written to the same folder, and reports a failure. */
async function remember(root: string, runner: TestRunner): Promise<void> {
  await openStateFolder(root, 'cache')
    .then(() => writeAtomically(markerOf(root, runner), ''))
    .catch(() => undefined);
}

/** An empty file, which says that the tests need these steps. */
function markerOf(root: string, { folder, steps }: TestRunner): string {
  const name = digest(JSON.stringify([relativeTo(root, folder), steps]));
  return path.join(root, STATE_FOLDER, 'cache', `needs-steps-${name}`);
}
