import type { Operator } from '../change';
import { swapOperator } from '../swap-operator';

export const LOGICAL_SWAPS = { '&&': ['||'], '||': ['&&'], '??': ['&&'] };

export const logical: Operator = {
  name: 'logical',
  changes: (path, source) => swapOperator(path, source, LOGICAL_SWAPS),
};
