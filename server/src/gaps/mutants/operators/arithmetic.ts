import type { Node } from '@babel/types';
import { unwrap } from '../../../source';
import type { Change, Operator } from '../change';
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

export function describeArithmetic({ from, left, right, node }: Swap): Pick<Change, 'input'> {
  const input = (): string => {
    if (/^[-+]/.test(from)) return `where ${right()} is not 0`;
    if (/^[&|^]/.test(from)) return `where ${left()} and ${right()} share some of their bits, but not all`;
    const varies = unwrap(node.right).type !== 'NumericLiteral';
    return `where ${left()} is ${varies ? `not 0 and ${right()} is more than 2` : 'not 0'}`;
  };
  return { input };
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
