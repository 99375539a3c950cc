// Finds the mutants that an earlier text of a test file detected.
import type { Baseline, FileBaseline } from '../baseline/baseline';
import { runOnce } from '../baseline/examine';
import type { RunnableMutant } from '../plan/plan-file';
import { blockedActionIn } from '../probe/core/effects';
import { hasSameName } from '../probe/core/failure-log';
import { shareOut } from '../scheduling/turns';
import type { FileJob, SlotRun, WorkerSlot } from '../scheduling/worker-slot';
import { controlJob, mutantJob, turnOf } from './jobs';

/**
 * Call it while the earlier text is served. That may do only what the file does now, as `present` has it. A mutant in
 * doubt counts as detected, so no failure needs confirming. Returns nothing if the earlier text does not run any more.
 */
export async function detectedEarlier(
  { slots, turns }: Baseline,
  present: FileBaseline,
  mutants: RunnableMutant[],
): Promise<{ detected: RunnableMutant[]; hasFailed: boolean } | undefined> {
  const run = (slot: WorkerSlot, job: FileJob): Promise<SlotRun> =>
    turns.take(turnOf(present), () => (present.canRunWarm ? runOnce(slot, job) : slot.runInNewWorker(job)));
  const [first] = slots;
  const unmutated =
    first && (await run(first, { ...controlJob(present), setAside: [], records: true, listsFailures: true }));
  const { recording, failure, failures = failure ? [failure] : [], effects = [] } = unmutated ?? {};
  if (!recording || blockedActionIn(effects) || failures.some(({ test }) => !test)) return undefined;

  // A test that the present source fails may have detected whatever it reaches, then or now.
  const setAside = failures.flatMap(({ test }) => test ?? []);
  const inDoubt = new Set(
    [recording, ...present.recordings]
      .flatMap(({ tests }) => tests)
      .flatMap((test) => (setAside.some((other) => hasSameName(test, other)) ? test.switches : [])),
  );
  const earlier = { ...present, recordings: [recording] };
  const detected: RunnableMutant[] = [];
  const reached = mutants.filter(
    (item) => (item.switch ?? -1) in recording.hits || inDoubt.has(item.switch ?? -1),
  );
  await shareOut(slots, reached, async (slot, item) => {
    const tried = inDoubt.has(item.switch ?? -1)
      ? undefined
      : await run(slot, { ...mutantJob(earlier, item), setAside });
    if (!tried || tried.failure || blockedActionIn(tried.effects)) detected.push(item);
  });
  return { detected, hasFailed: setAside.length > 0 };
}
