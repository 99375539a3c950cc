import { isDeepStrictEqual } from 'node:util';
import type { Baseline, FileBaseline } from '../baseline/baseline';
import { hasChangedTest, type CoveringFile } from '../coverage/covering-tests';
import type { MutantCase } from '../coverage/mutant-case';
import type { Failure, MutantTrace } from '../probe/core/protocol';
import type { WorkerSlot } from '../scheduling/worker-slot';
import { tryFile, type FileTrial, type Undecided } from './file-trial';
import { controlJob } from './jobs';
import { traceIfUnchanged } from './no-change';

/** What the runs of a mutant's covering files showed. */
export type RunEvidence =
  | { kind: 'failed'; baseline: FileBaseline; failure: Failure }
  | { kind: 'passed'; traces: Map<FileBaseline, MutantTrace> }
  /** `baseline` is the first file that did not decide. */
  | (Undecided & { baseline?: FileBaseline });

export interface QueueOptions extends Pick<Baseline, 'slots' | 'turns'> {
  strict: boolean;
  /** Once it is aborted, no more mutants are begun. */
  superseded?: AbortSignal;
}

/** A kill that two warm workers could not confirm is tried in new workers. */
const WARM_TRIES = 2;

/** Hands mutants to the worker slots. A mutant runs each covering test file whole, on fresh modules, until one fails. */
export async function runMutants(
  cases: MutantCase[],
  { slots, turns, strict, superseded }: QueueOptions,
  onEvidence: (item: MutantCase, evidence: RunEvidence) => void,
): Promise<void> {
  const queue = cases.map((item) => ({ item, tries: 0 })).toReversed();
  /** For each function, the test files that last killed a mutant in it, latest first. */
  const lastKillers = new Map<string, FileBaseline[]>();

  const runOne = async (slot: WorkerSlot, item: MutantCase, tries: number): Promise<void> => {
    const symbol = `${item.mutant.file}#${item.mutant.symbol}`;
    const traces = new Map<FileBaseline, MutantTrace>();
    const open = item.covering.filter((file) => {
      const trace = !file.passed && traceIfUnchanged(item, file);
      if (trace) traces.set(file.baseline, trace);
      return !file.passed && !trace;
    });
    const trials = likelyKillersFirst(open, lastKillers.get(symbol) ?? []).map(({ baseline }) => ({
      slot,
      turns,
      baseline,
      item,
      strict,
      isWarm: baseline.canRunWarm && tries < WARM_TRIES,
    }));
    const { evidence, isConfirmed } = await runUntilFailure(trials, traces);
    if (evidence.kind !== 'failed') return onEvidence(item, evidence);
    lastKillers.set(symbol, [...new Set([evidence.baseline, ...(lastKillers.get(symbol) ?? [])])]);
    if (isConfirmed) return onEvidence(item, evidence);
    return slot.confirmLater(controlJob(evidence.baseline), (holds) => {
      if (holds) onEvidence(item, evidence);
      else queue.push({ item, tries: tries + 1 });
    });
  };
  const hasWork = (): boolean => queue.length > 0 && !superseded?.aborted;
  const take = (): (typeof queue)[number] | undefined => (hasWork() ? queue.pop() : undefined);
  const work = async (slot: WorkerSlot): Promise<void> => {
    // A kill that is not confirmed goes back into the queue.
    do {
      for (let next = take(); next; next = take()) {
        await runOne(slot, next.item, next.tries);
        if (next.item.isUrgent) await slot.confirmKills();
      }
      await slot.confirmKills();
    } while (hasWork());
  };
  // Every slot ends before an error is passed on, so that no result comes after the error.
  for (const ended of await Promise.allSettled(slots.map(work)))
    if (ended.status === 'rejected') throw ended.reason;
}

async function runUntilFailure(
  trials: FileTrial[],
  traces: Map<FileBaseline, MutantTrace>,
): Promise<{ evidence: RunEvidence; isConfirmed?: boolean }> {
  // Some file is known to pass, so the mutant has been reached.
  const hasPassedOne = trials.length < (trials[0]?.item.covering.length ?? 1);
  let undecided: RunEvidence | undefined;
  let wasReached = hasPassedOne;
  let testsRun = 0;
  for (const trial of trials) {
    const { baseline } = trial;
    const outcome = await tryFile(trial);
    const { run } = outcome;
    if (outcome.kind === 'failed')
      return {
        evidence: { kind: 'failed', baseline, failure: outcome.failure },
        isConfirmed: outcome.isConfirmed,
      };
    // A later file may still kill the mutant.
    if (outcome.kind !== 'passed') undecided ??= { ...outcome, baseline };
    else if (run.trace) traces.set(baseline, await withoutChanceChange(trial, run.trace));
    wasReached ||= run.executed;
    testsRun += run.testsRun;
  }
  if (testsRun === 0 && !hasPassedOne) undecided ??= { kind: 'pending', cause: { kind: 'no-test-ran' } };
  if (!wasReached) undecided ??= { kind: 'pending', cause: { kind: 'not-reached-again' } };
  return { evidence: undecided ?? { kind: 'passed', traces } };
}

/** A test that uses random numbers or the clock can agree with itself twice, and still differ on the third run. */
async function withoutChanceChange(trial: FileTrial, trace: MutantTrace): Promise<MutantTrace> {
  const { changed } = trace;
  if (!changed || !trial.baseline.determinism.usesChance(changed.test)) return trace;
  const { run } = await tryFile(trial);
  return isDeepStrictEqual(run.trace?.changed, changed) ? trace : { ...trace, changed: undefined };
}

/** Files are reordered, never tests: the tests of one file may share state. */
export function likelyKillersFirst(covering: CoveringFile[], lastKillers: FileBaseline[]): CoveringFile[] {
  const isUnchanged = (file: CoveringFile): number => Number(!hasChangedTest(file));
  const lastKill = ({ baseline }: CoveringFile): number =>
    lastKillers.includes(baseline) ? lastKillers.indexOf(baseline) : lastKillers.length;
  const costPerTest = ({ baseline, tests, isReachedInTest }: CoveringFile): number =>
    baseline.ms / (isReachedInTest ? Math.sqrt(tests.length) : 0.1);
  return covering.toSorted(
    (a, b) => isUnchanged(a) - isUnchanged(b) || lastKill(a) - lastKill(b) || costPerTest(a) - costPerTest(b),
  );
}
