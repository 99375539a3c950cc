import type { Operator } from '../change';
import { swapOperator } from '../swap-operator';

const SWAPS = { '===': ['!=='], '!==': ['==='], '==': ['!='], '!=': ['=='] };

export const equality: Operator = {
  name: 'equality',
  changes: (path, source) => swapOperator(path, source, SWAPS),
};
