import type { Nondeterminism } from '../probe/core/protocol';

/** The most that the odds of a kill by chance may be, however often a test fails by itself. */
const ACCEPTED_ODDS = 1e-4;
/** The unmutated runs of a file before its first such kill is believed, and after one could not be repeated. */
export const PASSES_FOR_A_KILL = 10;
export const PASSES_AFTER_A_DOUBT = 40;
/** Even a test that fails every other time fails this often in a row only once in a million. */
const FAILURES_IF_FLAKY = 20;

/** What is known of how often a test file fails by itself. A pass counts with a mutant on too. */
export interface TrackRecord {
  passes: number;
  isFlaky: boolean;
}

/** How many failures in a row prove that it is the mutant which fails a test that uses chance. */
export function failuresNeeded(use: Nondeterminism, { passes, isFlaky }: TrackRecord): number {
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

/** A plain run shows nothing of what a test uses, so there its text has to tell. */
export function mentionsChance(text: string): boolean {
  return /\brandom(?:Int|Bytes|UUID)?\s*\(|getRandomValues|\.now\s*\(|new Date\(\)|hrtime|faker|fast-check/.test(
    text,
  );
}
