import type { Node } from '@babel/types';
import { isFunction, unwrap, withWrappers, type Path } from '../../syntax';
import type { Stake } from '../model';
import { isLiteral } from '../mutants/change';

/** What the code is for, where its place shows that. */
export function stakeOf(path: Path): Stake | undefined {
  const use = withWrappers(path);
  const user = use.parent?.node;
  const isDefault =
    use.key === 'right' &&
    (user?.type === 'AssignmentPattern' || (user?.type === 'LogicalExpression' && user.operator !== '&&'));
  if (isDefault && isBlank(path.node)) return 'blank-default';

  let at = path;
  while (at.parent && !at.parent.node.type.endsWith('Statement') && !isFunction(at.parent.node))
    at = at.parent;
  const statement = at.parent?.node;
  if (statement?.type === 'ThrowStatement') return 'error-text';
  return statement?.type === 'IfStatement' && throws(statement.consequent) ? 'rejection' : undefined;
}

function isBlank(wrapped: Node): boolean {
  const node = unwrap(wrapped);
  if (node.type === 'ArrayExpression') return node.elements.length === 0;
  return isLiteral(node) && 'value' in node && node.value === '';
}

function throws(branch: Node): boolean {
  const statements = branch.type === 'BlockStatement' ? branch.body : [branch];
  return statements.at(-1)?.type === 'ThrowStatement';
}
