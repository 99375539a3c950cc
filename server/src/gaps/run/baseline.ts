// Runs the tests with no mutant on, as far as the mutants that the cache cannot answer for need them.
import path from 'node:path';
import { relativeTo } from '../../files';
import { failingTestsIn, isFitToJudge, pathsOf } from '../baseline/baseline';
import { BaselineRefusal, failingBaseline, flakyBaseline, noTests, setAsideTest } from '../baseline/refusals';
import type { Refusal } from '../../refusal';
import type { MutantCase } from '../coverage/mutant-case';
import { Reach } from '../coverage/reach';
import type { FileResult } from '../model';
import { runnableMutants, type FilePlan } from '../plan/plan-file';
import type { TestFile } from '../runners/runner';
import { baselineNotes } from './messages';
import { reportBaseline, type PackageRun } from './package';
import { recall, type Recalled } from './recall';
import { recordInputs } from './record-inputs';
import { checkInstrumentation } from './restrain';
import { selectTests } from './select-tests';
import { checkSteps } from './set-up';
import type { KnownTests, TestChoice } from './test-choice';

interface Measured {
  baseline: KnownTests;
  cases: MutantCase[];
  inputsOf: (file: string) => FileResult['inputs'];
}

/** Each pass may show that more test files are needed. */
export async function runBaseline(
  pkg: PackageRun,
  tests: TestChoice,
  wanted: FilePlan[],
): Promise<Measured & Recalled> {
  const sources = wanted.map(({ file }) => file);
  tests.add(await tests.mayUse(await tests.measure(wanted), sources));
  for (;;) {
    const measured = await measure(pkg, tests, wanted);
    const { baseline, cases } = measured;
    const recalled = recall(pkg, cases);
    const needsWholeSuite = cases.some(({ blindSpot }) => blindSpot && !blindSpot.files);
    const others = needsWholeSuite ? baseline.others : await tests.mayUse(baseline, sources);
    if (tests.add([...others, ...recalled.toJudge.flatMap(unfitFilesOf)])) continue;
    await report(pkg, measured, wanted);
    return { ...measured, ...recalled };
  }
}

/** Runs the test files that are chosen, and finds those that cover each mutant. */
export async function measure(pkg: PackageRun, tests: TestChoice, wanted: FilePlan[]): Promise<Measured> {
  const { root, collector } = pkg.run;
  let baseline = await tests.measure(wanted, openSwitches(pkg, wanted));
  if (await checkInstrumentation(pkg, tests.plans, baseline))
    baseline = await tests.measure(wanted, openSwitches(pkg, wanted));
  const reach = new Reach(
    root,
    baseline,
    tests.plans.map(({ file }) => path.join(root, file)),
  );
  await checkSteps(pkg, baseline, reach);
  await refuseIfNothingPasses(pkg, baseline);
  for (const test of failingTestsIn(baseline))
    collector.setAside(setAsideTest(root, pkg.runner, test), test.failure.wholeError);
  const inputsOf = await recordInputs(pkg, tests, baseline, reach);
  for (const part of wanted) collector.begin(part, inputsOf(part.file));
  return { baseline, inputsOf, cases: await selectTests(pkg, tests.plans, { baseline, reach, wanted }) };
}

export function openSwitches({ results }: PackageRun, wanted: FilePlan[]): Set<number> {
  const open = wanted.flatMap(runnableMutants).filter(({ mutant }) => !results.latest.has(mutant.id));
  return new Set(open.flatMap((runnable) => runnable.switch ?? []));
}

/** The test files that the mutant must run, and whose baseline is not enough to judge it. */
export function unfitFilesOf({ covering }: MutantCase): TestFile[] {
  return covering.flatMap(({ baseline, passed }) => (passed || isFitToJudge(baseline) ? [] : baseline.file));
}

async function refuseIfNothingPasses(pkg: PackageRun, baseline: KnownTests): Promise<void> {
  const { files, freshOnly, others } = baseline;
  const hasPassing =
    others.length > 0 ||
    files.some(
      ({ recordings, remembered }) => remembered ?? recordings.some(({ tests }) => tests.length > 0),
    ) ||
    freshOnly.some(({ run }) => run.testsRun > 0);
  if (hasPassing) return;
  // The refusal names only the first.
  const failing = failingTestsIn(baseline);
  for (const test of failing.length > 1 ? failing : [])
    pkg.run.services.emit({ kind: 'failing', test: setAsideTest(pkg.run.root, pkg.runner, test) });
  throw (await refusalOf(pkg, baseline)) ?? noTests(pkg.runner, pkg.state.suite.context);
}

async function refusalOf(
  { run, runner, state }: PackageRun,
  baseline: KnownTests,
): Promise<Refusal | undefined> {
  const failing = failingTestsIn(baseline);
  const first = failing.find(({ isFlaky }) => !isFlaky) ?? failing[0];
  if (first?.isFlaky) return flakyBaseline(run.root, runner, first.failure);
  return first && failingBaseline(state.suite.context, runner, first.failure);
}

async function report(pkg: PackageRun, { baseline, inputsOf }: Measured, wanted: FilePlan[]): Promise<void> {
  const { root, collector } = pkg.run;
  const isWhole = baseline.others.length === 0;
  const sources = new Set(wanted.map(({ file }) => file));
  collector.presentInputs.set(pkg.runner.folder, (file) =>
    isWhole || sources.has(file) ? inputsOf(file) : undefined,
  );
  for (const file of sources) pkg.state.cache.keepInputs(file, inputsOf(file));
  for (const note of baselineNotes(root, baseline)) collector.note(note);
  const refusal = await refusalOf(pkg, baseline);
  const only = isWhole
    ? undefined
    : baseline.files.flatMap(({ file }) => pathsOf(file)).map((file) => relativeTo(root, file));
  await reportBaseline(
    pkg,
    refusal instanceof BaselineRefusal ? refusal.outcome : { status: 'passing', only },
  );
}
