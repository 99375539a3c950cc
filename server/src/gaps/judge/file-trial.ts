// Runs one test file with one mutant on, and again with more care wherever the first answer cannot be believed.
import { effectsOf, blockedActionIn, type BlockedAction } from '../probe/core/effects';
import { unmutated, type FileBaseline } from '../baseline/measure-files';
import { failuresNeeded, PASSES_AFTER_A_DOUBT, PASSES_FOR_A_KILL } from './flakiness';
import type { WorkerSlot, SlotRun, Order } from '../scheduling/worker-slot';
import { orderFor, type Case } from './mutant-case';
import type { Turn, Turns } from '../scheduling/turns';
import { failsByChance, pending, type Ruling } from './outcome';

export interface FileTrial {
  slot: WorkerSlot;
  turns: Turns;
  baseline: FileBaseline;
  item: Case;
  /** Whether a host that has run other mutants may be used. */
  warm: boolean;
  /** A kill says which assertion failed. */
  strict: boolean;
}

export type FileOutcome = { run: SlotRun } & (
  | { kind: 'passed' }
  /** One that is not `isProven` counts once its host has passed the same file again. */
  | { kind: 'failed'; isProven: boolean }
  | { kind: 'stopped'; blocked: BlockedAction }
  | { kind: 'needs a plain run'; because: string }
  | { kind: 'unknown'; ruling: Ruling }
);

export async function tryFile(trial: FileTrial): Promise<FileOutcome> {
  const outcome = await runWithCare(trial);
  if (outcome.kind === 'passed') trial.baseline.record.passes++;
  if (outcome.kind === 'failed' && outcome.run.nondeterminism) return ruleOutChance(trial, outcome);
  if (outcome.kind !== 'stopped') return outcome;
  const { slot, turns, baseline } = trial;
  // In a new host, as nothing stops an unmutated run.
  const hasGrown = await baseline.learner.learnFromAnotherRun(
    async () => (await turns.take('outside', () => slot.runClean(unmutated(baseline.file)))).effects,
  );
  return hasGrown ? tryFile(trial) : outcome;
}

async function runWithCare(trial: FileTrial): Promise<FileOutcome> {
  const { slot, turns, baseline } = trial;
  const order = mutated(trial);
  let turn = usualTurn(trial);
  let run = await turns.take(turn, () => runUsually(trial, order));
  const first = outcomeOf(run, false);
  if (first.kind !== 'passed' && first.kind !== 'failed') return first;

  const kind = run.failure?.kind;
  const byClock = kind === 'timeout' || kind === 'starved' || kind === 'hang';
  const byAccident = kind === 'crash' || kind === 'unhandled' || !run.executed;
  if (byClock || (byAccident && (!run.clean || kind === 'crash'))) {
    if (run.failure) slot.distrust(baseline.file);
    turn = byClock || kind === 'crash' ? 'alone' : run.usesSharedResources ? 'outside' : turn;
    run = await turns.take(turn, () => slot.runClean({ ...order, limitMs: order.limitMs * 2 }));
  }
  const outcome = outcomeOf(run, run.clean);
  if (outcome.kind !== 'failed' || !run.failure) return outcome;
  if (!run.executed && run.failure.kind !== 'crash' && run.failure.kind !== 'hang') {
    const reason = `A test failed before the mutant was reached, so it is flaky: ${run.failure.message}`;
    return { kind: 'unknown', run, ruling: pending(reason) };
  }
  if (!baseline.outside && !run.usesSharedResources) return outcome;

  // A server or a port can hold what an earlier run left, and no new host clears that.
  return turns.take(turn === 'alone' ? turn : 'outside', async (): Promise<FileOutcome> => {
    let control = await runUsually(trial, orderFor(baseline));
    if (control.failure && !control.clean) {
      slot.distrust(baseline.file);
      control = await runUsually(trial, orderFor(baseline));
    }
    if (!control.failure) return outcomeOf(await runUsually(trial, order), true);
    const reason = `The tests no longer pass without a mutant, as if one had left something behind: ${control.failure.message}`;
    return { kind: 'unknown', run, ruling: pending(reason) };
  });
}

/** A test that uses random numbers, the clock or timers may have failed by itself. */
async function ruleOutChance(trial: FileTrial, first: FileOutcome): Promise<FileOutcome> {
  const { turns, baseline } = trial;
  const { nondeterminism = 'random', failure } = first.run;
  const runOnce = (order: Order): Promise<SlotRun> =>
    turns.take(usualTurn(trial), () => runUsually(trial, order));
  const runUnmutatedUpTo = async (passes: number): Promise<void> => {
    while (baseline.record.passes < passes && !baseline.record.isFlaky) {
      if ((await runOnce(orderFor(baseline))).failure) baseline.record.isFlaky = true;
      else baseline.record.passes++;
    }
  };

  if (nondeterminism === 'random') await runUnmutatedUpTo(PASSES_FOR_A_KILL);
  for (let failures = 1; failures < failuresNeeded(nondeterminism, baseline.record); failures++) {
    const again = outcomeOf(await runOnce(mutated(trial)), false);
    if (again.kind === 'failed') continue;
    if (again.kind !== 'passed') return again;
    await runUnmutatedUpTo(PASSES_AFTER_A_DOUBT);
    return baseline.record.isFlaky
      ? again
      : { kind: 'unknown', run: again.run, ruling: failsByChance(failure?.message ?? '') };
  }
  return first;
}

function outcomeOf(run: SlotRun, isProven: boolean): FileOutcome {
  const blocked = blockedActionIn(run.effects);
  if (blocked) return { kind: 'stopped', run, blocked };
  if (!run.failure) return { kind: 'passed', run };
  if (run.mayHaveEnded) return { kind: 'needs a plain run', run, because: 'a mutant makes a loop very long' };
  return effectsOf(run.effects, 'exited').some(({ code }) => code === 0)
    ? { kind: 'needs a plain run', run, because: 'a mutant ends the test process with exit code 0' }
    : { kind: 'failed', run, isProven };
}

function mutated({ baseline, item, strict }: FileTrial): Order {
  return orderFor(baseline, item, strict ? 'first' : undefined);
}

function usualTurn({ baseline }: FileTrial): Turn {
  return baseline.outside ? 'outside' : 'shared';
}

function runUsually({ slot, warm }: FileTrial, order: Order): Promise<SlotRun> {
  return warm ? slot.run(order) : slot.runClean(order);
}
