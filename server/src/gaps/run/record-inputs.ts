// Records what the results of this run depend on, and what each test file reaches.
import path from 'node:path';
import { getOrAdd } from '../../get-or-add';
import { dependenciesOf, nameOfUnit, projectFilesOf } from '../cache/dependencies';
import { inputsOf } from '../cache/inputs';
import { SuiteKeys } from '../cache/suite-keys';
import { watchFiles } from '../cache/tree-watch';
import type { Reach } from '../coverage/reach';
import type { FileResult } from '../model';
import type { PackageRun } from './package';
import { loggedInputs } from './package-pool';
import { testFilesOf } from './plan';
import { cacheOptions } from './recall';
import type { KnownTests, TestChoice } from './test-choice';

/** Returns a function that gives the inputs of a source file's verdicts. */
export async function recordInputs(
  pkg: PackageRun,
  tests: TestChoice,
  baseline: KnownTests,
  reach: Reach,
): Promise<(file: string) => FileResult['inputs']> {
  const { run, state } = pkg;
  const { root, tree } = run;
  const { folder } = pkg.runner;
  const dependencies = dependenciesOf(tree, folder, baseline, tests.scanned, () => loggedInputs(state));
  state.dependencies = dependencies;
  const testFiles = testFilesOf(root, baseline.session);
  const names = baseline.others.map((unit) => nameOfUnit(tree, unit));
  const keys = await SuiteKeys.of(dependencies, { tree, folder, testFiles, names }, state.cache.suite);
  for (const own of baseline.files.filter(({ remembered }) => !remembered)) {
    // What it has a server of the global setup do is not in its recording.
    const mayUseSetUp = own.usesSharedResources && baseline.mainProcess.loaded.length > 0;
    keys.remember(own.file, (projectFiles) =>
      mayUseSetUp ? undefined : tests.memory.summarise(own, projectFiles),
    );
  }
  run.pool.noteInputs(folder, { record: keys.record, isWrittenByTests: dependencies.isWrittenByTests });
  state.cache.begin(tests.plans, await cacheOptions(run), keys);

  const isWritten = (file: string): boolean => reach.written.has(path.join(root, file));
  const earlier = pkg.changedFiles?.().filter((file) => !isWritten(file)) ?? [];
  const changedSince = watchFiles(root, tree.listed, isWritten);
  pkg.changedFiles = () => [...new Set([...earlier, ...changedSince()])];

  const known = new Map<string, FileResult['inputs']>();
  return (file) =>
    getOrAdd(known, file, () =>
      inputsOf(
        root,
        tree.disk,
        folder,
        projectFilesOf(dependencies, reach.testsUsing(path.join(root, file))),
      ),
    );
}
