// Runs a proposed text of a test file with the real runner: on the code, and on each mutant that it reaches.
import type { FileBaseline } from '../baseline/baseline';
import type { MutantCase } from '../coverage/mutant-case';
import { controlJob, mutantJob } from '../judge/jobs';
import { blockedActionIn, type BlockedAction } from '../probe/core/effects';
import { hasSameName } from '../probe/core/failure-log';
import type { Failure, RecordedTest, TestReference } from '../probe/core/protocol';
import { shareOut } from '../scheduling/turns';
import type { SlotRun, WorkerSlot } from '../scheduling/worker-slot';
import { runIn, servedPathOf, type TestTarget, type Workers } from './serve';

export type Proof =
  /** `kills` has, by the id of each mutant, the first test that fails on it. */
  | { kind: 'passes'; kills: Map<string, TestReference>; reached: Set<string> }
  | { kind: 'fails'; failures: Failure[]; tests: RecordedTest[] }
  | { kind: 'blocked'; action: BlockedAction };

/** A test that uses the clock or random numbers must do the same this often. */
const RUNS_IF_NONDETERMINISTIC = 6;

/** Call it while the text is served. It may do nothing outside its process that the file does not do today. */
export async function prove(workers: Workers, target: TestTarget, open: MutantCase[]): Promise<Proof> {
  const { baseline } = target;
  const control = { ...controlJob(baseline), records: true, listsFailures: true };
  const runUnmutated = (slot: WorkerSlot): Promise<SlotRun> => runIn(workers, slot, baseline, control);
  const [slot] = workers.slots;
  if (!slot) throw new Error('A test file has a baseline, and there is no worker to run it.');
  const first = await runUnmutated(slot);
  const { recording } = first;
  const refuted = refutationBy(first);
  if (refuted || !recording) return refuted ?? { kind: 'fails', failures: [], tests: [] };

  const file = servedPathOf(workers.root, target);
  const isOwn = (test: TestReference): boolean => (test.file ?? file) === file;
  const isSetAside = (test: TestReference): boolean =>
    control.setAside?.some((other) => hasSameName(test, other)) ?? false;
  const tests = recording.tests.filter((test) => isOwn(test) && !isSetAside(test));
  const switches = new Set([...recording.sharedSwitches, ...tests.flatMap((test) => test.switches)]);
  const reached = open.filter((item) => switches.has(item.switch ?? -1) && !item.erasedImport);
  const now: FileBaseline = { ...baseline, recordings: [recording] };
  const kills = new Map<string, TestReference>();
  const used = new Set([slot]);
  await shareOut(workers.slots, reached, async (own, item) => {
    if (workers.stop.aborted) return;
    used.add(own);
    const runMutant = (): Promise<SlotRun> => runIn(workers, own, baseline, mutantJob(now, item));
    const run = await runMutant();
    const test = killerIn(run);
    if (!test) return;
    for (let runs = 1; run.nondeterminism && runs < RUNS_IF_NONDETERMINISTIC; runs++)
      if (!killerIn(await runMutant())) return;
    if (isOwn(test)) kills.set(item.mutant.id, test);
  });

  // Passing in each worker also shows that no failure there was due to what an earlier run had left.
  const varies = tests.some(({ position }) => recording.nondeterminism[position]?.length);
  const more = Array.from({ length: varies ? RUNS_IF_NONDETERMINISTIC - 2 : 0 }, () => slot);
  const again = await Promise.all([...used].map(runUnmutated));
  for (const own of more) again.push(await runUnmutated(own));
  return (
    again.map(refutationBy).find(Boolean) ?? {
      kind: 'passes',
      kills,
      reached: new Set(reached.map(({ mutant }) => mutant.id)),
    }
  );
}

function refutationBy({ effects, failure, failures, recording }: SlotRun): Proof | undefined {
  const action = blockedActionIn(effects);
  if (action) return { kind: 'blocked', action };
  return failure && { kind: 'fails', failures: failures ?? [failure], tests: recording?.tests ?? [] };
}

/** A timeout may be the machine's doing, and a failure after a blocked side effect is ours. */
function killerIn({ failure, executed, effects, loopMayBeFinite }: SlotRun): TestReference | undefined {
  const isSound = failure?.kind === 'error' || (failure?.kind === 'endless' && !loopMayBeFinite);
  return isSound && executed && !blockedActionIn(effects) ? failure.test : undefined;
}
