import type { KillingFailure } from '../classes/gap-class';
import { sift } from '../classes/weak-kills';
import type { Mutant } from '../model';
import { blockedActionIn } from '../probe/core/effects';
import { OUTSIDE_TESTS, type Failure, type SourceLocation } from '../probe/core/protocol';
import type { FileBaseline } from '../baseline/measure-files';
import type { RunEvidence } from './mutant-queue';
import type { WorkerSlot } from '../scheduling/worker-slot';
import { assertionAt, testAt } from './evidence';
import { orderFor, type Case } from './mutant-case';
import type { Turns } from '../scheduling/turns';

export interface KillExaminerOptions {
  root: string;
  turns: Turns;
  ownersOf(mutant: Mutant): string[];
  /** For each side of the assertion at a place, whether it is written as a call into the mutant's file. */
  callsInto(mutant: Mutant, place: SourceLocation): Promise<boolean[]>;
}

/** Finds out whether a kill is weak. That holds only if every failure is, so files run to their end. */
export class KillExaminer {
  constructor(private readonly options: KillExaminerOptions) {}

  /** Every failure of a weak kill. Nothing for a sound one, or where not all failures can be known. */
  async examine(
    slot: WorkerSlot,
    item: Case,
    kill: NonNullable<RunEvidence['kill']>,
  ): Promise<KillingFailure[] | undefined> {
    if (isSound([await this.describe(item, kill.baseline, kill.failure)])) return undefined;
    const { turns } = this.options;
    const failures: KillingFailure[] = [];
    for (const { baseline } of item.covering) {
      const order = orderFor(baseline, item, 'all');
      const run = await turns.take(baseline.outside ? 'outside' : 'shared', () =>
        baseline.warm ? slot.run(order) : slot.runClean(order),
      );
      for (const failure of run.failures ?? (run.failure ? [run.failure] : [])) {
        if (!['error', 'unhandled', 'crash'].includes(failure.kind)) return undefined;
        failures.push(await this.describe(item, baseline, failure));
      }
      if (blockedActionIn(run.effects) || isSound(failures)) return undefined;
    }
    return failures;
  }

  private async describe(
    { mutant, probe }: Case,
    baseline: FileBaseline,
    failure: Failure,
  ): Promise<KillingFailure> {
    const { root } = this.options;
    const { kind, by, message, assertion } = failure;
    const test = testAt(root, baseline, failure.test?.position ?? OUTSIDE_TESTS);
    const { steadiness } = baseline;
    const called = assertion?.place ? await this.options.callsInto(mutant, assertion.place) : [];
    const owners = this.options.ownersOf(mutant);
    return {
      kind,
      by,
      message,
      test,
      assertion: assertion && assertionAt(root, assertion),
      random: steadiness.isSteady(test.position, probe)
        ? undefined
        : { chance: steadiness.chanceIn(test.position) },
      agreement: assertion?.changed.every((changed, side) => changed || called[side]) ?? false,
      owners: owners.length > 0 && !owners.includes(test.file) ? owners : undefined,
    };
  }
}

function isSound(failures: KillingFailure[]): boolean {
  return sift(failures).owned.length > 0;
}
