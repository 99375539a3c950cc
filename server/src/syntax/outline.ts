import type { Node } from '@babel/types';
import { spanOf, textOf, type ParsedSource } from './parse';
import { contains, type Span } from '../text';
import { unwrap, walk, type Path } from './walk';

/** A function or method that is not inside another function. */
export interface Callable {
  /** Unique in its file: `total`, `Cart.add`, `Cart.get size`, and `total~2` for a second of one name. */
  name: string;
  /** The whole declaration, from `export` on. */
  span: Span;
}

export function outline(source: ParsedSource): Callable[] {
  const callables: Callable[] = [];
  const seen = new Map<string, number>();
  walk(source.program, (path) => {
    if (!isFunction(path.node)) return path.node.type !== 'Decorator';
    if (isModuleWrapper(path)) return true;
    if (isArrayCallback(path)) return false;
    const hook = source.component && hookAround(source, path);
    const declaration = hook?.statement ?? declarationOf(path);
    const previous = callables.at(-1);
    // `const f = wrap(() => 1, () => 2)` is one declaration.
    if (!declaration || (previous && contains(previous.span, spanOf(path.node)))) return false;
    const name = hook?.name ?? (qualifiedName(source, path) || 'default');
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    callables.push({ name: count > 1 ? `${name}~${count}` : name, span: spanOf(declaration.node) });
    return false;
  });
  return callables.toSorted((a, b) => a.span.start - b.span.start);
}

export function callableAt(callables: readonly Callable[], span: Span): Callable | undefined {
  return callables.findLast((callable) => contains(callable.span, span));
}

export function isFunction(node: Node): node is Extract<Node, { type: (typeof FUNCTIONS)[number] }> {
  return FUNCTION_TYPES.has(node.type);
}

export const FUNCTIONS = [
  'FunctionDeclaration',
  'FunctionExpression',
  'ArrowFunctionExpression',
  'ObjectMethod',
  'ClassMethod',
  'ClassPrivateMethod',
] as const;
const FUNCTION_TYPES = new Set<string>(FUNCTIONS);

/** `(function () { … })()` around a whole script: the functions in it are the top level. */
function isModuleWrapper(path: Path): boolean {
  const call = path.parent?.node.type === 'ParenthesizedExpression' ? path.parent : path;
  return call.key === 'callee';
}

/** `const TABLE = rows.map(…)` is data, unlike `const f = memoize(…)`. */
function isArrayCallback({ key, parent }: Path): boolean {
  const callee =
    key === 'arguments' && parent?.node.type === 'CallExpression' ? parent.node.callee : undefined;
  const method = callee?.type === 'MemberExpression' ? callee.property : undefined;
  return (
    method?.type === 'Identifier' &&
    /^(?:map|flatMap|filter|find|reduce|some|every|sort|toSorted|from)$/.test(method.name)
  );
}

/** Much of a component is callbacks that have no name of their own: `onMounted(() => …)`, `$effect(() => …)`. */
function hookAround(
  source: ParsedSource,
  { key, parent }: Path,
): { name: string; statement: Path } | undefined {
  const statement = parent?.parent;
  const isTop = statement?.node.type === 'ExpressionStatement' && statement.parent?.node.type === 'Program';
  if (!isTop || key !== 'arguments' || parent?.node.type !== 'CallExpression') return undefined;
  const name = textOf(source, parent.node.callee);
  return /^[\w$.]+$/.test(name) ? { name, statement } : undefined;
}

/** The nearest node that gives the function a name, widened over its `const` and `export`. */
function declarationOf(path: Path): Path | undefined {
  let named: Path | undefined = path;
  while (named && !nameNodeOf(named.node) && named.node.type !== 'ExportDefaultDeclaration') {
    named = named.parent;
  }
  while (named?.parent && declaresOnly(named.parent.node)) named = named.parent;
  return named;
}

function declaresOnly(node: Node): boolean {
  return node.type === 'VariableDeclaration'
    ? node.declarations.length === 1
    : node.type.startsWith('Export');
}

/** The names on the way to a node, as in `Cart.add`. Empty outside every declaration. */
export function qualifiedName(source: ParsedSource, path: Path): string {
  const parts: string[] = [];
  let child: Node | undefined;
  for (let at: Path | undefined = path; at; child = at.node, at = at.parent) {
    const name = nameNodeOf(at.node);
    // The default in `const { onClick = () => {} } = props` is named by its property alone.
    if (!name || (name === child && name.type === 'ObjectPattern')) continue;
    const accessor =
      'kind' in at.node && (at.node.kind === 'get' || at.node.kind === 'set') ? `${at.node.kind} ` : '';
    // An identifier's span includes its type annotation.
    const written = name.type === 'Identifier' ? name.name : textOf(source, name).replace(/\s+/g, '');
    parts.unshift(accessor + (name.type === 'StringLiteral' ? name.value : written));
  }
  return parts.join('.');
}

export function nameNodeOf(node: Node): Node | null | undefined {
  if (node.type === 'AssignmentExpression') return unwrap(node.left);
  if ('key' in node) return node.key;
  return DECLARATIONS.has(node.type) && 'id' in node ? node.id : undefined;
}

const DECLARATIONS = new Set([
  'FunctionDeclaration',
  'ClassDeclaration',
  'VariableDeclarator',
  'TSModuleDeclaration',
  'TSDeclareFunction',
  'TSInterfaceDeclaration',
  'TSTypeAliasDeclaration',
  'TSEnumDeclaration',
  'TSEnumMember',
]);
