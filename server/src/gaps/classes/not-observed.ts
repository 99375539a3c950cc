import { quote } from '../../text';
import { effectClause, whereClause } from './conditions';
import type { Explanation, GapClass, RecordedValues, GapCandidate, ValueChange } from './gap-class';
import {
  theValue,
  boundaryStep,
  contrast,
  indirectEntry,
  sentence,
  theChange,
  theOperands,
  theTest,
} from './phrases';

// The change comes before the test's name, as a row of the Problems panel shows only the start.
export const notObserved: GapClass = {
  name: 'not-observed',
  legend: 'a value changed, and no assertion was handed another one',
  worth: 6,
  explain(subject) {
    const { measured } = subject;
    if (!measured) return undefined;
    return measured.result ? changedResult(subject, measured.result) : changedInside(subject, measured);
  },
};

/** The mutant changed what its function returned, so a test can repeat the call and assert on the result. */
function changedResult({ mutant, facts }: GapCandidate, change: ValueChange): Explanation {
  const { test, before, after } = change;
  const own = `what ${quote(mutant.symbol)} returns`;
  // A test cannot call a private function, and its callers may not return its value, so the step names no call.
  const isHidden = indirectEntry(mutant, facts) !== undefined;
  const step = isHidden ? `assert on a result that depends on ${own}` : `assert on ${own}`;
  const how = isHidden
    ? `with an input like that test's, assert on a result that depends on the changed part of ${own}`
    : `make the same call, and ${step}, exactly`;
  return {
    seen: `${theChange(mutant)} ${describeChange(change)} as the result of ${quote(mutant.symbol)} in ${theTest(test)}, and no assertion saw it.`,
    step,
    inFull: `Observe that value: ${how}.`,
    evidence: { test, before, after },
  };
}

function changedInside(subject: GapCandidate, measured: RecordedValues): Explanation | undefined {
  const { mutant, facts } = subject;
  const { comparison, forced, input, literalMatters } = facts;
  const effect = effectClause(facts.effect, mutant);
  const change = changedValue(subject);
  const test = change?.test ?? measured.steady[0];
  if (!test) return undefined;
  const operands = measured.operands.filter(({ relation }) => comparison?.differsWhen.includes(relation));
  const values = operands.find((sample) => sample.test === test);
  const what = comparison
    ? `gave the other answer${values ? ` (${theOperands(comparison, values)})` : ''}`
    : mutant.operator === 'body'
      ? 'took away all that the function does'
      : describeChange(change ?? {});
  // A negated comparison gives the other answer for any input that a test would use.
  const isSpecific = input?.kind === 'where' && (comparison?.differsWhen.length ?? 1) === 1;
  const ofLiteral = literalMatters && whereClause(literalMatters);
  const where = forced
    ? whereClause(forced.otherwise)
    : isSpecific
      ? whereClause(...input.conditions)
      : ofLiteral;
  const inStep = comparison ? where : ofLiteral;
  return {
    seen: `${theChange(mutant)} ${what} in ${theTest(test)}, and no assertion saw a difference.`,
    step: inStep ? `assert on the result ${inStep}` : `assert on ${effect}`,
    inFull: `Observe that value: ${where ? `in a test ${where}, ` : ''}assert on ${effect}.`,
    ...detourStep(subject, where),
    ...boundaryStep(facts, operands),
    evidence: {
      test,
      before: change?.before,
      after: change?.after,
      operands: values && [{ left: values.left, right: values.right }],
    },
  };
}

/** The tests have such an input already, and may well assert on all that comes of it. So it takes another input. */
function detourStep({ facts }: GapCandidate, where: string | undefined): Partial<Explanation> | undefined {
  const { detour, forced, comparison } = facts;
  const isOneMore = detour === 'loop-end' && comparison?.differsWhen.length === 1;
  if (where === undefined || !(isOneMore || (detour === 'early-exit' && forced?.outcome === false)))
    return undefined;
  const [step, otherwise] = isOneMore
    ? [`add a test whose result changes with an iteration ${where}`, 'that iteration does nothing']
    : [`add a test whose result needs the early exit ${where}`, 'the check only saves work'];
  return { step, inFull: `${sentence(step)} If there is no such input, ${otherwise}.`, stake: 'shortcut' };
}

/** A comparison's change is known from its operands in the baseline; any other from the mutant's own run. */
export function changedValue({ facts: { comparison }, measured }: GapCandidate): ValueChange | undefined {
  if (!comparison || !measured) return measured?.change;
  const sample = measured.operands.find(({ relation }) => comparison.differsWhen.includes(relation));
  const test =
    sample?.test ?? comparison.differsWhen.map((relation) => measured.seen.get(relation)).find(Boolean);
  return test && { test };
}

function describeChange({ before, after }: Partial<ValueChange>): string {
  if (before !== undefined && after !== undefined) return `turned ${contrast(before, after).join(' into ')}`;
  if (before !== undefined) return `took away ${theValue(before)}`;
  return after === undefined ? 'changed a value' : `gave ${theValue(after)}`;
}
