import type { GapClass, Measured, Subject } from './gap-class';
import { aValue, boundaryStep, contrast, theChange, theOperands, theTest } from './phrases';

export const notObserved: GapClass = {
  name: 'not-observed',
  legend: 'a value changed, and no assertion was handed another one',
  worth: 6,
  explain(subject) {
    const { mutant, facts, measured } = subject;
    const change = changedValue(subject);
    const test = change?.test ?? measured?.steady[0];
    if (!measured || !test) return undefined;
    const { comparison, effect } = facts;
    const operands = measured.operands.filter(({ relation }) => comparison?.differsWhen.includes(relation));
    const [values] = operands.filter((sample) => sample.test === test);
    const example = comparison && values ? ` (${theOperands(comparison, values)})` : '';
    return {
      seen: `In ${theTest(test)}, ${theChange(mutant)} ${whatChanged(subject, change)}${example}, and no assertion saw a difference.`,
      step: `assert on ${effect}`,
      inFull: `Observe that value: assert on ${effect}${occasion(subject)}.`,
      ...boundaryStep(facts, operands),
      evidence: {
        test,
        before: change?.before,
        after: change?.after,
        operands: values && [{ left: values.left, right: values.right }],
      },
    };
  },
};

/** A comparison's change is known from its operands in the baseline; any other from the mutant's own run. */
export function changedValue({ facts: { comparison }, measured }: Subject): Measured['change'] {
  if (!comparison || !measured) return measured?.change;
  const sample = measured.operands.find(({ relation }) => comparison.differsWhen.includes(relation));
  const test =
    sample?.test ?? comparison.differsWhen.map((relation) => measured.seen.get(relation)).find(Boolean);
  return test && { test };
}

function whatChanged({ mutant, facts }: Subject, change: Measured['change']): string {
  const { before, after } = change ?? {};
  if (facts.comparison) return 'gave the other answer';
  if (before !== undefined && after !== undefined) return `turned ${contrast(before, after).join(' into ')}`;
  if (before !== undefined) return `took away the value ${aValue(before)}`;
  return mutant.operator === 'body' ? 'took away all that the function does' : 'changed a value';
}

/** The inputs on which the value changes, where that is not all of them. */
function occasion({ facts: { forces, input } }: Subject): string {
  if (forces !== undefined) return `, in a test where the condition is ${!forces}`;
  return input?.startsWith('where') ? `, in a test ${input}` : '';
}
