import { quote } from '../../text';
import type { TestCase } from '../model';
import { where } from '../mutants/inputs';
import { inputClause } from './conditions';
import type { Explanation, GapClass } from './gap-class';
import { theTest, theTitle } from './phrases';

export const indeterminate: GapClass = {
  name: 'indeterminate',
  legend: 'only tests whose values vary from run to run reach it',
  worth: 4,
  explain({ measured, facts: { forced, input } }) {
    const unsteady = measured?.unsteady.find(({ chance }) => chance) ?? measured?.unsteady[0];
    if (!measured || !unsteady || measured.steady.length > 0) return undefined;
    const others = measured.unsteady.length > 1 ? ', as do the other tests that run this code' : '';
    const cure = makeDeterministic(unsteady.test, unsteady.chance);
    // Fixed values are not enough if the test lacks the input on which the mutant differs.
    const needed = forced ? where(forced.otherwise) : input;
    return {
      seen: `With no mutant, ${theTest(unsteady.test)} sees different values in each run${others || ', and no other test runs this code'}.`,
      ...cure,
      inFull: `${cure.inFull}${needed ? ` This change needs a test ${inputClause(needed)}.` : ''}`,
      cause: unsteady.test.file,
    };
  },
};

export function makeDeterministic(test: TestCase, chance: string | undefined): Omit<Explanation, 'seen'> {
  const cure = chance
    ? `put fixed values in place of ${quote(chance)}`
    : 'give it the same inputs in each run';
  return {
    step: `make the test ${theTitle(test)} deterministic`,
    inFull: `Make that test deterministic: ${cure}, and assert on the exact result.`,
    evidence: { test, chance },
  };
}
