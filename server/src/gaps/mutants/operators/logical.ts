import type { CodeChange, Operator } from '../change';
import { where } from '../inputs';
import { swapOperator, type Swap } from '../swap-operator';
import { isOnlyTested } from '../tested';

export const LOGICAL_SWAPS = { '&&': ['||'], '||': ['&&'], '??': ['&&'] };

export const logical: Operator = {
  name: 'logical',
  probe: 'value',
  changes: (path, source) =>
    swapOperator(path, source, LOGICAL_SWAPS, (swap) => describeLogical(swap, isOnlyTested(path))),
};

export function describeLogical({ from, left, right }: Swap, tested: boolean): Pick<CodeChange, 'input'> {
  const kind = from.startsWith('??') ? 'truthy-and-differs' : tested ? 'only-one-holds' : 'differs';
  return { input: where({ kind, code: left, other: right }) };
}
