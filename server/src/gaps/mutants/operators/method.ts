import type { Node } from '@babel/types';
import { spanOf, textOf } from '../../../syntax';
import { methodCall } from '../calls';
import type { Operator } from '../change';
import { where, type Condition } from '../inputs';

/** Two methods, and the condition under which they differ, given the receiver and the first argument. */
type Pair = [string, string, (code: Node, other: Node) => Condition<Node>];

const PAIRS: Pair[] = [
  ['some', 'every', (code) => ({ kind: 'has-mixed-matches', code })],
  ['startsWith', 'endsWith', (code, other) => ({ kind: 'contains-at-one-end', code, other })],
  ['toLowerCase', 'toUpperCase', (code) => ({ kind: 'has-mixed-case', code })],
  ['toLocaleLowerCase', 'toLocaleUpperCase', (code) => ({ kind: 'has-mixed-case', code })],
  ['trimStart', 'trimEnd', (code) => ({ kind: 'has-spaces-at-both-ends', code })],
  ['padStart', 'padEnd', (code, other) => ({ kind: 'shorter-than', code, other })],
  ['indexOf', 'lastIndexOf', (code, other) => ({ kind: 'contains-twice', code, other })],
  ['find', 'findLast', (code) => ({ kind: 'has-two-matches', code })],
  ['findIndex', 'findLastIndex', (code) => ({ kind: 'has-two-matches', code })],
  ['push', 'unshift', (code) => ({ kind: 'has-significant-order', code })],
  ['pop', 'shift', (code) => ({ kind: 'has-distinct-elements', code })],
];

const MATH_PAIRS: Pair[] = [
  ['min', 'max', (_, code) => ({ kind: 'is-distinct-argument', code })],
  ['floor', 'ceil', (_, code) => ({ kind: 'is-fractional', code })],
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
    const input = where(differ(call.receiver, call.firstArgument ?? call.method));
    return [{ edits: [{ ...spanOf(call.method), text }], label: `${name} → ${text}`, input }];
  },
};
