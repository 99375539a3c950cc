import type { KillingFailure } from './gap-class';

/**
 * Filters a kill's failures by ever stricter standards: failed assertions, those of them in deterministic tests, those
 * that also compare with a fixed value, and those that are also in an owner's test.
 */
export function rankFailures(
  failures: KillingFailure[] = [],
): Record<'asserted' | 'steady' | 'anchored' | 'owned', KillingFailure[]> {
  const asserted = failures.filter(({ by }) => by === 'assertion');
  const steady = asserted.filter(({ random }) => !random);
  const anchored = steady.filter(({ agreement }) => !agreement);
  return { asserted, steady, anchored, owned: anchored.filter(({ owners }) => !owners) };
}
