// Judges the mutants by the nearest test files, before the others have run.
import path from 'node:path';
import { relativeTo } from '../../files';
import { isFitToJudge } from '../baseline/baseline';
import type { MutantCase } from '../coverage/mutant-case';
import { stemOf } from '../coverage/nearest-test';
import { judgeInWorkers } from '../judge/judge-in-workers';
import { isDetected } from '../judge/outcome';
import { declaredOwners } from '../owners/owners';
import type { FilePlan } from '../plan/plan-file';
import type { TestFile } from '../runners/runner';
import { measure, openSwitches, unfitFilesOf } from './baseline';
import type { PackageRun } from './package';
import { isOnEverything } from './prepare';
import { previewByParts } from './preview';
import { recall } from './recall';
import type { KnownTests, TestChoice } from './test-choice';

const MANY_FILES = 50;

export async function judgeByNearestTests(
  pkg: PackageRun,
  tests: TestChoice,
  wanted: FilePlan[],
): Promise<void> {
  const { run, results } = pkg;
  const { root, request, services } = run;
  // A weak kill is not final.
  if (request.strict) return;
  const sources = wanted.map(({ file }) => file);
  const before = await tests.measure(wanted);
  if (!isOnEverything(request)) await previewByParts(pkg, tests, before, wanted);
  const nearest = isOnEverything(request) ? [] : await nearestTests(pkg, tests, before, wanted);
  // After an edit, the files that it has affected are the nearest.
  tests.add(nearest.length > 0 ? nearest : await tests.mayUse(before, sources));
  const known = await tests.measure(wanted, openSwitches(pkg, wanted));
  // A large graph takes longer than these tests, so they do not wait for it.
  const hasOthers = known.others.length > MANY_FILES || (await tests.mayUse(known, sources)).length > 0;
  if (!known.files.some(isFitToJudge) || !(hasOthers || known.files.some(({ remembered }) => remembered)))
    return;

  const { baseline, cases } = await measure(pkg, tests, wanted);
  const narrowed = recall(pkg, cases).toJudge.flatMap((item): MutantCase[] => {
    const covering = item.covering.filter((file) => isFitToJudge(file.baseline));
    const hasMoreToRun = hasOthers || unfitFilesOf(item).length > 0;
    return covering.length > 0 && hasMoreToRun && !item.erasedImport
      ? [{ ...item, covering, blindSpot: undefined }]
      : [];
  });
  const options = { ...services, root, slots: baseline.slots, turns: baseline.turns, strict: false };
  await judgeInWorkers(narrowed, options, (item, result) => {
    if (isDetected(result.outcome)) results.add(item, result);
    else if (result.outcome.status === 'Survived') results.addProvisional(item, result);
  });
}

/** Of the test files that may have to run, those with the source's name and its owners, or else a few that import it. */
async function nearestTests(
  { run }: PackageRun,
  tests: TestChoice,
  known: KnownTests,
  wanted: FilePlan[],
): Promise<TestFile[]> {
  if (known.others.length === 0) return [];
  // The graph is read while the first test worker starts. `mayUse` reports its failure.
  tests.importsOf(known).catch(() => undefined);
  const { ownerships } = await run.owners;
  const stems = new Set(wanted.map(({ file }) => stemOf(file)));
  const owners = new Set(
    wanted.flatMap(({ mutants }) => mutants.flatMap(({ mutant }) => declaredOwners(ownerships, mutant))),
  );
  const named = known.others.filter((unit) => {
    const file = relativeTo(run.root, unit.path);
    return owners.has(file) || stems.has(stemOf(file));
  });
  if (named.length > 0) return named;
  const imports = await tests.importsOf(known);
  return known.others
    .filter((unit) => wanted.some(({ file }) => imports.importsDirectly(unit, path.join(run.root, file))))
    .slice(0, run.workers);
}
