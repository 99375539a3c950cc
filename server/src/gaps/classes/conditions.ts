// The English for a mutant's facts.
import { quote } from '../../text';
import type { Effect } from '../facts/effect';
import type { TestInput } from '../facts/facts';
import type { Guard } from '../facts/guard';
import type { Mutant } from '../model';
import type { Condition } from '../mutants/inputs';
import { withSpacesShown } from '../spaces';

const CONDITIONS: Record<Condition['kind'], (code: string, other: string) => string> = {
  'is-true': (a) => `${a} is true`,
  'is-false': (a) => `${a} is false`,
  'is-truthy': (a) => `${a} is truthy`,
  'is-falsy': (a) => `${a} is falsy`,
  'is-undefined': (a) => `${a} is undefined`,
  'is-omitted': (a) => `${a} is not given`,
  'is-default-case': (a) => `${a} is none of the cases`,
  'is-non-zero': (a) => `${a} is not 0`,
  'is-above-two': (a) => `${a} is more than 2`,
  'is-fractional': (a) => `${a} is not a whole number`,
  'is-orderable': (a) => `${a} can be ordered, unlike \`NaN\` and \`undefined\``,
  'is-non-empty': (a) => `${a} is not empty`,
  'is-unsorted': (a) => `${a} is out of order`,
  'is-distinct-argument': (a) => `${a} differs from the other arguments`,
  'has-two-elements': (a) => `${a} has two elements or more`,
  'has-distinct-elements': (a) => `${a} holds two different elements`,
  'has-significant-order': (a) => `the order of the elements of ${a} matters`,
  'has-filtered-element': (a) => `${a} holds an element that the filter removes`,
  'has-two-matches': (a) => `two different elements of ${a} match`,
  'has-mixed-matches': (a) => `some elements of ${a} match and others do not`,
  'has-mixed-case': (a) => `${a} has letters in both cases`,
  'has-outer-spaces': (a) => `${a} has spaces around it`,
  'has-spaces-at-both-ends': (a) => `${a} has spaces at both ends`,
  'has-cut-part': (a) => `${a} has a part that is cut off`,
  'has-cut-or-changed-part': (a) => `${a} has a part that is cut off, or is changed later`,
  'returns-value': (a) => `${a} gives a value`,
  'returns-truthy': (a) => `${a} gives a truthy value`,
  is: (a, b) => `${a} is ${b}`,
  equals: (a, b) => `${a} equals ${b}`,
  differs: (a, b) => `${a} and ${b} differ`,
  'truthy-and-differs': (a, b) => `${a} is truthy, and differs from ${b}`,
  'only-one-holds': (a, b) => `only one of ${a} and ${b} holds`,
  'both-orderable': (a, b) => `${a} and ${b} can be ordered, unlike \`NaN\` and \`undefined\``,
  'shares-some-bits': (a, b) => `${a} and ${b} share some of their bits, but not all`,
  'shorter-than': (a, b) => `${a} is shorter than ${b}`,
  'contains-sometimes': (a, b) => `${a} has ${b} in one case and not in another`,
  'contains-twice': (a, b) => `${a} holds ${b} twice`,
  'contains-at-one-end': (a, b) => `${a} has ${b} at one end only`,
};

export function whereClause(...guards: Guard[]): string {
  const clauses = guards.map((guard) => {
    if ('code' in guard) return CONDITIONS[guard.kind](quote(guard.code), quote(guard.other ?? ''));
    return guard.kind === 'try-throws'
      ? `the \`try\` block before line ${guard.line} throws`
      : `the function on line ${guard.line} is called`;
  });
  return `where ${clauses.join(' and ')}`;
}

/** The words that follow "add a test". */
export function inputClause(input: TestInput): string {
  const example = (text: string): string => quote(withSpacesShown(JSON.stringify(text)));
  switch (input.kind) {
    case 'where':
      return whereClause(...input.conditions);
    case 'assert-field':
      return `that asserts on the field ${quote(input.code)}, or on a result that needs it`;
    case 'assert-spread':
      return `that asserts on a field that only ${quote(input.code)} supplies`;
    case 'assert-call':
      return `that asserts on what ${quote(input.code)} does`;
    case 'need-iterations':
      return `whose result depends on the iterations that run while ${quote(input.code)} holds`;
    case 'authored':
      return `whose result changes with ${input.other.trim() ? quote(input.other) : 'nothing'} in place of ${quote(input.code)}`;
    case 'regex-match':
      return `with a text like ${example(input.text)}, which ${quote(input.code)} must ${input.matches ? '' : 'not '}match`;
    case 'regex-part':
      return `with a text like ${example(input.text)}, where ${quote(input.code)} must match ${example(input.part)}`;
    default:
      if (input.isOnlyTested)
        return `with a text for which ${quote(input.code)} would give the other answer without its ${quote(input.removed)}`;
      return `with a text in which ${quote(input.code)} would match different parts without its ${quote(input.removed)}`;
  }
}

/** The words that follow "assert on". */
export function effectClause({ kind, code }: Effect, mutant: Mutant): string {
  return {
    body: `what ${theFunction(mutant)} returns or changes`,
    'inner-body': 'what this inner function returns or changes',
    thrown: `the whole message of the error that ${theFunction(mutant)} throws`,
    value: `a result that depends on ${quote(code)}`,
    branch: `a result that differs between the branches of ${quote(code)}`,
    default: `a result that depends on the default of ${quote(code)}`,
    argument: `what ${quote(code)} is given`,
    returned: `the part of what ${theFunction(mutant)} returns that comes from ${quote(code)}`,
  }[kind];
}

export function theFunction({ symbol }: Mutant): string {
  return symbol ? quote(symbol) : 'this code';
}
