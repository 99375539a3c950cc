import type { GapEvent } from '../model';
import { usesServer } from '../probe/core/effects';
import type { Recording } from '../probe/core/protocol';
import type { SourceChange, TestFile } from '../runners/runner';
import { pathsOf, type Baseline, type FileBaseline } from './baseline';
import { measureFiles } from './measure-files';
import { freshBaseline, type Suite } from './measure-suite';
import { flakyBaseline } from './refusals';

/** A baseline that outlives its run. */
export interface WarmBaseline extends Baseline {
  /** The files that a change has made out of date, for as long as their tests have not passed again. */
  outdated: Map<TestFile, FileBaseline>;
}

/** Runs again only the test files that a change affects. False if the runner must be started anew. */
export async function updateBaseline(
  suite: Suite,
  baseline: WarmBaseline,
  change: SourceChange,
  emit: (event: GapEvent) => void,
): Promise<boolean> {
  const { session, slots, use, outdated, mainProcess } = baseline;
  const { root } = suite.context;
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

  const isAffected = ({ file, usesSharedResources, effects }: FileBaseline): boolean =>
    usesServer(effects) || uses(file, change.files) || (usesSharedResources && others.length > 0);
  for (const affected of baseline.files.filter(isAffected)) outdated.set(affected.file, affected);
  baseline.files = baseline.files.filter(({ file }) => !outdated.has(file));
  for (const test of outdated.keys()) use.forget(test);
  const measured = await measureFiles(root, [...outdated.keys()], baseline, emit);
  if (measured.kind === 'flaky') throw flakyBaseline(root, suite.runner, measured.failure);
  if (measured.kind === 'failing') {
    // A test that is being written fails often. Refusing here keeps the workers warm, but is
    // possible only without a global setup, which cannot run twice at once.
    const failing = measured.files.flatMap(({ file }) => pathsOf(file));
    if (loaded.length === 0) await freshBaseline(suite, failing);
    return false;
  }
  for (const after of measured.files)
    baseline.files.push({ ...after, changedTests: changedTests(outdated.get(after.file), after) });
  outdated.clear();
  const usedNow = (await session.mainProcessUse()).used;
  baseline.mainProcess = { ...mainProcess, used: [...new Set([...used, ...usedNow])] };
  return true;
}

/** The positions of the tests that are new, or that now reach or assert something else. */
function changedTests(before: FileBaseline | undefined, after: FileBaseline): Set<string> {
  const known = new Set(behaviours(before?.recordings[0]).values());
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
