import type { Baseline, FileBaseline } from '../baseline/baseline';
import type { MutantCase } from '../coverage/mutant-case';
import type { WorkerSlot } from '../scheduling/worker-slot';
import { controlJob } from './jobs';
import { MutantTrial, type RunEvidence } from './mutant-trial';

export interface QueueOptions extends Pick<Baseline, 'slots' | 'turns'> {
  strict: boolean;
  /** Once it is aborted, no more mutants are begun. */
  superseded?: AbortSignal;
}

/** A slot that joins another's trial may first have to start a worker. */
const WORTH_JOINING_MS = 1500;

/**
 * Hands mutants to the worker slots. A mutant runs each covering test file whole, on fresh modules, until one fails.
 * When no mutant is left to begin, the free slots share the files of those that are under way.
 */
export async function runMutants(
  cases: MutantCase[],
  { slots, turns, strict, superseded }: QueueOptions,
  onEvidence: (item: MutantCase, evidence: RunEvidence) => void,
): Promise<void> {
  const queue = cases.map((item) => ({ item, tries: 0 })).toReversed();
  const underWay = new Set<MutantTrial>();
  /** For each function, the test files that last killed a mutant in it, latest first. */
  const lastKillers = new Map<string, FileBaseline[]>();

  const runIn = async (slot: WorkerSlot, trial: MutantTrial): Promise<void> => {
    const { item, tries } = trial;
    underWay.add(trial);
    const evidence = await trial.run({ slot, turns, strict }).finally(() => underWay.delete(trial));
    if (evidence?.kind !== 'failed') return evidence && onEvidence(item, evidence);
    const { baseline } = evidence;
    lastKillers.set(functionOf(item), [...new Set([baseline, ...(lastKillers.get(functionOf(item)) ?? [])])]);
    if (evidence.isConfirmed) return onEvidence(item, evidence);
    return slot.confirmLater(controlJob(baseline), (holds) => {
      if (holds) onEvidence(item, evidence);
      else queue.push({ item, tries: tries + 1 });
    });
  };
  const nextMutant = (): MutantTrial | undefined => {
    const next = superseded?.aborted ? undefined : queue.pop();
    return next && new MutantTrial(next.item, next.tries, lastKillers.get(functionOf(next.item)) ?? []);
  };
  const longestUnderWay = (): MutantTrial | undefined =>
    [...underWay]
      .filter(({ msLeft }) => msLeft >= WORTH_JOINING_MS)
      .toSorted((a, b) => b.msLeft - a.msLeft)[0];
  const work = async (slot: WorkerSlot): Promise<void> => {
    for (let trial = nextMutant(); ; trial = nextMutant()) {
      // A kill that is not confirmed goes back into the queue.
      if (!trial) await slot.confirmKills();
      trial ??= nextMutant() ?? longestUnderWay();
      if (!trial) return;
      await runIn(slot, trial);
      if (trial.item.isUrgent) await slot.confirmKills();
    }
  };
  // Every slot ends before an error is passed on, so that no result comes after the error.
  for (const ended of await Promise.allSettled(slots.map(work)))
    if (ended.status === 'rejected') throw ended.reason;
}

function functionOf({ mutant }: MutantCase): string {
  return `${mutant.file}#${mutant.symbol}`;
}
