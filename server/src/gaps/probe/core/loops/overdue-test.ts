import { cpuMs, heapBytes, onNextTurn } from '../platform';
import type { MutantJob } from '../protocol';
import type { LoopModel } from './loop-model';
import { proveEndless } from './loop-proof';
import { isSame, type AbstractValue } from './value-ranges';

/** A proof cannot see an error that a callee throws, so a loop first gets this many iterations and this much CPU time. */
const SPARE_TURNS = 100_000;
const SPARE_CPU_MS = 100;
const SPARE_BYTES = 256 * 2 ** 20;

// Taken at load, as tests replace it.
const { parse } = JSON;

interface StopReason {
  /** Follows "Ran over 100 times the steps of the unmutated code, ". */
  how: string;
  loopMayBeFinite: boolean;
}

interface SampledLoop {
  /** The round of its last sample. */
  round: number;
  isEndless: boolean;
  /** Where only a call could end it, the values that such a call would have to change. */
  constants?: AbstractValue[];
  /** For how many rounds those have been the same. */
  stalledRounds: number;
}

/** Watches a test that has taken far more steps than in the baseline, and says when to end it. */
export class OverdueTest {
  private readonly bytes = heapBytes();
  private readonly cpuMs = cpuMs();
  /** By the text of its model. */
  private readonly loops = new Map<string, SampledLoop>();
  /** Each loop is sampled once in a round, and each round is twice as long as the last. */
  private round = 0;
  private yields = false;

  constructor(
    private readonly mutant: Pick<MutantJob, 'switch' | 'testTimeoutMs'>,
    private readonly startTurns: number,
  ) {
    onNextTurn(() => (this.yields = true));
  }

  sample(text: string, values: unknown[]): void {
    const last = this.loops.get(text);
    if (last?.round === this.round) return;
    // Noted first, so that a sample that overflows the stack is not tried on every turn.
    const loop: SampledLoop = { round: this.round, isEndless: false, stalledRounds: 0 };
    this.loops.set(text, loop);
    const model: LoopModel = parse(text);
    const assumptions = { active: this.mutant.switch, yields: this.yields };
    loop.isEndless = proveEndless(model, values, { ...assumptions, trustsCalls: false }) !== undefined;
    if (loop.isEndless) return;
    loop.constants = proveEndless(model, values, { ...assumptions, trustsCalls: true });
    if (last && areSame(last.constants, loop.constants)) loop.stalledRounds = last.stalledRounds + 1;
  }

  /** `allTurns` counts the turns of every loop, as `startTurns` did. */
  reasonToStop(allTurns: number): StopReason | undefined {
    const turns = allTurns - this.startTurns;
    const usedMs = cpuMs() - this.cpuMs;
    const isPastTimeout = usedMs > this.mutant.testTimeoutMs;
    const isLarge = heapBytes() - this.bytes >= SPARE_BYTES;
    // A loop that has not run lately was left through an error.
    const running = [...this.loops.values()].filter(({ round }) => round >= this.round - 1);
    this.round = Math.floor(Math.log2(turns + 1));

    const isOverBudget = isPastTimeout || isLarge || (turns >= SPARE_TURNS && usedMs >= SPARE_CPU_MS);
    if (isOverBudget && running.some(({ isEndless }) => isEndless))
      return { how: 'in a loop that cannot end', loopMayBeFinite: false };
    if (isLarge) return { how: 'and kept taking memory', loopMayBeFinite: true };
    if (!isPastTimeout) return undefined;
    // Three rounds are most of the elapsed time. Any other loop may be slow only because it is instrumented.
    const isStalled = running.some(({ stalledRounds }) => stalledRounds >= 3);
    return { how: 'and past the test timeout', loopMayBeFinite: !isStalled };
  }
}

function areSame(before: AbstractValue[] | undefined, after: AbstractValue[] | undefined): boolean {
  if (!before || before.length !== after?.length) return false;
  return before.every((value, index) => after[index] !== undefined && isSame(value, after[index]));
}
