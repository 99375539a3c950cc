import { withWrappers, type Path } from '../../syntax';

/** The `a` of `if (a)`, of `!a` or of `if (a && b)`: all that counts of its value is whether it is truthy. */
export function isOnlyTested(path: Path): boolean {
  const { parent, key } = withWrappers(path);
  const user = parent?.node;
  if (user?.type === 'UnaryExpression') return user.operator === '!';
  if (parent && user?.type === 'LogicalExpression') return user.operator !== '??' && isOnlyTested(parent);
  return key === 'test' && user?.type !== 'SwitchCase';
}
