import type { CallExpression, Identifier, Node, OptionalCallExpression } from '@babel/types';
import { unwrap, withWrappers, type Path } from '../../syntax';

type Call = CallExpression | OptionalCallExpression;

export function isCall(node: Node): node is Call {
  return node.type === 'CallExpression' || node.type === 'OptionalCallExpression';
}

/** `f()` or `await f()`, as one piece: without its `await`, a promise would be left floating. Not `super()`. */
export function isWholeCall(path: Path): boolean {
  const call = path.node.type === 'AwaitExpression' ? unwrap(path.node.argument) : path.node;
  const awaited = withWrappers(path).parent?.node.type === 'AwaitExpression';
  return isCall(call) && call.callee.type !== 'Super' && !awaited;
}

export function isWholeStatement(path: Path): boolean {
  return withWrappers(path).parent?.node.type === 'ExpressionStatement';
}

/** The parts of `receiver.method()` or `receiver?.method()`. */
export function methodCall(
  node: Node,
): { receiver: Node; method: Identifier; firstArgument?: Node } | undefined {
  if (!isCall(node)) return undefined;
  const { callee } = node;
  if (callee.type !== 'MemberExpression' && callee.type !== 'OptionalMemberExpression') return undefined;
  if (callee.computed || callee.property.type !== 'Identifier') return undefined;
  // These are the class's own methods, not the built-in ones of the same name.
  if (callee.object.type === 'Super' || callee.object.type === 'ThisExpression') return undefined;
  return { receiver: callee.object, method: callee.property, firstArgument: node.arguments[0] };
}
