import { withWrappers, type Path } from '../../../syntax';
import { isWholeCall, isWholeStatement } from '../calls';
import { excerpt, surround, type Operator } from '../change';
import { where } from '../inputs';
import { isOnlyTested } from '../tested';

/** The call is still made, and its result is lost. */
export const callValue: Operator = {
  name: 'call-value',
  probe: 'value',
  changes(path, source) {
    if (!isWholeCall(path) || isWholeStatement(path)) return [];
    const use = withWrappers(path);
    if (failsAtOnce(use) || repeatsAnotherOperator(use) || isDiscarded(use)) return [];
    const edits = surround(path.node, '(', ', undefined)');
    const input = where({ kind: isOnlyTested(path) ? 'returns-truthy' : 'returns-value', code: path.node });
    return [{ edits, label: `${excerpt(source, path.node)} → undefined`, input }];
  },
};

/** `f().x`, `f()()`, `[...f()]`, `const { x } = f()`: any test that gets here would crash. */
function failsAtOnce({ parent, key }: Path): boolean {
  if (['object', 'callee', 'tag', 'superClass'].includes(key)) return true;
  const user = parent?.node;
  if (user?.type === 'VariableDeclarator') return user.id.type !== 'Identifier';
  if (user?.type === 'SpreadElement') return parent?.parent?.node.type !== 'ObjectExpression';
  return user?.type === 'ForOfStatement';
}

/** `if (f())` is also forced false, and `() => f()` is also emptied. */
function repeatsAnotherOperator({ key }: Path): boolean {
  return key === 'test' || key === 'body';
}

/** `void f()`, or the `f()` of the statement `ready && f()`. */
function isDiscarded({ parent, key }: Path): boolean {
  if (parent?.node.type === 'UnaryExpression') return parent.node.operator === 'void';
  const isChosen =
    key === 'right' ? parent?.node.type === 'LogicalExpression' : ['consequent', 'alternate'].includes(key);
  return isChosen && parent !== undefined && isWholeStatement(parent);
}
