import type { Operator } from '../change';
import { swapOperator } from '../swap-operator';
import { ARITHMETIC_SWAPS, describeArithmetic } from './arithmetic';
import { describeLogical, LOGICAL_SWAPS } from './logical';

const SWAPS = Object.fromEntries(
  Object.entries({ ...ARITHMETIC_SWAPS, ...LOGICAL_SWAPS }).map(([operator, others]) => [
    `${operator}=`,
    others.map((other) => `${other}=`),
  ]),
);

export const assignment: Operator = {
  name: 'assignment',
  probe: 'value',
  changes: (path, source) =>
    swapOperator(path, source, SWAPS, (swap) =>
      swap.from.slice(0, -1) in LOGICAL_SWAPS ? describeLogical(swap, false) : describeArithmetic(swap),
    ),
};
