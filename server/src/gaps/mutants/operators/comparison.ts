import { isLiteral, type Operator } from '../change';
import { where } from '../inputs';
import { swapOperator } from '../swap-operator';

/** The first swap moves the boundary, and the second negates the comparison. */
const SWAPS = { '<': ['<=', '>='], '<=': ['<', '>'], '>': ['>=', '<='], '>=': ['>', '<'] };

export const comparison: Operator = {
  name: 'comparison',
  probe: 'operands',
  changes: (path, source) =>
    swapOperator(path, source, SWAPS, ({ from, to, left, right }) => {
      if (from[0] === to[0])
        return { differsWhen: ['equal'], input: where({ kind: 'equals', code: left, other: right }) };
      const [code = left, other] = [left, right].filter((side) => !isLiteral(side));
      const input = where(other ? { kind: 'both-orderable', code, other } : { kind: 'is-orderable', code });
      return { differsWhen: ['less', 'equal', 'greater'], input };
    }),
};
