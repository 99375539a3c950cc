// With --since: keeps the mutants on changed lines, and those that a test detected before it was changed or removed.
import path from 'node:path';
import { relativeTo } from '../../files';
import { pathsOf, type FileBaseline } from '../baseline/baseline';
import type { ChangeScope, TestChange } from '../coverage/change-scope';
import { Reach } from '../coverage/reach';
import { detectedEarlier } from '../judge/earlier-tests';
import type { Mutant } from '../model';
import { runnableMutants, type FilePlan } from '../plan/plan-file';
import type { ServedFiles } from '../probe/core/protocol';
import type { TestFile } from '../runners/runner';
import { partsOf } from '../symbols';
import type { PackageRun } from './package';
import type { KnownTests, TestChoice } from './test-choice';

/** Some test files, run with the earlier text of some changed files. */
interface Replay {
  changes: TestChange[];
  units: TestFile[];
  texts: ServedFiles;
}

export async function narrowToChange(
  pkg: PackageRun,
  tests: TestChoice,
  scope: ChangeScope,
): Promise<FilePlan[]> {
  const exposed =
    scope.testChanges.length > 0 ? await mayHaveLostTests(pkg, tests, scope.testChanges) : new Set();
  return tests.plans
    .map((plan) => ({
      ...plan,
      mutants: plan.mutants.filter(({ mutant }) => scope.isOnChangedLines(mutant) || exposed.has(mutant)),
    }))
    .filter(({ mutants }) => mutants.length > 0);
}

async function mayHaveLostTests(
  pkg: PackageRun,
  tests: TestChoice,
  changes: TestChange[],
): Promise<Set<Mutant>> {
  const { root } = pkg.run;
  const before = await tests.measure([]);
  tests.add([
    ...(await tests.mayUse(
      before,
      changes.map(({ file }) => file),
    )),
    ...replaysOf(root, changes, before).flatMap(({ units }) => units),
    ...changes.flatMap(({ file }) => usersOf(path.join(root, file), before)),
  ]);
  const known = await tests.measure([]);
  const mutants = tests.plans.flatMap(runnableMutants);
  const exposed = new Set<Mutant>();
  /** For each unit in which an earlier text has run, whether all its tests passed. */
  const runs = new Map<Replay, Map<TestFile, boolean>>();
  for (const replay of replaysOf(root, changes, known)) {
    const passed = new Map<TestFile, boolean>();
    runs.set(replay, passed);
    await pkg.state.suite.withTexts(replay.texts, async () => {
      for (const own of known.files.filter(({ file }) => replay.units.includes(file))) {
        const earlier = await detectedEarlier(
          known,
          own,
          mutants.filter(({ mutant }) => !exposed.has(mutant)),
        );
        for (const { mutant } of earlier?.detected ?? []) exposed.add(mutant);
        if (earlier) passed.set(own.file, !earlier.hasFailed);
      }
    });
  }
  const outcomesOf = (change: TestChange): (boolean | undefined)[] => {
    const [replay, passed] = [...runs].find(([other]) => other.changes.includes(change)) ?? [];
    const units = change.isRemoved ? replay?.units : usersOf(path.join(root, change.file), known);
    return units?.length ? units.map((unit) => passed?.get(unit)) : [undefined];
  };

  // A test that fails does not show what it would have gone on to call, but the names in its removed lines may.
  const named = changes.filter((change) => !outcomesOf(change).every(Boolean));
  // Where the earlier text could not run at all, whatever its tests reach now counts too.
  const unknown = changes.filter((change) => outcomesOf(change).includes(undefined));
  const isAmong = (some: TestChange[]) => (file: string) =>
    some.some((change) => change.file === relativeTo(root, file));
  const reach = new Reach(
    root,
    known,
    tests.plans.map(({ file }) => path.join(root, file)),
  );
  const isReached = reach.reachedByTestsUsing(isAmong(unknown), isAmong(changes));
  for (const { mutant, switch: number } of mutants) {
    const name = partsOf(mutant.symbol).at(-1) ?? '';
    if (named.some(({ lostNames }) => lostNames.has(name)) || isReached(path.join(root, mutant.file), number))
      exposed.add(mutant);
  }
  return exposed;
}

/** One for all edited files together, and one for each removed file. */
function replaysOf(root: string, changes: TestChange[], known: KnownTests): Replay[] {
  const edited = changes.filter(({ before, isRemoved }) => before !== undefined && !isRemoved);
  const texts = Object.fromEntries(edited.map(({ file, before = '' }) => [path.join(root, file), before]));
  const ofRemoved = changes.flatMap((change) => {
    const standIn = change.isRemoved ? standInFor(path.join(root, change.file), known) : undefined;
    return standIn
      ? { changes: [change], units: [standIn.unit], texts: { ...texts, [standIn.file]: change.before ?? '' } }
      : [];
  });
  const units = [...new Set(Object.keys(texts).flatMap((file) => usersOf(file, known)))];
  return units.length > 0 ? [{ changes: edited, units, texts }, ...ofRemoved] : ofRemoved;
}

function usersOf(file: string, { files }: KnownTests): TestFile[] {
  return files.flatMap((own) => (uses(own, file) ? own.file : []));
}

function uses({ file: unit, recordings }: FileBaseline, file: string): boolean {
  return (
    pathsOf(unit).includes(file) ||
    recordings.some(({ loaded, readFromDisk }) => loaded.includes(file) || readFromDisk.includes(file))
  );
}

/** A runner takes only files that exist. The text of a removed test can run in place of one in the same folder. */
function standInFor(removed: string, { session }: KnownTests): { unit: TestFile; file: string } | undefined {
  const isAlike = (file: string): boolean =>
    path.dirname(file) === path.dirname(removed) && path.extname(file) === path.extname(removed);
  return session.testFiles.flatMap((unit) =>
    pathsOf(unit)
      .filter(isAlike)
      .map((file) => ({ unit, file })),
  )[0];
}
