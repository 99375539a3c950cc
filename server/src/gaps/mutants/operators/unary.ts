import { spanOf, textOf } from '../../../syntax';
import { excerpt, surround, type Operator } from '../change';
import { where } from '../inputs';

const SWAPS: Record<string, string> = { '-': '+', '+': '-', '!': '', '~': '' };

export const unary: Operator = {
  name: 'unary',
  probe: 'value',
  changes({ node }, source) {
    if (node.type !== 'UnaryExpression') return [];
    const operator = SWAPS[node.operator];
    if (operator === undefined) return [];
    // The white space after the operator is removed too: `return !\na` must not become `return \na`.
    const edits = [{ start: spanOf(node).start, end: spanOf(node.argument).start, text: operator }];
    // Without parentheses, `!function () {}()` at the start of a statement would become a declaration.
    if (/^(?:[-+{]|(?:async|function|class)\b)/.test(textOf(source, node.argument))) {
      edits.push(...surround(node.argument, '(', ')'));
    }
    const label = `${excerpt(source, node)} → ${operator}${excerpt(source, node.argument)}`;
    return [
      { edits, label, input: operator ? where({ kind: 'is-non-zero', code: node.argument }) : undefined },
    ];
  },
};
