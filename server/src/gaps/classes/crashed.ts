import { quote, shorten } from '../../text';
import type { GapClass } from './gap-class';
import { theChange, theTest } from './phrases';
import { rankFailures } from './weak-kills';

export const crashed: GapClass = {
  name: 'crashed',
  legend: 'killed only because the code threw; no assertion judged it',
  worth: 2,
  explain({ mutant, failures }) {
    const failure = failures?.find(({ by, kind }) => by === 'test' || kind === 'unhandled');
    if (!failure || rankFailures(failures).asserted.length > 0) return undefined;
    const { test, message } = failure;
    const thrower = test.titles.length > 0 ? theTest(test) : quote(test.file);
    return {
      seen: `With ${theChange(mutant)}, ${thrower} threw ${quote(shorten(message, 120))} before any assertion judged the result.`,
      step: 'assert that the call does not throw',
      inFull: 'Assert there that the call does not throw, and then on its exact result.',
      evidence: { test, error: message },
    };
  },
};
