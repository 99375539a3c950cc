// A run, from the request to the saved results. Each stage is a file in this folder.
import { BaselineRefusal, NoTests } from '../baseline/refusals';
import type { GapRequest, GapRun } from '../model';
import { runBaseline } from './baseline';
import { closeGaps, closeResult, proveText } from './close';
import { judge } from './judge';
import { noSuchMutant, NOTES } from './messages';
import { judgeByNearestTests } from './nearest';
import { closePackage, openPackage, reportBaseline, type PackageRun, type SetUp } from './package';
import { announce, plan, reportMutantsOfMissingFiles } from './plan';
import { prepare, type PackageTarget, type Run, type RunServices } from './prepare';
import { reportFromCache } from './recall';
import { save } from './save';
import { firstSetUp, nextSetUp } from './set-up';
import { narrowToChange } from './since';
import { TestChoice } from './test-choice';
import { verify } from './verify';
import { findWitnesses } from './witnesses';

/** Finds the gaps in the request's targets, and merges them into the stored results. */
export async function runGaps(root: string, request: GapRequest, services: RunServices): Promise<GapRun> {
  return runPackages(await prepare(root, request, services));
}

/** Judges the files that one test runner covers. `results` classifies each result, caches it, and shows it at once. */
async function runPackage(pkg: PackageRun): Promise<void> {
  const { run, results } = pkg;
  if (await reportFromCache(pkg)) return;

  const plans = await plan(pkg);
  if (plans.length === 0) return;
  const tests = await TestChoice.begin(pkg, plans);
  const wanted = announce(run, run.changeScope ? await narrowToChange(pkg, tests, run.changeScope) : plans);
  // Where other test files must run too, the nearest come first: a kill is final, and a survivor provisional.
  await judgeByNearestTests(pkg, tests, wanted);
  if (run.stop.aborted) return;

  const { baseline, cases, cached, toJudge } = await runBaseline(pkg, tests, wanted);
  for (const [item, result] of cached) results.addCached(item, result);
  await judge(pkg, toJudge, baseline, (item, result) => results.add(item, result));
  const judged = { plans, baseline, cases };
  const { close, prove, witnesses } = run.request;
  if (close) await closeGaps(pkg, judged, close);
  else if (prove) await proveText(pkg, judged, prove);
  else if (witnesses) await findWitnesses(pkg, judged);
  // With --verify, each result is checked again in a fresh run.
  await verify(pkg, cases, baseline);
}

/** Where the tests turn out to need more of their script, it starts again with that. */
async function runWith(run: Run, target: PackageTarget & SetUp): Promise<void> {
  const pkg = await openPackage(run, target);
  let next: SetUp | undefined;
  try {
    await runPackage(pkg);
  } catch (error) {
    next = await nextSetUp(pkg, target.runner, error);
    if (!next) throw error;
  } finally {
    await closePackage(pkg, next === undefined);
  }
  if (next) await runWith(run, { ...target, ...next });
}

export async function runPackages(run: Run): Promise<GapRun> {
  const { collector, request, stop, unfinished } = run;
  let withoutTests = 0;
  try {
    for (const target of unfinished) {
      if (stop.aborted) break;
      try {
        await runWith(run, { ...target, ...firstSetUp(run, target.runner) });
      } catch (error) {
        if (error instanceof BaselineRefusal && !stop.aborted)
          await reportBaseline({ run, runner: target.runner }, error.outcome);
        if (!(error instanceof NoTests) || ++withoutTests === run.packages.length) throw error;
        collector.leaveOut(target.files, error.message);
        collector.note(NOTES.packageLeftOut(error.message));
      }
      if (!stop.aborted) unfinished.delete(target);
    }
    reportMutantsOfMissingFiles(run);
    if (request.mutantId !== undefined && collector.judged === 0) throw noSuchMutant(request.mutantId);
  } catch (error) {
    if (!stop.aborted) {
      // An error in one package does not lose the verdicts of the packages before it.
      if (collector.judged > 0) await save(run);
      throw error;
    }
  }
  return { ...(await save(run)), closing: await closeResult(run), proof: run.closing.proof };
}
