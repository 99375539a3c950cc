import type { Operator } from '../change';
import { swapOperator } from '../swap-operator';
import { ARITHMETIC_SWAPS } from './arithmetic';
import { LOGICAL_SWAPS } from './logical';

const SWAPS = Object.fromEntries(
  Object.entries({ ...ARITHMETIC_SWAPS, ...LOGICAL_SWAPS }).map(([operator, others]) => [
    `${operator}=`,
    others.map((other) => `${other}=`),
  ]),
);

export const assignment: Operator = {
  name: 'assignment',
  changes: (path, source) => swapOperator(path, source, SWAPS),
};
