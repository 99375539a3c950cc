import type { Operator } from '../change';
import { swapOperator } from '../swap-operator';

const SWAPS = { '===': ['!=='], '!==': ['==='], '==': ['!='], '!=': ['=='] };

export const equality: Operator = {
  name: 'equality',
  probe: 'operands',
  changes: (path, source) => swapOperator(path, source, SWAPS, () => ({ differsWhen: ['equal', 'unequal'] })),
};
