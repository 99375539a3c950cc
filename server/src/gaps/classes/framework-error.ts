import { quote, shorten } from '../../text';
import type { GapClass } from './gap-class';
import { theAction, theChange } from './phrases';
import { rankFailures } from './weak-kills';

export const frameworkError: GapClass = {
  name: 'framework-error',
  legend: 'killed only because a hook, an import or the runner failed',
  worth: 2,
  explain({ mutant, facts, failures }) {
    const [failure] = failures ?? [];
    if (!failure || rankFailures(failures).asserted.length > 0) return undefined;
    const { test, message, by } = failure;
    const what = by === 'hook' ? 'a hook' : by === 'import' ? 'the loading' : 'the runner';
    const action = theAction(mutant, facts);
    return {
      seen: `With ${theChange(mutant)}, ${what} of ${quote(test.file)} failed with ${quote(shorten(message, 120))}, so no assertion judged it.`,
      step: `add a test that ${action} in its own body`,
      inFull: `Add a test that ${action} in its own body, apart from that file's set-up, and assert that this does not throw.`,
      evidence: { test, error: message },
    };
  },
};
