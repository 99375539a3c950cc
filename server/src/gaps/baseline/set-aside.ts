// A test that fails with no mutant can detect none. It is set aside, and the other tests of its file still count.
import { hasSameName } from '../probe/core/failure-log';
import type { Failure, Recording, TestJob, TestReference } from '../probe/core/protocol';
import type { SlotRun } from '../scheduling/worker-slot';
import type { BrokenFile, FailingTest, FileBaseline } from './baseline';
import { Determinism } from './determinism';
import { examine, runOnce, type Examination } from './examine';

/** Each round finds all tests that always fail, or one that is flaky. */
const MAX_ROUNDS = 4;

/** By the position of each test. */
type Failing = Map<string, Omit<FailingTest, 'switches'>>;

export async function examineOrSetAside(
  first: Examination,
  firstRuns: SlotRun[],
): Promise<FileBaseline | BrokenFile> {
  const {
    slot,
    job: { file },
  } = first;
  const failing: Failing = new Map();
  let { job } = first;
  let found = await examine(first, firstRuns);
  for (let round = 1; 'failure' in found; round++) {
    const isFlaky = !found.failsAlways;
    const listed =
      isFlaky || !found.failure.test ? undefined : await runOnce(slot, { ...job, listsFailures: true });
    for (const own of [found.failure, ...(listed?.failures ?? [])]) {
      const failure: Failure = { ...own, file: own.file ?? file.path };
      if (!failure.test || round > MAX_ROUNDS) return { file, failure, isFlaky };
      failing.set(failure.test.position, { failure, isFlaky });
    }
    job = { ...job, setAside: [...failing.values()].flatMap(({ failure }) => failure.test ?? []) };
    found = await examine({ ...first, job }, [await runOnce(slot, job), await runOnce(slot, job)]);
  }
  return failing.size === 0 ? found : without(failing, found);
}

function without(failing: Failing, baseline: FileBaseline): FileBaseline {
  const recordings = baseline.recordings.map((recording): Recording => ({
    ...recording,
    tests: recording.tests.filter(({ position }) => !failing.has(position)),
    observations: Object.fromEntries(
      Object.entries(recording.observations).filter(([position]) => !failing.has(position)),
    ),
  }));
  const switchesOf = (position: string): number[] =>
    baseline.recordings.flatMap(({ tests, sharedSwitches }) => [
      ...sharedSwitches,
      ...(tests.find((test) => test.position === position)?.switches ?? []),
    ]);
  const setAside = Array.from(failing, ([position, test]) => ({ ...test, switches: switchesOf(position) }));
  return { ...baseline, recordings, determinism: new Determinism(recordings), setAside };
}

export function testsSetAside(baseline: FileBaseline): TestJob['setAside'] {
  return baseline.setAside
    .flatMap(({ failure }) => failure.test ?? [])
    .map((test) => (isPassing(baseline, test) ? test : { ...test, position: undefined }));
}

/** Whether a test of this name passes with no mutant. */
export function isPassing({ recordings }: FileBaseline, test: TestReference): boolean {
  return recordings.some(({ tests }) => tests.some((other) => hasSameName(test, other)));
}
