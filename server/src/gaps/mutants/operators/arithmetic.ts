import type { Node } from '@babel/types';
import { unwrap } from '../../../syntax';
import type { CodeChange, Operator } from '../change';
import { isLiteral } from '../constants';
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

export function describeArithmetic({ from, left, right, node }: Swap): Pick<CodeChange, 'input'> {
  if (/^[&|^]/.test(from))
    return { input: () => `where ${left()} and ${right()} share some of their bits, but not all` };
  const needs = /^[-+]/.test(from)
    ? [{ operand: node.right, words: () => `${right()} is not 0` }]
    : [
        { operand: node.left, words: () => `${left()} is not 0` },
        { operand: node.right, words: () => `${right()} is more than 2` },
      ];
  const open = needs.filter(({ operand }) => !isLiteral(operand));
  return open.length > 0 ? { input: () => `where ${open.map(({ words }) => words()).join(' and ')}` } : {};
}

/** `'/' + name + suffix`: nobody subtracts text by mistake. */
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
