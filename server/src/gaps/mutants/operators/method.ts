import { spanOf, textOf } from '../../../syntax';
import { methodCall } from '../calls';
import { quoted, type Operator } from '../change';

/** Two methods, and an input on which they differ, given the receiver and the first argument. */
type Pair = [string, string, (receiver: string, argument: string) => string];

const hasLetters = (text: string): string => `${text} has letters in both cases`;
const severalMatch = (list: string): string => `two different elements of ${list} match`;

const PAIRS: Pair[] = [
  ['some', 'every', (list) => `some elements of ${list} match and others do not`],
  ['startsWith', 'endsWith', (text, part) => `${text} has ${part} at one end only`],
  ['toLowerCase', 'toUpperCase', hasLetters],
  ['toLocaleLowerCase', 'toLocaleUpperCase', hasLetters],
  ['trimStart', 'trimEnd', (text) => `${text} has spaces at both ends`],
  ['padStart', 'padEnd', (text, length) => `${text} is shorter than ${length}`],
  ['indexOf', 'lastIndexOf', (whole, part) => `${whole} holds ${part} twice`],
  ['find', 'findLast', severalMatch],
  ['findIndex', 'findLastIndex', severalMatch],
  ['push', 'unshift', (list) => `the order of the elements of ${list} matters`],
  ['pop', 'shift', (list) => `${list} holds two different elements`],
];

const MATH_PAIRS: Pair[] = [
  ['min', 'max', (_, first) => `${first} differs from the other arguments`],
  ['floor', 'ceil', (_, number) => `${number} is not a whole number`],
];

/** A built-in method in place of its opposite. */
export const method: Operator = {
  name: 'method',
  probe: 'value',
  changes({ node }, source) {
    const call = methodCall(node);
    if (!call) return [];
    const { name } = call.method;
    const pairs = textOf(source, call.receiver) === 'Math' ? MATH_PAIRS : PAIRS;
    const [one, other, differ] = pairs.find((pair) => pair.includes(name)) ?? [];
    const text = name === one ? other : one;
    if (!text || !differ) return [];
    const input = (): string =>
      `where ${differ(quoted(source, call.receiver), quoted(source, call.firstArgument ?? call.method))}`;
    return [{ edits: [{ ...spanOf(call.method), text }], label: `${name} → ${text}`, input }];
  },
};
