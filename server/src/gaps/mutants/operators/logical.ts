import type { CodeChange, Operator } from '../change';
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
  const input = (): string => {
    if (from.startsWith('??')) return `where ${left()} is truthy, and differs from ${right()}`;
    return tested
      ? `where only one of ${left()} and ${right()} holds`
      : `where ${left()} and ${right()} differ`;
  };
  return { input };
}
