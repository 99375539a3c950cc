import type { Node } from '@babel/types';

/** A node and the way to it from the program. */
export interface Path<Kind extends Node = Node> {
  node: Kind;
  parent?: Path;
  /** The field of the parent that holds the node. */
  key: string;
  inList: boolean;
}

/** Visits parents before their children. Returning `false` passes over a node's children. */
export function walk(root: Node, visit: (path: Path) => boolean | void): void {
  // Not recursive, as a chain of thousands of `+` would overflow the stack.
  const pending: Path[] = [{ node: root, key: '', inList: false }];
  for (let path = pending.pop(); path; path = pending.pop()) {
    if (visit(path) === false) continue;
    pushChildren(path, pending);
  }
}

/** Pushes the last child first, so that they are visited in order. */
function pushChildren(parent: Path, pending: Path[]): void {
  const keys = Object.keys(parent.node);
  const values: unknown[] = Object.values(parent.node);
  for (let field = keys.length - 1; field >= 0; field--) {
    const value = values[field];
    const key = keys[field] ?? '';
    if (typeof value !== 'object' || key === 'loc') continue;
    if (Array.isArray(value)) {
      for (let at = value.length - 1; at >= 0; at--) {
        const node: unknown = value[at];
        if (isNode(node)) pending.push({ node, parent, key, inList: true });
      }
    } else if (isNode(value)) pending.push({ node: value, parent, key, inList: false });
  }
}

function isNode(value: unknown): value is Node {
  return typeof value === 'object' && value !== null && 'type' in value;
}

const TRANSPARENT = new Set([
  'ParenthesizedExpression',
  'TSAsExpression',
  'TSSatisfiesExpression',
  'TSNonNullExpression',
  'TSTypeAssertion',
  'TSInstantiationExpression',
]);

/** The expression inside any parentheses and type syntax: `a` for `(a as T)!`. */
export function unwrap(node: Node): Node {
  return TRANSPARENT.has(node.type) && 'expression' in node && isNode(node.expression)
    ? unwrap(node.expression)
    : node;
}

/** The reverse of `unwrap`: the path whose parent really uses the value. */
export function withWrappers(path: Path): Path {
  return path.parent && TRANSPARENT.has(path.parent.node.type) ? withWrappers(path.parent) : path;
}
