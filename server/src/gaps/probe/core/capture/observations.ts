import type { Observation } from '../protocol';
import type { Assertion } from './assertions';
import { printValue } from './print-value';

const LIMITS = { values: 400, characters: 2000 };

export function observationOf({ matcher, actual, expected }: Assertion): Observation {
  const others = expected.map((value) => printValue(value, LIMITS)).join(', ');
  return { matcher, actual: printValue(actual, LIMITS), expected: others };
}
