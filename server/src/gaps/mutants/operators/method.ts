import { spanOf, textOf } from '../../../source';
import { methodCall } from '../calls';
import type { Operator } from '../change';

const PAIRS = [
  ['some', 'every'],
  ['startsWith', 'endsWith'],
  ['toLowerCase', 'toUpperCase'],
  ['toLocaleLowerCase', 'toLocaleUpperCase'],
  ['trimStart', 'trimEnd'],
  ['padStart', 'padEnd'],
  ['indexOf', 'lastIndexOf'],
  ['find', 'findLast'],
  ['findIndex', 'findLastIndex'],
  ['push', 'unshift'],
  ['pop', 'shift'],
];

const MATH_PAIRS = [
  ['min', 'max'],
  ['floor', 'ceil'],
];

/** A built-in method in place of its opposite. */
export const method: Operator = {
  name: 'method',
  changes({ node }, source) {
    const call = methodCall(node);
    if (!call) return [];
    const { name } = call.method;
    const pairs = textOf(source, call.receiver) === 'Math' ? MATH_PAIRS : PAIRS;
    const text = pairs.find((pair) => pair.includes(name))?.find((other) => other !== name);
    return text ? [{ edits: [{ ...spanOf(call.method), text }], label: `${name} → ${text}` }] : [];
  },
};
