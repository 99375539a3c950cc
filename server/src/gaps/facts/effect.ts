import type { Node } from '@babel/types';
import { isFunction, withWrappers, type ParsedSource, type Path } from '../../syntax';
import { quote } from '../../text';
import { isCall, methodCall } from '../mutants/calls';
import { quoted } from '../mutants/change';

/** Follows a value to where its statement puts it. The answer is the words that follow "assert on". */
export function effectOf(source: ParsedSource, path: Path, symbol: string): string {
  const subject = symbol ? quote(symbol) : 'this code';
  const needing = (node: Node): string => `a result that depends on ${quoted(source, node)}`;
  if (path.node.type === 'BlockStatement')
    return `what ${isTopLevel(path.parent) ? subject : 'this inner function'} returns or changes`;

  const ancestors: Path[] = [];
  for (let at: Path | undefined = path; at && !at.node.type.endsWith('Statement'); at = at.parent)
    ancestors.push(at);
  const statement = ancestors.at(-1)?.parent?.node;
  const inFunction = ancestors.slice(1).some(({ node }) => isFunction(node));
  if (statement?.type === 'ThrowStatement' && !inFunction)
    return `the whole message of the error that ${subject} throws`;

  for (const { node, parent, key } of ancestors) {
    const user = parent?.node;
    if (node.type === 'UpdateExpression') return needing(node.argument);
    if (node.type === 'AssignmentExpression') return needing(node.left);
    if (key === 'test') return `a result that differs between the branches of ${quoted(source, node)}`;
    if (user?.type === 'VariableDeclarator') return needing(user.id);
    if (user?.type === 'AssignmentPattern')
      return `a result that depends on the default of ${quoted(source, user.left)}`;
    if (user && 'key' in user && key === 'value') return needing(user.key);
    if (key === 'arguments' && user && isCall(user) && parent?.parent?.node.type === 'ExpressionStatement')
      return `what ${quoted(source, user.callee)} is given`;
    if (key === 'body' && user && isFunction(user) && !isTopLevel(parent)) return needing(user);
  }
  if (statement?.type === 'ExpressionStatement') return needing(statement.expression);
  return `the part of what ${subject} returns that comes from ${quoted(source, path.node)}`;
}

const SEEKING = /^(?:includes|startsWith|endsWith|indexOf|lastIndexOf|has|split|replace|replaceAll)$/;

/** The `'#'` of `hash === '#'` or of `url.includes('#')` matters only where it is met. */
export function occasionOf(source: ParsedSource, path: Path): string | undefined {
  const { node: use, parent, key } = withWrappers(path);
  const user = parent?.node;
  if (path.node.type !== 'StringLiteral' || !user) return undefined;
  const literal = quoted(source, path.node);
  if (user.type === 'BinaryExpression' && /^[!=]==?$/.test(user.operator))
    return `where ${quoted(source, key === 'left' ? user.right : user.left)} is ${literal}`;
  const subject = user.type === 'SwitchCase' && parent?.parent?.node;
  if (subject && subject.type === 'SwitchStatement')
    return `where ${quoted(source, subject.discriminant)} is ${literal}`;
  const call = methodCall(user);
  if (call?.firstArgument !== use) return undefined;
  const receiver = quoted(source, call.receiver);
  if (call.method.name === 'join') return `where ${receiver} has two elements or more`;
  return SEEKING.test(call.method.name)
    ? `where ${receiver} has ${literal} in one case and not in another`
    : undefined;
}

function isTopLevel(path: Path | undefined): boolean {
  const above = path?.parent;
  return !above || (!isFunction(above.node) && isTopLevel(above));
}
