// Runs one test file with one mutant on, and repeats the run wherever the first answer cannot be trusted.
import type { FileBaseline } from '../baseline/baseline';
import { baselineJob } from '../baseline/examine';
import { isPassing, testsSetAside } from '../baseline/set-aside';
import type { FreshRunCause, PendingCause } from '../causes';
import type { MutantCase } from '../coverage/mutant-case';
import { blockedActionIn, effectsOf, type BlockedAction } from '../probe/core/effects';
import type { Failure } from '../probe/core/protocol';
import type { Turns } from '../scheduling/turns';
import type { FileJob, SlotRun, WorkerSlot } from '../scheduling/worker-slot';
import { failuresNeeded, UNMUTATED_PASSES_IF_IN_DOUBT, UNMUTATED_PASSES_FOR_A_KILL } from './flakiness';
import { controlJob, mutantJob, turnOf } from './jobs';

export interface FileTrial {
  slot: WorkerSlot;
  turns: Turns;
  baseline: FileBaseline;
  item: MutantCase;
  /** Whether a worker that has run other mutants may be used. */
  isWarm: boolean;
  /** A kill must say which assertion failed. */
  strict: boolean;
}

/** Why a test file has neither passed nor failed in a way that counts. */
export type Undecided =
  | { kind: 'blocked'; action: BlockedAction }
  | { kind: 'needs-fresh-run'; cause: FreshRunCause }
  | { kind: 'pending'; cause: PendingCause };

export interface FileFailure {
  kind: 'failed';
  failure: Failure;
  /** An unconfirmed failure counts once its worker has passed the same file again, without this failure. */
  isConfirmed: boolean;
}

export type FileOutcome = { run: SlotRun } & ({ kind: 'passed' } | FileFailure | Undecided);

export async function tryFile(trial: FileTrial): Promise<FileOutcome> {
  const { slot, turns, baseline } = trial;
  const outcome = await runUntilTrusted(trial);
  if (outcome.kind === 'passed') baseline.history.passes++;
  if (outcome.kind === 'failed' && baseline.setAside.length > 0) {
    const { test, message } = outcome.failure;
    if (test && !isPassing(baseline, test))
      return { kind: 'pending', run: outcome.run, cause: { kind: 'renamed-test', message } };
  }
  if (outcome.kind === 'failed' && outcome.run.nondeterminism) return ruleOutFlakiness(trial, outcome);
  if (outcome.kind !== 'blocked' || baseline.file.partOf) return outcome;
  // The tests may do the same with no mutant, under another random name. That run is not guarded, so it needs a
  // worker in which no mutant has left any state.
  const hasFootprintGrown = await baseline.learner.learnFromAnotherRun(
    async () =>
      (
        await turns.take('exclusive', () =>
          slot.runInNewWorker({ ...baselineJob(baseline.file), setAside: testsSetAside(baseline) }),
        )
      ).effects,
  );
  return hasFootprintGrown ? tryFile(trial) : outcome;
}

async function runUntilTrusted(trial: FileTrial): Promise<FileOutcome> {
  const { slot, turns, baseline } = trial;
  const job = jobOf(trial);
  let turn = turnOf(baseline);
  let run = await turns.take(turn, () => start(trial, job));
  const first = outcomeOf(run, false);
  if (first.kind !== 'passed' && first.kind !== 'failed') return first;

  const kind = run.failure?.kind;
  const mayBeBusyMachine = kind === 'timeout' || kind === 'starved' || kind === 'hang' || kind === 'crash';
  const mayBeLeftoverState = !run.isFirstRun && (kind === 'unhandled' || !run.executed);
  if (mayBeBusyMachine || mayBeLeftoverState) {
    if (run.failure) slot.replaceWorker(baseline.file);
    turn = mayBeBusyMachine ? 'alone' : run.usesSharedResources ? 'exclusive' : turn;
    run = await turns.take(turn, () => slot.runInNewWorker({ ...job, limitMs: job.limitMs * 2 }));
  }
  const outcome = outcomeOf(run, run.isFirstRun);
  if (outcome.kind !== 'failed') return outcome;
  const { failure } = outcome;
  if (!run.executed && failure.kind !== 'crash' && failure.kind !== 'hang')
    return { kind: 'pending', run, cause: { kind: 'fails-before-mutant', message: failure.message } };
  if (!baseline.isExclusive && !run.usesSharedResources) return outcome;

  // A server or a port can hold what an earlier run left, and a new worker does not clear that.
  return turns.take(turn === 'alone' ? turn : 'exclusive', async (): Promise<FileOutcome> => {
    let control = await start(trial, controlJob(baseline));
    if (control.failure && !control.isFirstRun) {
      slot.replaceWorker(baseline.file);
      control = await start(trial, controlJob(baseline));
    }
    if (!control.failure) return outcomeOf(await start(trial, job), true);
    return { kind: 'pending', run, cause: { kind: 'fails-unmutated', message: control.failure.message } };
  });
}

/** A test that uses random numbers, the clock or timers may have failed by itself. */
async function ruleOutFlakiness(
  trial: FileTrial,
  first: FileOutcome & { kind: 'failed' },
): Promise<FileOutcome> {
  const { turns, baseline } = trial;
  const { history } = baseline;
  const { nondeterminism = 'random' } = first.run;
  const runOnce = (job: FileJob): Promise<SlotRun> => turns.take(turnOf(baseline), () => start(trial, job));
  const runUnmutatedUpTo = async (passes: number): Promise<void> => {
    while (history.passes < passes && !history.isFlaky) {
      if ((await runOnce(controlJob(baseline))).failure) history.isFlaky = true;
      else history.passes++;
    }
  };

  if (nondeterminism === 'random') await runUnmutatedUpTo(UNMUTATED_PASSES_FOR_A_KILL);
  for (let failures = 1; failures < failuresNeeded(nondeterminism, history); failures++) {
    const again = outcomeOf(await runOnce(jobOf(trial)), false);
    if (again.kind === 'failed') continue;
    if (again.kind !== 'passed') return again;
    await runUnmutatedUpTo(UNMUTATED_PASSES_IF_IN_DOUBT);
    const cause: PendingCause = { kind: 'fails-sometimes', message: first.failure.message };
    return history.isFlaky ? again : { kind: 'pending', run: again.run, cause };
  }
  return first;
}

function outcomeOf(run: SlotRun, isConfirmed: boolean): FileOutcome {
  const action = blockedActionIn(run.effects);
  if (action) return { kind: 'blocked', run, action };
  if (!run.failure) return { kind: 'passed', run };
  if (run.workerError)
    return { kind: 'needs-fresh-run', run, cause: { kind: 'runner-limit', text: run.workerError } };
  if (run.loopMayBeFinite) return { kind: 'needs-fresh-run', run, cause: { kind: 'long-loop' } };
  return effectsOf(run.effects, 'exited').some(({ code }) => code === 0)
    ? { kind: 'needs-fresh-run', run, cause: { kind: 'exits-with-zero' } }
    : { kind: 'failed', run, failure: run.failure, isConfirmed };
}

function jobOf({ baseline, item, strict }: FileTrial): FileJob {
  return mutantJob(baseline, item, strict);
}

function start({ slot, isWarm }: FileTrial, job: FileJob): Promise<SlotRun> {
  return isWarm ? slot.runWarm(job) : slot.runInNewWorker(job);
}
