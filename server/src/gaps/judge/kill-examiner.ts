import { relativeTo } from '../../files';
import { Refusal } from '../../refusal';
import { readText } from '../../text';
import type { FileBaseline } from '../baseline/baseline';
import type { KillingFailure } from '../classes/gap-class';
import { rankFailures } from '../classes/weak-kills';
import type { MutantCase } from '../coverage/mutant-case';
import type { Syntax } from '../plan/syntax';
import { blockedActionIn } from '../probe/core/effects';
import { OUTSIDE_TESTS, type Failure, type SourceLocation } from '../probe/core/protocol';
import type { Turns } from '../scheduling/turns';
import type { WorkerSlot } from '../scheduling/worker-slot';
import { partsOf } from '../symbols';
import { assertionAt, testAt } from './evidence';
import { mutantJob, turnOf } from './jobs';

export interface ExaminerOptions {
  root: string;
  turns: Turns;
  syntax: Syntax;
}

export interface Kill {
  item: MutantCase;
  baseline: FileBaseline;
  failure: Failure;
}

/** Finds out whether a kill is weak. It is weak only if every failure is, so the test files run to their end. */
export class KillExaminer {
  private readonly assertionSides = new Map<string, Promise<boolean[]>>();

  constructor(private readonly options: ExaminerOptions) {}

  /** Nothing for a sound kill, or where not all failures can be known. */
  async failuresIfWeak(slot: WorkerSlot, kill: Kill): Promise<KillingFailure[] | undefined> {
    if (isSound([await this.describe(kill)])) return undefined;
    const { item } = kill;
    const failures: KillingFailure[] = [];
    for (const { baseline } of item.covering) {
      const job = { ...mutantJob(baseline, item, true), listsFailures: true };
      const run = await this.options.turns.take(turnOf(baseline), () =>
        baseline.canRunWarm ? slot.runWarm(job) : slot.runInNewWorker(job),
      );
      for (const failure of run.failures ?? (run.failure ? [run.failure] : [])) {
        if (!['error', 'unhandled', 'crash'].includes(failure.kind)) return undefined;
        failures.push(await this.describe({ item, baseline, failure }));
      }
      if (blockedActionIn(run.effects) || isSound(failures)) return undefined;
    }
    return failures;
  }

  private async describe({ item, baseline, failure }: Kill): Promise<KillingFailure> {
    const { root } = this.options;
    const { kind, by, message, assertion } = failure;
    const { determinism } = baseline;
    const { owners, probe } = item;
    const test = testAt(root, baseline, failure.test?.position ?? OUTSIDE_TESTS);
    const callsSource = assertion?.place ? await this.sidesCallingSource(item, assertion.place) : [];
    return {
      kind,
      by,
      message,
      test,
      assertion: assertion && assertionAt(root, assertion),
      random: determinism.isDeterministic(test.position, probe)
        ? undefined
        : { chance: determinism.chanceIn(test.position) },
      agreement: assertion?.changed.every((changed, side) => changed || callsSource[side]) ?? false,
      owners: owners.length > 0 && !owners.includes(test.file) ? owners : undefined,
    };
  }

  /** For each side of an assertion, whether it is written as a call of a function in the mutant's file. */
  private sidesCallingSource(
    { mutant, plan }: MutantCase,
    { file, ...position }: SourceLocation,
  ): Promise<boolean[]> {
    const { root, syntax } = this.options;
    const key = JSON.stringify([mutant.file, file, position]);
    const names = plan.symbols.flatMap((symbol) => partsOf(symbol).slice(-1));
    const sides =
      this.assertionSides.get(key) ??
      readText(file)
        .then((text) => syntax('sidesCalling', { file: relativeTo(root, file), text, position, names }))
        .catch((error: unknown) => (error instanceof Refusal ? [] : Promise.reject(error)));
    this.assertionSides.set(key, sides);
    return sides;
  }
}

function isSound(failures: KillingFailure[]): boolean {
  return rankFailures(failures).owned.length > 0;
}
