// Finds the tests that could detect each mutant.
import path from 'node:path';
import { relativeTo } from '../../files';
import type { Baseline } from '../baseline/baseline';
import { builtOutputOf } from '../coverage/built-output';
import { coverageBySwitch } from '../coverage/covering-tests';
import { failingTestFinder } from '../coverage/failing-reach';
import { lostSideEffects } from '../coverage/lost-effects';
import type { MutantCase } from '../coverage/mutant-case';
import { nearestCoverageFinder } from '../coverage/nearest-test';
import type { Reach } from '../coverage/reach';
import { testOf } from '../judge/outcome';
import { declaredOwners } from '../owners/owners';
import { runnableMutants, type FilePlan } from '../plan/plan-file';
import { SuiteImports } from '../reach/suite-imports';
import { NOTES } from './messages';
import type { PackageRun } from './package';

export async function selectTests(
  { run, runner }: PackageRun,
  plans: FilePlan[],
  { baseline, reach, wanted }: { baseline: Baseline; reach: Reach; wanted: FilePlan[] },
): Promise<MutantCase[]> {
  const { root, tree, collector } = run;
  const { ownerships } = await run.owners;
  const { capabilities } = runner;
  const lost = await lostSideEffects(wanted, reach, { root, capabilities, syntax: run.services.syntax });
  const coverage = coverageBySwitch(root, baseline.files);
  const used = reach.used.map((file) => relativeTo(root, file));
  const wantedIds = new Set(wanted.flatMap(({ mutants }) => mutants.map(({ mutant }) => mutant.id)));
  const imports = await SuiteImports.of(
    tree,
    baseline.broken.map(({ file }) => file),
  );
  const failingTestsOf = failingTestFinder(baseline, (source) => imports.reaching([source]));
  const wantedFiles = new Set(wanted.map(({ file }) => file));

  return plans.flatMap((plan) => {
    if (!wantedFiles.has(plan.file)) return [];
    const file = path.join(root, plan.file);
    const failingTestOf = failingTestsOf(file);
    const built = baseline.session.builtFrom ? undefined : builtOutputOf(root, plan.file, used, tree.listed);
    if (built) collector.note(NOTES.builtOutput(built));
    const builtOutput = used.includes(plan.file) ? undefined : built;
    const all = runnableMutants(plan).map((runnable) => ({
      ...runnable,
      covering: coverage.get(runnable.switch ?? -1) ?? [],
    }));
    const nearestCoverageOf = nearestCoverageFinder(root, plan.file, all, reach);
    return all
      .filter(({ mutant }) => wantedIds.has(mutant.id))
      .map((item): MutantCase => {
        const owners = declaredOwners(ownerships, item.mutant);
        const blindSpot = reach.blindSpot(file, item.switch);
        const module = lost.get(item.mutant);
        const erasedImport: MutantCase['erasedImport'] =
          module === undefined && !item.isRecompiled
            ? undefined
            : {
                cause: module === undefined ? { kind: 'recompiled' } : { kind: 'erases-import', module },
                files: blindSpot && !blindSpot.files ? undefined : reach.testsUsing(file),
              };
        const nearestCoverage =
          item.covering.length > 0 ? undefined : nearestCoverageOf(item.mutant.symbol, owners);
        const failure = item.covering.length > 0 ? undefined : failingTestOf(item.switch);
        const failingTest = failure && testOf(root, failure);
        return { ...item, plan, owners, blindSpot, erasedImport, nearestCoverage, builtOutput, failingTest };
      });
  });
}
