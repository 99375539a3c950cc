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

export async function narrowToChange(
  pkg: PackageRun,
  tests: TestChoice,
  scope: ChangeScope,
): Promise<FilePlan[]> {
  const exposed = scope.testChanges.length > 0 ? await mayHaveLostTests(pkg, tests, scope) : new Set();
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
  scope: ChangeScope,
): Promise<Set<Mutant>> {
  const { root } = pkg.run;
  const changes = scope.testChanges;
  const absolute = ({ file }: TestChange): string => path.join(root, file);
  const before = await tests.measure([]);
  const standIns = new Map(
    changes.map((change) => [change, change.isRemoved ? standInFor(absolute(change), before) : undefined]),
  );
  tests.add([
    ...(await tests.mayUse(
      before,
      changes.map(({ file }) => file),
    )),
    ...before.files
      .filter((own) => changes.some((change) => uses(own, absolute(change))))
      .map(({ file }) => file),
    ...[...standIns.values()].flatMap((standIn) => standIn?.unit ?? []),
  ]);
  const known = await tests.measure([]);

  const mutants = tests.plans
    .flatMap(runnableMutants)
    .filter(({ mutant }) => !scope.isOnChangedLines(mutant));
  const exposed = new Set<Mutant>();
  const replay = async (texts: ServedFiles, files: FileBaseline[]): Promise<FileBaseline[]> => {
    const work = async (): Promise<FileBaseline[]> => {
      const replayed: FileBaseline[] = [];
      for (const own of files) {
        const detected = await detectedEarlier(
          known,
          own,
          mutants.filter(({ mutant }) => !exposed.has(mutant)),
        );
        for (const { mutant } of detected ?? []) exposed.add(mutant);
        if (detected) replayed.push(own);
      }
      return replayed;
    };
    return (files.length > 0 && (await pkg.state.suite.withTexts(texts, work))) || [];
  };

  const edited = changes.filter(({ before: text, isRemoved }) => text !== undefined && !isRemoved);
  const texts = Object.fromEntries(edited.map((change) => [absolute(change), change.before ?? '']));
  const usersOf = (change: TestChange): FileBaseline[] =>
    known.files.filter((own) => uses(own, absolute(change)));
  const replayed = await replay(texts, [...new Set(edited.flatMap(usersOf))]);
  const done = new Set(
    edited.filter(
      (change) => usersOf(change).length > 0 && usersOf(change).every((own) => replayed.includes(own)),
    ),
  );
  for (const [change, standIn] of standIns) {
    const own = known.files.filter(({ file }) => standIn && pathsOf(file).includes(standIn.file)).slice(0, 1);
    if (standIn && (await replay({ ...texts, [standIn.file]: change.before ?? '' }, own)).length > 0)
      done.add(change);
  }

  // Where the earlier text could not run, all counts that its tests reach now, or that its removed lines name.
  const rest = changes.filter((change) => !done.has(change));
  const reach = new Reach(
    root,
    known,
    tests.plans.map(({ file }) => path.join(root, file)),
  );
  const isAmong = (some: TestChange[]) => (file: string) =>
    some.some((change) => change.file === relativeTo(root, file));
  const isReached = reach.reachedByTestsUsing(isAmong(rest), isAmong(changes));
  for (const { mutant, switch: number } of mutants) {
    const name = partsOf(mutant.symbol).at(-1) ?? '';
    if (rest.some(({ lostNames }) => lostNames.has(name)) || isReached(path.join(root, mutant.file), number))
      exposed.add(mutant);
  }
  return exposed;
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
