// What is passed to a parameter, and what its type says.
import type { Function as FunctionNode, Node } from '@babel/types';
import { isFunction, spanOf, walk, withWrappers, type ParsedSource, type Path } from '../../../syntax';
import { contains } from '../../../text';
import { isCall } from '../../mutants/calls';
import { bindingOf, usesOf } from './bindings';

export interface Parameter {
  annotation?: Node;
  isOptional: boolean;
  fallback?: Node;
  /** The argument of each call in this file; undefined where a call leaves it out. */
  passed: (Node | undefined)[];
  /** Nothing else can call the function. */
  hasNoOtherCaller: boolean;
}

/** For a parameter that is a plain name, and that `arguments` cannot change. */
export function parameterAt(source: ParsedSource, declaration: Path): Parameter | undefined {
  const { node: name, parent, key } = declaration;
  const whole = key === 'left' && parent ? parent : declaration;
  const owner = whole.parent;
  if (name.type !== 'Identifier' || whole.key !== 'params' || !owner || !isFunction(owner.node))
    return undefined;
  if (usesOf(source, 'arguments').some(({ node }) => contains(spanOf(owner.node), spanOf(node))))
    return undefined;

  const parameters: Node[] = owner.node.params.filter((one) => !('name' in one && one.name === 'this'));
  const position = parameters.indexOf(whole.node);
  const { calls, areAll } = callsOf(source, { ...owner, node: owner.node });
  return {
    annotation:
      name.typeAnnotation?.type === 'TSTypeAnnotation' ? name.typeAnnotation.typeAnnotation : undefined,
    isOptional: name.optional === true,
    fallback: whole.node.type === 'AssignmentPattern' ? whole.node.right : undefined,
    passed: calls.map((given) => given[position]),
    hasNoOtherCaller: areAll && calls.length > 0,
  };
}

/** The arguments of each direct call of a function that has one name. */
function callsOf(source: ParsedSource, owner: Path<FunctionNode>): { calls: Node[][]; areAll: boolean } {
  const name = nameOf(owner);
  const binding = name && bindingOf(source, name);
  if (!binding) return { calls: [], areAll: false };
  const calls = binding.reads.flatMap((read) => {
    const { parent, key } = withWrappers(read);
    const given = key === 'callee' && parent && isCall(parent.node) ? parent.node.arguments : undefined;
    return given && !given.some(({ type }) => type === 'SpreadElement') ? [given] : [];
  });
  return {
    calls,
    areAll: !binding.isShared && binding.writes.length === 0 && calls.length === binding.reads.length,
  };
}

/** `function f() {}`, or `const f = () => {}`. */
function nameOf(owner: Path<FunctionNode>): Node | undefined {
  const { node } = owner;
  if (node.type === 'FunctionDeclaration') {
    // In sloppy code, a function in an inner block is also visible outside that block.
    const around = owner.parent?.node.type === 'BlockStatement' ? owner.parent.parent?.node : undefined;
    const isAtTop = around
      ? isFunction(around)
      : /^(?:Program|Export\w+)$/.test(owner.parent?.node.type ?? '');
    return isAtTop ? (node.id ?? undefined) : undefined;
  }
  const holder = withWrappers(owner).parent?.node;
  const hasOwnName = node.type === 'FunctionExpression' && Boolean(node.id);
  return holder?.type === 'VariableDeclarator' && !hasOwnName ? holder.id : undefined;
}

/** Whether an argument visibly gets round the types: by a cast, or through a variable that is `any`. */
export function evadesTypes(source: ParsedSource, argument: Node, seen = new Set<Node>()): boolean {
  let evades = false;
  walk(argument, ({ node }) => {
    evades ||= /^TS(?:AsExpression|TypeAssertion|NonNullExpression|AnyKeyword)$/.test(node.type);
    evades ||= node.type === 'Identifier' && node.name === 'JSON';
    const declaration = bindingOf(source, node)?.declaration;
    const origin = declaration?.parent?.node.type === 'VariableDeclarator' ? declaration.parent : declaration;
    if (origin && !seen.has(origin.node)) evades ||= evadesTypes(source, origin.node, seen.add(origin.node));
    return !evades && !isFunction(node);
  });
  return evades;
}
