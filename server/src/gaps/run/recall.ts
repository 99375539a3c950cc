// Takes from the cache the results that are still true.
import { digest } from '../../text';
import { isUnchanged } from '../cache/suite-keys';
import type { CacheOptions } from '../cache/verdict-cache';
import { hasChangedTest } from '../coverage/covering-tests';
import type { MutantCase } from '../coverage/mutant-case';
import { isDetected, type TestResult } from '../judge/outcome';
import { runnableMutants, type RunnableMutant } from '../plan/plan-file';
import { classifyResult } from './classify';
import { reportBaseline, type PackageRun } from './package';
import { announce, instrumentedFiles, planFiles, partForShard, withoutTestFiles } from './plan';
import type { Run } from './prepare';
import { mayHaveWitness } from './search-gaps';

/** Where nothing has changed, reports every result without starting the runner. False if tests have to run. */
export async function reportFromCache(pkg: PackageRun): Promise<boolean> {
  const { run, runner, selections } = pkg;
  const { cache, suite } = pkg.state;
  const { request, collector } = run;
  const needsBaseline =
    run.changeScope ||
    request.verify ||
    request.close ||
    request.prove ||
    (request.runsAllTests && !cache.suite?.isWhole) ||
    (request.warmUp && !suite.isWarm && run.pool.hasRoom);
  if (!run.usesCache || needsBaseline || !cache.suite) return false;
  const { testFiles } = cache.suite;
  if (!selections.every(({ file }) => cache.hasFile(file) || testFiles.includes(file))) return false;
  if (!(await isUnchanged(cache.suite, run.tree, runner.folder))) return false;

  const plans = withoutTestFiles(pkg, await planFiles(pkg), testFiles);
  // The warm test workers hold outdated code. Replace them now, so that the run after the user's next edit need not wait.
  if (request.warmUp && suite.isWarm && !suite.serves(instrumentedFiles(run.root, plans))) return false;
  const parts = plans.map((whole) => partForShard(run, whole));
  cache.begin(parts, await cacheOptions(run));
  const inputs = new Map(parts.map(({ file }) => [file, cache.unchangedInputs(file)]));
  const items = parts.flatMap((plan) => runnableMutants(plan).map((runnable) => ({ ...runnable, plan })));
  const known = items.flatMap((item) => {
    const result = cache.unchanged(item.mutant);
    const needsSearch = result && request.witnesses && !(request.types && cache.wasRejected(item.mutant));
    return result && !(needsSearch && awaitsSearch(run, item, result)) ? { item, result } : [];
  });
  if (known.length < items.length || [...inputs.values()].includes(undefined)) return false;

  collector.presentInputs.set(runner.folder, (file) => inputs.get(file));
  for (const part of announce(run, plans)) collector.begin(part, inputs.get(part.file) ?? {});
  for (const { item, result } of known) pkg.results.addUnchanged(item, result);
  await reportBaseline(pkg, { status: 'recalled', only: cache.suite.isWhole ? undefined : [] });
  return true;
}

function awaitsSearch({ root, accepted, tree }: Run, item: RunnableMutant, result: TestResult): boolean {
  if (result.search)
    return [...(result.search.inputs ?? [])].some(([file, own]) => tree.disk.digestOf(file) !== own);
  if (isDetected(result.outcome)) return false;
  const verdict = accepted.applyTo(classifyResult(root, item, result));
  return mayHaveWitness(verdict) && !verdict.gap?.minor;
}

export interface Recalled {
  cached: [MutantCase, TestResult][];
  toJudge: MutantCase[];
}

/**
 * Splits the mutants into those with a known result and those to judge. Among the latter, former gaps come first, as
 * the user is working on them: those on screen, and then those that a changed test reaches.
 */
export function recall(pkg: PackageRun, cases: MutantCase[]): Recalled {
  const { run, results } = pkg;
  const { cache } = pkg.state;
  const cached: Recalled['cached'] = [];
  const formerGaps: { item: MutantCase; rank: number }[] = [];
  const others: MutantCase[] = [];
  for (const found of cases) {
    const result = results.latest.get(found.mutant.id) ?? (run.usesCache ? cache.recall(found) : undefined);
    const item = result ? found : withKnownPasses(pkg, found);
    if (result) cached.push([item, result]);
    else if (!cache.wasGap(item.mutant)) others.push(item);
    else {
      const isVisible = run.services.isVisible?.(item.mutant) ?? false;
      const rank = 2 * Number(isVisible) + Number(item.covering.some(hasChangedTest));
      formerGaps.push({ item: { ...item, isUrgent: true }, rank });
    }
  }
  return {
    cached,
    toJudge: [...formerGaps.toSorted((a, b) => b.rank - a.rank).map(({ item }) => item), ...others],
  };
}

/** A survivor runs only the test files that it has not passed yet. A strict run may need all, to examine a kill. */
function withKnownPasses({ run, results, state }: PackageRun, item: MutantCase): MutantCase {
  if (run.request.strict) return item;
  const covering = item.covering.map((file) => ({
    ...file,
    passed:
      results.provisionalPass(item, file) ?? (run.usesCache ? state.cache.passOf(item, file) : undefined),
  }));
  return { ...item, covering };
}

export async function cacheOptions({ request, owners }: Run): Promise<CacheOptions> {
  return { strict: request.strict ?? false, owners: digest(JSON.stringify((await owners).ownerships)) };
}
