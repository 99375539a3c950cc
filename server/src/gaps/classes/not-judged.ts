import path from 'node:path';
import { quote } from '../../text';
import type { TestCase } from '../model';
import type { Explanation, GapClass, RecordedValues } from './gap-class';
import { contrast, theAssertion, theChange, theTest, theTestOfFile, theTitle } from './phrases';

export const notJudged: GapClass = {
  name: 'not-judged',
  legend: 'an assertion was handed another value, and passed',
  worth: 10,
  explain({ mutant, measured }) {
    if (measured?.observation) return looseAssertion(theChange(mutant), measured.observation);
    if (!measured?.assertions) return undefined;
    const { test, before, after } = measured.assertions;
    return {
      seen: `With ${theChange(mutant)}, the number of assertions that ran in ${theTest(test)} went from ${before} to ${after}, and it still passed.`,
      step: `count the assertions of the test ${theTitle(test)}`,
      inFull: `Tighten that test: assert on the whole result, outside any loop, callback or branch, or on how many assertions ran.`,
      evidence: { test, before: String(before), after: String(after) },
    };
  },
};

function looseAssertion(
  change: string,
  observation: NonNullable<RecordedValues['observation']>,
): Explanation {
  const { test, assertion, before, after, bothSides } = observation;
  const [was, is] = contrast(before, after);
  const place =
    assertion.file === undefined ? '' : ` at ${quote(`${path.basename(assertion.file)}:${assertion.line}`)}`;
  return {
    seen: `With ${change}, ${theAssertion(assertion)} got ${is} instead of ${was}${test ? ` in ${shortTestName(test, assertion.file)}` : ''}, and still passed.`,
    step: `tighten ${quote(assertion.matcher)}${place}`,
    inFull: `Tighten that assertion: ${howToTighten(assertion.matcher, bothSides)}.`,
    evidence: { test, assertion, before, after },
    cause: assertion.file && `${assertion.file}:${assertion.line}:${assertion.column}`,
  };
}

/** Names the test too, because in a table of cases many tests share one assertion. */
function shortTestName(test: TestCase, namedFile: string | undefined): string {
  return namedFile === test.file && test.titles.length > 0 ? theTestOfFile(test.titles) : theTest(test);
}

function howToTighten(matcher: string, bothSides: boolean): string {
  if (bothSides) return 'both of its sides changed, so compare with a fixed value';
  if (/throw/i.test(matcher)) return "compare the error's class and its whole message";
  return /Called/.test(matcher)
    ? 'compare all the calls, with their arguments'
    : 'compare the whole value, exactly';
}
