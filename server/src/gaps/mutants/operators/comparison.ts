import type { Operator } from '../change';
import { swapOperator } from '../swap-operator';

/** The boundary moved, then the test negated. */
const SWAPS = { '<': ['<=', '>='], '<=': ['<', '>'], '>': ['>=', '<='], '>=': ['>', '<'] };

export const comparison: Operator = {
  name: 'comparison',
  probe: 'operands',
  changes: (path, source) =>
    swapOperator(path, source, SWAPS, ({ from, to, left, right }) =>
      from[0] === to[0]
        ? { differsWhen: ['equal'], input: () => `where ${left()} equals ${right()}` }
        : {
            differsWhen: ['less', 'equal', 'greater'],
            input: () => `where ${left()} and ${right()} are both numbers`,
          },
    ),
};
