import type { Node } from '@babel/types';
import { unwrap } from '../../../source';
import type { Operator } from '../change';
import { swapOperator } from '../swap-operator';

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
  changes: (path, source) => (joinsText(path.node) ? [] : swapOperator(path, source, ARITHMETIC_SWAPS)),
};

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
