import type { Node } from '@babel/types';
import { isFunction, withWrappers, type ParsedSource, type Path } from '../../syntax';
import { isCall, methodCall } from '../mutants/calls';
import { snippet } from '../mutants/change';
import type { Comparison, Condition } from '../mutants/inputs';
import { isNested } from './guard';

/** Where a changed value ends up. `code` is the variable, condition, callee or expression that receives it. */
export interface Effect {
  kind: 'body' | 'inner-body' | 'thrown' | 'value' | 'branch' | 'default' | 'argument' | 'returned';
  code: string;
}

/** A test cannot watch what these methods of a collection are given, only what comes of it. */
const STORES = /^(?:push|unshift|set|add)$/;

export function effectOf(source: ParsedSource, path: Path): Effect {
  const effect = (kind: Effect['kind'], node = path.node): Effect => ({ kind, code: snippet(source, node) });
  // The text of a name includes its type.
  const named = (kind: Effect['kind'], node: Node): Effect =>
    node.type === 'Identifier' ? { kind, code: node.name } : effect(kind, node);
  if (path.node.type === 'BlockStatement')
    return effect(path.parent && isNested(path.parent) ? 'inner-body' : 'body');

  const ancestors: Path[] = [];
  for (let at: Path | undefined = path; at && !at.node.type.endsWith('Statement'); at = at.parent)
    ancestors.push(at);
  const statement = ancestors.at(-1)?.parent?.node;
  const inFunction = ancestors.slice(1).some(({ node }) => isFunction(node));
  if (statement?.type === 'ThrowStatement' && !inFunction) return effect('thrown');

  for (const { node, parent, key } of ancestors) {
    const user = parent?.node;
    if (node.type === 'UpdateExpression') return effect('value', node.argument);
    if (node.type === 'AssignmentExpression') return effect('value', node.left);
    if (key === 'test') return effect('branch', node);
    if (user?.type === 'VariableDeclarator') return named('value', user.id);
    if (user?.type === 'AssignmentPattern') return named('default', user.left);
    if (user && 'key' in user && key === 'value') return effect('value', user.key);
    if (key === 'arguments' && user && isCall(user) && parent?.parent?.node.type === 'ExpressionStatement') {
      const call = methodCall(user);
      return call && STORES.test(call.method.name)
        ? effect('value', call.receiver)
        : effect('argument', user.callee);
    }
    if (key === 'body' && user && isFunction(user) && isNested(parent)) return effect('value', user);
  }
  if (statement?.type === 'ExpressionStatement') return effect('value', statement.expression);
  return effect('returned');
}

const SEARCHES = /^(?:includes|startsWith|endsWith|indexOf|lastIndexOf|has|split|replace|replaceAll)$/;

/** When a string literal matters: the `'#'` of `hash === '#'` or `url.includes('#')` only does if the input has it. */
export function literalCondition(source: ParsedSource, path: Path): Condition | undefined {
  const { node: use, parent, key } = withWrappers(path);
  const user = parent?.node;
  if (path.node.type !== 'StringLiteral' || !user) return undefined;
  const compared = (kind: Comparison, node: Node): Condition => ({
    kind,
    code: snippet(source, node),
    other: snippet(source, path.node),
  });
  if (user.type === 'BinaryExpression' && /^[!=]==?$/.test(user.operator))
    return compared('is', key === 'left' ? user.right : user.left);
  const subject = user.type === 'SwitchCase' && parent?.parent?.node;
  if (subject && subject.type === 'SwitchStatement') return compared('is', subject.discriminant);
  const call = methodCall(user);
  if (call?.firstArgument !== use) return undefined;
  if (call.method.name === 'join') return { kind: 'has-two-elements', code: snippet(source, call.receiver) };
  return SEARCHES.test(call.method.name) ? compared('contains-sometimes', call.receiver) : undefined;
}
