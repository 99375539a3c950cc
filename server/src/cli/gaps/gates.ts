// The options that make a run's result fail a build.
import { InvalidArgumentError } from 'commander';
import { CONFIG_FILE } from '../../config';
import { isComplete, unknownCounts, type Overview } from '../../gaps';
import { EXIT } from '../output/outcome';
import { paint, printLines } from '../output/terminal';

export interface Gates {
  /** Minor gaps count too. */
  all?: boolean;
  failOnGaps?: boolean;
  minScore?: number;
}

export function exitCodeOf(overview: Overview, { all = false, failOnGaps, minScore }: Gates): number {
  const byScore = minScore === undefined ? EXIT.done : scoreGate(overview, minScore);
  const byGaps = failOnGaps ? gapGate(overview, all) : EXIT.done;
  return byGaps === EXIT.done ? byScore : byGaps;
}

/** The percentage of the judged mutants that are detected. Null if none was judged. */
export function scoreOf({ totals: { detected, survived, unreached } }: Overview): number | null {
  const judged = detected + survived + unreached;
  return judged === 0 ? null : (100 * detected) / judged;
}

export function parseScore(text: string): number {
  if (/^\d+(?:\.\d+)?%?$/.test(text) && Number.parseFloat(text) <= 100) return Number.parseFloat(text);
  throw new InvalidArgumentError('Give a percentage from 0 to 100, such as 80.');
}

/** Code that was not judged may have gaps, so it does not pass. Failing tests come before gaps, which they may close. */
function gapGate(overview: Overview, countsMinor: boolean): number {
  const gaps = overview.gaps + (countsMinor ? overview.minorGaps : 0);
  if (gaps > 0 && overview.setAside.length === 0) return EXIT.findings;
  return isComplete(overview) ? EXIT.done : refuseUnknown(overview, '--fail-on-gaps does not pass');
}

function scoreGate(overview: Overview, minimum: number): number {
  const score = scoreOf(overview);
  if (score === null)
    return isComplete(overview) ? EXIT.done : refuseUnknown(overview, '--min-score has no score');
  // Rounded down, so that a score which fails never reads as the minimum.
  const { totals, leftOut, setAside } = overview;
  const unknown = isComplete(overview)
    ? ''
    : ` (with ${unknownCounts(totals.pending, leftOut.length, setAside.length)})`;
  const shown = `The score is ${Math.floor(score * 100) / 100}%${unknown}`;
  if (score >= minimum) {
    printLines(process.stderr, [`${shown}, which meets --min-score ${minimum}.`]);
    return EXIT.done;
  }
  printLines(process.stderr, [paint('red', `${shown}, which is under --min-score ${minimum}.`)]);
  return EXIT.findings;
}

function refuseUnknown({ totals, leftOut, setAside }: Overview, lead: string): number {
  printLines(process.stderr, [
    paint('red', `${lead} with ${unknownCounts(totals.pending, leftOut.length, setAside.length)}.`),
    `Remove each cause, or leave that code out: a file with "exclude" in ${CONFIG_FILE}, a line with an ignore comment.`,
  ]);
  return EXIT.refused;
}
