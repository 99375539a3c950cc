import type { Node } from '@babel/types';
import { unwrap } from '../../../syntax';
import { isLiteral, type CodeChange, type Operator } from '../change';
import { where, type Condition } from '../inputs';
import { swapOperator, type Swap } from '../swap-operator';

export const ARITHMETIC_SWAPS = {
  '+': ['-'],
  '-': ['+'],
  '*': ['/'],
  '/': ['*'],
  '%': ['*'],
  '**': ['*'],
  '&': ['|'],
  '|': ['&'],
  '^': ['|'],
  '<<': ['>>'],
  '>>': ['<<'],
  '>>>': ['<<'],
};

export const arithmetic: Operator = {
  name: 'arithmetic',
  probe: 'value',
  changes: (path, source) =>
    joinsText(path.node) ? [] : swapOperator(path, source, ARITHMETIC_SWAPS, describeArithmetic),
};

export function describeArithmetic({ from, left, right }: Swap): Pick<CodeChange, 'input'> {
  if (/^[&|^]/.test(from)) return { input: where({ kind: 'shares-some-bits', code: left, other: right }) };
  const needs: Condition<Node>[] = /^[-+]/.test(from)
    ? [{ kind: 'is-non-zero', code: right }]
    : [
        { kind: 'is-non-zero', code: left },
        { kind: 'is-above-two', code: right },
      ];
  const open = needs.filter(({ code }) => !isLiteral(code));
  return open.length > 0 ? { input: where(...open) } : {};
}

/** String concatenation, as in `'/' + name`, is not mutated: `-` would be no realistic fault there. */
function joinsText(node: Node): boolean {
  let left = node;
  for (; left.type === 'BinaryExpression' && left.operator === '+'; left = unwrap(left.left)) {
    if (isText(left.right)) return true;
  }
  return isText(left);
}

function isText(node: Node): boolean {
  return ['StringLiteral', 'TemplateLiteral'].includes(unwrap(node).type);
}
