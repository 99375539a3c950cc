import type { GapEvent } from '../model';
import { usesServer } from '../probe/core/effects';
import type { Recording } from '../probe/core/protocol';
import type { SourceChange, RunnerContext, TestFile, TestRunner } from '../runners/runner';
import { measureBaseline, type FileBaseline } from './measure-files';
import type { Surveyed } from './open-suite';
import { plainBaseline } from '../judge/judge-in-fresh-runs';
import { flakyBaseline } from './refusals';

/** Brings a survey up to date in its own hosts. False where only a new start of the runner can. */
export async function resurvey(
  runner: TestRunner,
  context: RunnerContext,
  { survey, mainProcess }: Surveyed,
  { change, emit }: { change: SourceChange; emit: (event: GapEvent) => void },
): Promise<boolean> {
  const { session, slots, turns, use } = survey;
  const { loaded, readFromDisk, used } = mainProcess;
  const shared = new Set([
    ...session.configFiles,
    ...session.setupFiles,
    ...loaded,
    ...readFromDisk,
    ...used,
  ]);
  if (change.files.some((file) => shared.has(file)) || !(await session.refresh(change))) return false;

  // A host reads a test file anew for each run. Anything else may have got in when the host started.
  const tests = new Set(session.testFiles.flatMap((unit) => unit.members ?? unit.path));
  const isReadAnew = (file: string): boolean =>
    (tests.has(file) && !(file in change.served)) || file.endsWith('.snap');
  const uses = (unit: TestFile, files: string[]): boolean => files.some((file) => use.of(unit).has(file));
  const others = change.files.filter((file) => !isReadAnew(file));
  if (others.some((file) => file in change.served) || session.testFiles.some((unit) => uses(unit, others)))
    for (const slot of slots) for (const unit of session.testFiles) slot.distrust(unit);

  const isStale = ({ file, opaque, effects }: FileBaseline): boolean =>
    usesServer(effects) || uses(file, change.files) || (opaque && others.length > 0);
  for (const baseline of survey.hosted.filter(isStale)) survey.outdated.set(baseline.file, baseline);
  survey.hosted = survey.hosted.filter(({ file }) => !survey.outdated.has(file));
  const stale = [...survey.outdated.keys()];
  for (const unit of stale) use.forget(unit);
  const outcome = await measureBaseline(stale, {
    slots,
    turns,
    serial: session.serial,
    root: context.root,
    emit,
  });
  if (outcome.kind === 'flaky') throw flakyBaseline(context.root, runner, outcome.failure);
  if (outcome.kind === 'failing') {
    // A test that is being written fails often, and should not cost the hosts. But a global setup runs only once at a time.
    const files = outcome.files.flatMap(({ file }) => file.members ?? file.path);
    if (loaded.length === 0) await plainBaseline(runner, context, files);
    return false;
  }
  for (const baseline of outcome.files)
    survey.hosted.push({
      ...baseline,
      changedTests: changedTests(survey.outdated.get(baseline.file), baseline),
    });
  survey.outdated.clear();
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
