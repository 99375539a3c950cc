import type { KillingFailure } from './gap-class';

/**
 * The failures that come nearest to judging a mutant, each weakness peeled off in turn: of those that are assertions
 * the deterministic ones, of those the ones with a fixed side, and of those the ones that an owner makes.
 */
export function sift(
  failures: KillingFailure[] = [],
): Record<'asserted' | 'steady' | 'anchored' | 'owned', KillingFailure[]> {
  const asserted = failures.filter(({ by }) => by === 'assertion');
  const steady = asserted.filter(({ random }) => !random);
  const anchored = steady.filter(({ agreement }) => !agreement);
  return { asserted, steady, anchored, owned: anchored.filter(({ owners }) => !owners) };
}
