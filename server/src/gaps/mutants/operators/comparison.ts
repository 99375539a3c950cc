import type { Operator } from '../change';
import { isLiteral } from '../constants';
import { swapOperator } from '../swap-operator';

/** The boundary moved, then the test negated. */
const SWAPS = { '<': ['<=', '>='], '<=': ['<', '>'], '>': ['>=', '<='], '>=': ['>', '<'] };

export const comparison: Operator = {
  name: 'comparison',
  probe: 'operands',
  changes: (path, source) =>
    swapOperator(path, source, SWAPS, ({ from, to, left, right, node }) =>
      from[0] === to[0]
        ? { differsWhen: ['equal'], input: () => `where ${left()} equals ${right()}` }
        : {
            differsWhen: ['less', 'equal', 'greater'],
            input: () => {
              const open = [
                ...(isLiteral(node.left) ? [] : [left()]),
                ...(isLiteral(node.right) ? [] : [right()]),
              ];
              return `where ${open.join(' and ') || left()} can be ordered, unlike \`NaN\` and \`undefined\``;
            },
          },
    ),
};
