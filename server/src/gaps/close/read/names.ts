// Which names a piece of code declares and uses.
import type { Node } from '@babel/types';
import { boundBy, unwrap, walk, type Path } from '../../../syntax';

const TYPE_KEYS =
  /^(?:typeAnnotation|typeParameters|typeArguments|superTypeParameters|returnType|implements)$/;
const TYPE_DECLARATIONS = /^TS(?:Interface|TypeAlias)Declaration$|^TSDeclare/;

/** The identifiers in a pattern, or those that a statement declares. */
export function declaredIn(node: Node | null | undefined): string[] {
  switch (node?.type) {
    case 'VariableDeclaration':
      return node.declare ? [] : node.declarations.flatMap(({ id }) => declaredIn(id));
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
    case 'TSEnumDeclaration':
      return declaredIn(node.id);
    case 'ExportNamedDeclaration':
      return declaredIn(node.declaration);
    default:
      return boundBy(node ?? null).map(({ name }) => name);
  }
}

/** The names that it has as values, whichever scope they are of. `isSkipped` leaves a part out. */
export function valuesIn(root: Node, isSkipped?: (node: Node) => boolean): Set<string> {
  const names = new Set<string>();
  walk(root, (path) => {
    const { node } = path;
    if (isType(path) || node.type === 'ImportDeclaration' || isSkipped?.(node)) return false;
    if ((node.type === 'Identifier' || node.type === 'JSXIdentifier') && !isMemberName(path))
      names.add(node.name);
    return true;
  });
  return names;
}

export function isType({ node, key }: Path): boolean {
  return TYPE_KEYS.test(key) || TYPE_DECLARATIONS.test(node.type);
}

function isMemberName({ key, parent }: Path): boolean {
  return (
    (key === 'property' || key === 'key') && !(parent && 'computed' in parent.node && parent.node.computed)
  );
}

/** `['a', 'b']` for `a.b`. Nothing for any other expression. */
export function pathOf(expression: Node): string[] | undefined {
  const node = unwrap(expression);
  if (node.type === 'Identifier') return [node.name];
  if (node.type !== 'MemberExpression' || node.computed || node.property.type !== 'Identifier')
    return undefined;
  const above = pathOf(node.object);
  return above && [...above, node.property.name];
}

/** The name at which a chain of calls and members starts: `a` for `await a.b().c`. */
export function rootOf(expression: Node): string | undefined {
  const node = unwrap(expression);
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'AwaitExpression') return rootOf(node.argument);
  if (node.type === 'TaggedTemplateExpression') return rootOf(node.tag);
  if ('callee' in node) return rootOf(node.callee);
  return 'object' in node && node.type.endsWith('MemberExpression') ? rootOf(node.object) : undefined;
}

export function keyName(member: Node): string | undefined {
  if (!('key' in member) || ('computed' in member && member.computed)) return undefined;
  const { key } = member;
  return key.type === 'Identifier' ? key.name : key.type === 'StringLiteral' ? key.value : undefined;
}

export function some(root: Node, holds: (node: Node) => boolean): boolean {
  let isFound = false;
  walk(root, ({ node }) => !(isFound ||= holds(node)));
  return isFound;
}

/** `as const` only narrows a type. */
export function hasCast(root: Node): boolean {
  return some(root, (node) => {
    if (node.type !== 'TSAsExpression' && node.type !== 'TSTypeAssertion') return false;
    const type = node.typeAnnotation;
    return (
      type.type !== 'TSTypeReference' || type.typeName.type !== 'Identifier' || type.typeName.name !== 'const'
    );
  });
}
