import type { GapClass } from './gap-class';
import { makeDeterministic } from './indeterminate';
import { theChange, theTest } from './phrases';
import { rankFailures } from './weak-kills';

export const randomOnlyKill: GapClass = {
  name: 'random-only-kill',
  legend: 'killed only by a test whose values vary from run to run',
  worth: 3,
  explain({ mutant, failures }) {
    const { asserted, steady } = rankFailures(failures);
    const [failure] = asserted;
    if (!failure || steady.length > 0) return undefined;
    return {
      seen: `No deterministic test caught ${theChange(mutant)}; ${theTest(failure.test)} did, and it sees different values in each run.`,
      ...makeDeterministic(failure.test, failure.random?.chance),
    };
  },
};
