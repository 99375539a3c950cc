import type { ForStatement, Node } from '@babel/types';
import { isFunction, spanOf, textOf, walk, type ParsedSource, type Path } from '../../../syntax';
import { methodCall } from '../../mutants/calls';
import { snippet } from '../../mutants/change';
import { bindingOf, isBuiltIn, type Binding } from '../values/bindings';
import { holdsForAll } from '../values/value';
import { typedValues } from '../values/value-finder';
import type { Prover } from './equivalence';

/**
 * The `length` of `const out = Array.from({ length: n }); for (let i = 0; i < n; i++) out[i] = …`. The loop gives the
 * array the same length before anything looks at it.
 */
export const capacityHint: Prover = (source, { mutant, path }) => {
  const { node: field, parent: options } = path;
  if (mutant.operator !== 'field' || field.type !== 'ObjectProperty' || field.computed) return undefined;
  const call = options?.parent;
  const from = call && methodCall(call.node);
  const isAlone = options?.node.type === 'ObjectExpression' && options.node.properties.length === 1;
  const hasNoMapper = call?.node.type === 'CallExpression' && call.node.arguments.length === 1;
  if (!from || from.method.name !== 'from' || !isBuiltIn(source, from.receiver, 'Array')) return undefined;
  if (!isAlone || !hasNoMapper || textOf(source, field.key) !== 'length') return undefined;

  const declarator = call.parent;
  const array = declarator?.node.type === 'VariableDeclarator' && bindingOf(source, declarator.node.id);
  const size = bindingOf(source, field.value);
  const isCount = holdsForAll(typedValues(source).of(field.value), ({ kind }) => kind === 'count');
  const loop = declarator?.parent && loopAfter(declarator.parent);
  if (!array || !size || size.writes.length > 0 || !isCount || !loop) return undefined;
  return fills(source, loop, array, size)
    ? { kind: 'capacity', code: snippet(source, field.value) }
    : undefined;
};

function loopAfter({ node, parent }: Path): ForStatement | undefined {
  const isOneConstant =
    node.type === 'VariableDeclaration' && node.kind === 'const' && node.declarations.length === 1;
  const siblings: Node[] = isOneConstant && parent?.node.type === 'BlockStatement' ? parent.node.body : [];
  const next = siblings[siblings.indexOf(node) + 1];
  return next?.type === 'ForStatement' ? next : undefined;
}

/** The loop sets each index below `size` in order, and no other code can see the array until it has ended. */
function fills(source: ParsedSource, loop: ForStatement, array: Binding, size: Binding): boolean {
  const { init, test, update, body } = loop;
  const [counter, another] =
    init?.type === 'VariableDeclaration' && init.kind === 'let' ? init.declarations : [];
  const index = counter && !another && bindingOf(source, counter.id);
  if (!index || !counter.init || textOf(source, counter.init) !== '0' || index.writes.length !== 1)
    return false;
  const is = (node: Node, binding: Binding): boolean => bindingOf(source, node) === binding;
  const counts =
    test?.type === 'BinaryExpression' &&
    test.operator === '<' &&
    is(test.left, index) &&
    is(test.right, size) &&
    update?.type === 'UpdateExpression' &&
    update.operator === '++' &&
    is(update.argument, index);

  const last = body.type === 'BlockStatement' ? body.body.at(-1) : body;
  const store = last?.type === 'ExpressionStatement' ? last.expression : undefined;
  const target = store?.type === 'AssignmentExpression' && store.operator === '=' ? store.left : undefined;
  if (!counts || target?.type !== 'MemberExpression' || !target.computed || jumpsIn(body)) return false;
  const owner = functionAround(array.declaration);
  const isAfterLoop = (read: Path): boolean =>
    spanOf(read.node).start >= spanOf(loop).end && functionAround(read) === owner;
  return (
    is(target.object, array) &&
    is(target.property, index) &&
    array.reads.every((read) => read.node === target.object || isAfterLoop(read))
  );
}

function jumpsIn(body: Node): boolean {
  let jumps = false;
  walk(body, ({ node }) => void (jumps ||= /^(?:Break|Continue)Statement$/.test(node.type)));
  return jumps;
}

function functionAround({ node, parent }: Path): Node | undefined {
  return isFunction(node) ? node : parent && functionAround(parent);
}
