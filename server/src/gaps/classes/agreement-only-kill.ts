import type { GapClass } from './gap-class';
import { theAssertion, theChange, theTest } from './phrases';
import { rankFailures } from './weak-kills';

export const agreementOnlyKill: GapClass = {
  name: 'agreement-only-kill',
  legend: 'killed only by comparing two outputs of the mutated code',
  worth: 3,
  explain({ mutant, failures }) {
    const { steady, anchored } = rankFailures(failures);
    const [failure] = steady;
    if (!failure || anchored.length > 0) return undefined;
    const { test, assertion } = failure;
    const place = assertion ? theAssertion(assertion) : theTest(test);
    return {
      seen: `Only a comparison of two outputs of this code caught ${theChange(mutant)}: ${place}. Both could be wrong in the same way.`,
      step: 'compare one of the two outputs with a fixed value',
      inFull:
        'Compare each of those two outputs with a fixed value as well, before comparing them with each other.',
      evidence: { test, assertion },
    };
  },
};
