import type { PassHistory } from '../baseline/baseline';
import type { Nondeterminism } from '../probe/core/protocol';

/** The highest accepted probability that a kill came by chance, however often the test fails by itself. */
const ACCEPTED_ODDS = 1e-4;
/** How often a file that uses random numbers must pass before one of its failures counts as a kill. */
export const UNMUTATED_PASSES_FOR_A_KILL = 10;
/** How often it must pass, after a failure that could not be repeated, to count as not flaky. */
export const UNMUTATED_PASSES_IF_IN_DOUBT = 40;
/** Even a test that fails every other time fails this often in a row only once in a million. */
const FAILURES_IF_FLAKY = 20;

/** How many failures in a row prove that the mutant, and not chance, fails a nondeterministic test. */
export function failuresNeeded(use: Nondeterminism, { passes, isFlaky }: PassHistory): number {
  if (isFlaky) return FAILURES_IF_FLAKY;
  // A race with the clock is rarely lost, and tests that read it are common.
  if (use !== 'random') return use === 'clock' ? 3 : 2;
  // The odds of those passes and then these failures, at the rate of failure that makes them highest.
  const odds = (failures: number): number => {
    const rate = failures / (failures + passes);
    return rate ** failures * (1 - rate) ** passes;
  };
  let failures = 2;
  while (failures < FAILURES_IF_FLAKY && odds(failures) > ACCEPTED_ODDS) failures++;
  return failures;
}

/** A fresh run does not show what a test uses, so there we go by its text. */
export function mentionsChance(text: string): boolean {
  return /\brandom(?:Int|Bytes|UUID)?\s*\(|getRandomValues|\.now\s*\(|new Date\(\)|hrtime|faker|fast-check/.test(
    text,
  );
}
