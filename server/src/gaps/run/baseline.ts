// Runs the tests with no mutant on, and records what the results of this run will depend on.
import path from 'node:path';
import type { Baseline } from '../baseline/baseline';
import { dependenciesOf, projectFilesOf, type Dependencies } from '../cache/dependencies';
import { inputsOf } from '../cache/inputs';
import { SuiteKeys } from '../cache/suite-keys';
import { watchFiles } from '../cache/tree-watch';
import { Reach } from '../coverage/reach';
import type { FileResult } from '../model';
import type { FilePlan } from '../plan/plan-file';
import { loggedInputs } from './package-pool';
import { baselineNotes } from './messages';
import { reportBaseline, type PackageRun } from './package';
import { announce, instrumentedFiles, testFilesOf } from './plan';
import { cacheOptions } from './recall';

export interface MeasuredBaseline {
  baseline: Baseline;
  reach: Reach;
  /** The part of the plans that this run judges. */
  wanted: FilePlan[];
}

export async function runBaseline(pkg: PackageRun, plans: FilePlan[]): Promise<MeasuredBaseline> {
  const { run, state, runner } = pkg;
  const { root, tree, collector, changeScope } = run;
  // With --since, only the baseline shows which mutants the change affects.
  const announced = changeScope ? [] : announce(run, plans);
  const served = instrumentedFiles(root, plans);
  const baseline = await state.suite.baseline(served, run.services.emit);
  const reach = new Reach(root, baseline, Object.keys(served));
  const [dependencies] = await Promise.all([
    beginCaching(pkg, plans, baseline),
    reportBaseline(pkg, { status: 'passing' }),
  ]);
  pkg.changedFiles = watchFiles(root, tree.listed, (file) => reach.written.has(path.join(root, file)));

  const wanted = changeScope ? announce(run, changeScope.narrow(plans, reach)) : announced;
  const inputsOfFile = (file: string): FileResult['inputs'] =>
    inputsOf(
      root,
      tree.disk,
      runner.folder,
      projectFilesOf(dependencies, reach.testsUsing(path.join(root, file))),
    );
  collector.presentInputs.set(runner.folder, inputsOfFile);
  for (const part of wanted) {
    const inputs = inputsOfFile(part.file);
    state.cache.keepInputs(part.file, inputs);
    collector.begin(part, inputs);
  }
  for (const note of baselineNotes(root, baseline)) collector.note(note);
  return { baseline, reach, wanted };
}

async function beginCaching(
  { run, state, runner }: PackageRun,
  plans: FilePlan[],
  baseline: Baseline,
): Promise<Dependencies> {
  const { tree } = run;
  const { folder } = runner;
  const dependencies = dependenciesOf(tree, folder, baseline, () => loggedInputs(state));
  state.dependencies = dependencies;
  const testFiles = testFilesOf(run.root, baseline.session);
  const keys = await SuiteKeys.of(dependencies, { tree, folder, testFiles }, state.cache.suite);
  run.pool.noteInputs(folder, { record: keys.record, isWrittenByTests: dependencies.isWrittenByTests });
  state.cache.begin(plans, await cacheOptions(run), keys);
  return dependencies;
}
