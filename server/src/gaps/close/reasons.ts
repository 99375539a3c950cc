// Says why a gap stays open.
import { quote, shorten } from '../../text';
import { sentence } from '../classes/phrases';
import type { Gap } from '../model';
import type { Rejection } from './close-gaps';
import type { Progress } from './search';

const MAX_MESSAGE = 160;

export interface Attempted {
  /** Absent where no test file could be searched. */
  progress?: Progress;
  rejection?: Rejection;
  isFreshOnly: boolean;
}

/** What was tried, and then the gap's own advice. */
export function whyOpen(gap: Gap, attempted: Attempted): string {
  return `${whatHappened(attempted)} ${sentence(gap.step)}`;
}

function whatHappened({ progress, rejection, isFreshOnly }: Attempted): string {
  if (rejection) {
    const message = quote(shorten(rejection.message.replace(/\.$/, ''), MAX_MESSAGE));
    return {
      compile: `The test that was found does not compile: ${message}.`,
      fails: `A test was found, and dropped as it does not pass among the others of its file: ${message}.`,
      disturbs: `With the test that was found, its file no longer passes: ${message}.`,
      'side-effect': `The test that was found was stopped from using ${message}, which its file does not use.`,
      misses: 'The test that was found passes with the mutant too, when it runs with the others.',
    }[rejection.kind];
  }
  if (isFreshOnly)
    return 'Only a fresh run of the tests can judge this mutant, and the search needs a test worker.';
  const { tries = 0, isReached, stoppedBy } = progress ?? {};
  if (stoppedBy === 'time') return 'The budget ran out before a difference was found.';
  if (isReached)
    return `No difference that a test could assert on was found in ${tries} ${tries === 1 ? 'try' : 'tries'}.`;
  if (stoppedBy === 'side-effect')
    return 'The code changes files, starts programs or uses a server, which the search does not allow.';
  if (stoppedBy === 'stall') return 'A call of the code did not end, so the search gave up.';
  return tries > 0
    ? `None of ${tries} ${tries === 1 ? 'try' : 'tries'} reached this code.`
    : 'No test calls this code in a way that can be varied, and its types give no arguments to start from.';
}
