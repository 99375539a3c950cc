import type { GapClass } from './gap-class';
import { changedValue } from './not-observed';
import { addTest, theChange } from './phrases';

export const notDistinguished: GapClass = {
  name: 'not-distinguished',
  legend: 'the change alters a value only on some inputs, and the run showed none',
  worth: 5,
  explain(subject) {
    const { status, mutant, facts, measured } = subject;
    if (status !== 'Survived') return undefined;
    const { input, forced, effect } = facts;
    if (!measured) {
      const other = forced ? `where ${forced.otherwise}` : `that asserts on ${effect}`;
      return {
        seen: `The tests pass with ${theChange(mutant)}. They ran out of sight, so no values were recorded.`,
        ...addTest(input ?? other),
        evidence: { unmeasured: true },
      };
    }
    // That a loop's condition held says nothing of whether its turns changed a value.
    if (!input || measured.result || (!forced && changedValue(subject))) return undefined;
    return {
      seen: `No test showed a value that ${theChange(mutant)} changes.`,
      ...addTest(input),
      evidence: {},
    };
  },
};
