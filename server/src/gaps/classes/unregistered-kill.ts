import { quote } from '../../text';
import type { GapClass } from './gap-class';
import { theChange, theTest } from './phrases';
import { rankFailures } from './weak-kills';

export const unregisteredKill: GapClass = {
  name: 'unregistered-kill',
  legend: 'killed only by a test that is not a declared owner',
  worth: 1,
  explain({ mutant, failures }) {
    const { anchored, owned } = rankFailures(failures);
    const [failure] = anchored;
    const [owner] = failure?.owners ?? [];
    if (!failure || owner === undefined || owned.length > 0) return undefined;
    return {
      seen: `No owner of this code caught ${theChange(mutant)}; ${theTest(failure.test)} did.`,
      step: `add that check to ${quote(owner)}`,
      evidence: { test: failure.test, owners: failure.owners, testFile: owner },
    };
  },
};
