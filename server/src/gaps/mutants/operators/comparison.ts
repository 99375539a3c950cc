import type { Operator } from '../change';
import { swapOperator } from '../swap-operator';

/** The boundary moved, then the test negated. */
const SWAPS = { '<': ['<=', '>='], '<=': ['<', '>'], '>': ['>=', '<='], '>=': ['>', '<'] };

export const comparison: Operator = {
  name: 'comparison',
  changes: (path, source) => swapOperator(path, source, SWAPS),
};
