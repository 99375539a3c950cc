import { withWrappers, type Path } from '../../../syntax';
import { snippet } from '../../mutants/change';
import type { Prover } from './equivalence';

/** The call is still made, and nothing uses the result that the mutant loses: `f(), g()` or `for (; ; f())`. */
export const unusedResult: Prover = (source, { mutant, path }) =>
  mutant.operator === 'call-value' && isUnused(path)
    ? { kind: 'unused-result', code: snippet(source, path.node) }
    : undefined;

function isUnused(path: Path): boolean {
  const { node, parent, key } = withWrappers(path);
  switch (parent?.node.type) {
    case 'ExpressionStatement':
      return true;
    case 'ForStatement':
      return key === 'init' || key === 'update';
    case 'SequenceExpression':
      return parent.node.expressions.at(-1) !== node || isUnused(parent);
    case 'LogicalExpression':
      return key === 'right' && isUnused(parent);
    case 'ConditionalExpression':
      return key !== 'test' && isUnused(parent);
    default:
      return false;
  }
}
