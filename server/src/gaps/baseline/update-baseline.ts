import { usesServer } from '../probe/core/effects';
import type { Recording } from '../probe/core/protocol';
import type { SourceChange, TestFile } from '../runners/runner';
import { pathsOf, type Baseline, type FileBaseline } from './baseline';

/** A baseline that outlives its run. */
export interface WarmBaseline extends Baseline {
  /** The files that a change has made out of date, until they have run again. */
  outdated: Map<TestFile, FileBaseline>;
}

/**
 * Takes out of the baseline the test files that a change affects. `edited` are those of its files that have changed on
 * disk, and not only in their mutants. False if the runner must be started anew.
 */
export async function dropOutdated(
  baseline: WarmBaseline,
  change: SourceChange,
  edited: string[],
): Promise<boolean> {
  const { session, slots, use, outdated, mainProcess } = baseline;
  const { loaded, readFromDisk, used } = mainProcess;
  const setUp = new Set([...session.configFiles, ...session.setupFiles, ...loaded, ...readFromDisk, ...used]);
  if (change.files.some((file) => setUp.has(file)) || !(await session.refresh(change))) return false;

  // A worker reads test files and snapshots anew for each run. It may hold any other file from when it started.
  const tests = new Set(session.testFiles.flatMap(pathsOf));
  const isReadAnew = (file: string): boolean =>
    (tests.has(file) && !(file in change.served)) || file.endsWith('.snap');
  const uses = (test: TestFile, files: string[]): boolean => files.some((file) => use.of(test).has(file));
  const others = change.files.filter((file) => !isReadAnew(file));
  if (others.some((file) => file in change.served) || session.testFiles.some((test) => uses(test, others)))
    for (const slot of slots) for (const test of session.testFiles) slot.replaceWorker(test);

  const isAffected = ({ file, usesSharedResources, effects, setAside }: FileBaseline): boolean =>
    setAside.length > 0 ||
    usesServer(effects) ||
    uses(file, change.files) ||
    (usesSharedResources && others.some((other) => edited.includes(other)));
  for (const affected of baseline.files.filter(isAffected)) outdated.set(affected.file, affected);
  baseline.files = baseline.files.filter(({ file }) => !outdated.has(file));
  for (const test of [...outdated.keys(), ...baseline.broken.splice(0).map(({ file }) => file)])
    use.forget(test);
  return true;
}

/** Marks the tests that a change has affected, among the files that have just run. */
export function noteChangedTests({ outdated }: WarmBaseline, measured: FileBaseline[]): void {
  for (const after of measured) {
    const before = outdated.get(after.file);
    if (before) after.changedTests = changedTests(before, after);
    outdated.delete(after.file);
  }
}

/** The positions of the tests that are new, or that now reach or assert something else. */
function changedTests(before: FileBaseline, after: FileBaseline): Set<string> {
  const known = new Set(behaviours(before.recordings[0]).values());
  const changed = [...behaviours(after.recordings[0])].filter(([, behaviour]) => !known.has(behaviour));
  return new Set(changed.map(([position]) => position));
}

function behaviours(recording: Recording | undefined): Map<string, string> {
  return new Map(
    recording?.tests.map(({ position, titles, switches }) => [
      position,
      JSON.stringify([titles, switches, recording.observations[position]]),
    ]),
  );
}
