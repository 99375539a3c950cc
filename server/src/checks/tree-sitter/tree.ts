// A syntax tree as plain data. Each look at tree-sitter's own nodes is a call into WebAssembly.
import type { Span } from '../../text';

export interface Node extends Span {
  type: string;
  /** The field of the parent that holds it. */
  field?: string;
  /** False for keywords and punctuation. */
  isNamed: boolean;
  parent?: Node;
  children: Node[];
}

export interface Tree {
  text: string;
  /** Parents come before their children. */
  nodes: Node[];
  /** What the parser has skipped or made up. */
  damaged: Span[];
  firstError?: { offset: number; missing?: string };
}

export function childIn(node: Node | undefined, field: string): Node | undefined {
  return node?.children.find((child) => child.field === field);
}

export function childrenIn(node: Node | undefined, field: string): Node[] {
  return node?.children.filter((child) => child.field === field) ?? [];
}

/** Without keywords, punctuation, comments, and the backslashes that continue a line. */
export function partsOf(node: Node | undefined): Node[] {
  return (
    node?.children.filter((one) => one.isNamed && !isComment(one) && one.type !== 'line_continuation') ?? []
  );
}

export function isComment({ type }: Node): boolean {
  return type === 'comment' || type === 'line_comment' || type === 'block_comment';
}

/** From its parent outwards. */
export function ancestorsOf(node: Node): Node[] {
  const ancestors: Node[] = [];
  for (let at = node.parent; at; at = at.parent) ancestors.push(at);
  return ancestors;
}

export function textOf({ text }: Tree, node: Span | undefined): string {
  return node ? text.slice(node.start, node.end) : '';
}
