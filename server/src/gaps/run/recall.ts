// Takes from the cache the results that are still true.
import { digest } from '../../text';
import { isUnchanged } from '../cache/suite-keys';
import type { CacheOptions } from '../cache/verdict-cache';
import { hasChangedTest } from '../coverage/covering-tests';
import type { MutantCase } from '../coverage/mutant-case';
import type { TestResult } from '../judge/outcome';
import { liveMutants } from '../plan/plan-file';
import { reportBaseline, type PackageRun } from './package';
import { announce, instrumentedFiles, planFiles, shareOf, withoutTestFiles } from './plan';
import type { Run } from './prepare';

/** Where nothing has changed, reports every result without starting the runner. False if tests have to run. */
export async function recallUnchanged(pkg: PackageRun): Promise<boolean> {
  const { run, runner, selections } = pkg;
  const { cache, suite } = pkg.state;
  const { request, log } = run;
  const needsBaseline = run.scope || request.verify || (request.warmUp && !suite.isWarm && run.kept.hasRoom);
  if (!run.usesCache || needsBaseline || !cache.suite) return false;
  const { testFiles } = cache.suite;
  if (!selections.every(({ file }) => cache.hasFile(file) || testFiles.includes(file))) return false;
  if (!(await isUnchanged(cache.suite, run.tree, runner.folder))) return false;

  const plans = withoutTestFiles(pkg, await planFiles(pkg), testFiles);
  // Otherwise the next save would find test workers that hold other mutants, and have to wait for new ones.
  if (request.warmUp && suite.isWarm && !suite.serves(instrumentedFiles(run.root, plans))) return false;
  const shares = plans.map((whole) => shareOf(run, whole));
  cache.begin(shares, await cacheOptions(run));
  const inputs = new Map(shares.map(({ file }) => [file, cache.unchangedInputs(file)]));
  const items = shares.flatMap((plan) => liveMutants(plan).map((live) => ({ ...live, plan })));
  const known = items.flatMap((item) => {
    const result = cache.unchanged(item.mutant);
    return result ? { item, result } : [];
  });
  if (known.length < items.length || [...inputs.values()].includes(undefined)) return false;

  log.presentInputs.set(runner.folder, (file) => inputs.get(file));
  for (const share of announce(run, plans)) log.begin(share, inputs.get(share.file) ?? {});
  for (const { item, result } of known) pkg.results.addCached(item, result);
  await reportBaseline(pkg, { status: 'recalled' });
  return true;
}

/**
 * Splits the mutants into those with a cached result and those to judge. Among the latter, former gaps come first, as
 * the user is working on them: those on screen, and then those that a changed test reaches.
 */
export function recall(
  { run, state: { cache } }: PackageRun,
  cases: MutantCase[],
): { known: [MutantCase, TestResult][]; open: MutantCase[] } {
  const known: [MutantCase, TestResult][] = [];
  const formerGaps: { item: MutantCase; rank: number }[] = [];
  const others: MutantCase[] = [];
  for (const item of cases) {
    const result = run.usesCache ? cache.recall(item) : undefined;
    if (result) known.push([item, result]);
    else if (!cache.wasGap(item.mutant)) others.push(item);
    else {
      const isVisible = run.services.isVisible?.(item.mutant) ?? false;
      const rank = 2 * Number(isVisible) + Number(item.covering.some(hasChangedTest));
      formerGaps.push({ item: { ...item, isUrgent: true }, rank });
    }
  }
  return {
    known,
    open: [...formerGaps.toSorted((a, b) => b.rank - a.rank).map(({ item }) => item), ...others],
  };
}

export async function cacheOptions({ request, owners }: Run): Promise<CacheOptions> {
  return { strict: request.strict ?? false, owners: digest(JSON.stringify((await owners).ownerships)) };
}
