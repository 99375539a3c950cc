import { where } from '../mutants/inputs';
import { effectClause } from './conditions';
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
      const needed = input ?? (forced && where(forced.otherwise));
      return {
        seen: `The tests pass with ${theChange(mutant)}. They ran without instrumentation, so no values were recorded.`,
        ...(needed
          ? addTest(needed)
          : { step: `add a test that asserts on ${effectClause(effect, mutant)}` }),
        evidence: { unmeasured: true },
      };
    }
    // A loop condition that was true does not show that the iterations changed a value.
    if (!input || measured.result || (!forced && changedValue(subject))) return undefined;
    return {
      seen: `No test showed a value that ${theChange(mutant)} changes.`,
      ...addTest(input),
      evidence: {},
    };
  },
};
