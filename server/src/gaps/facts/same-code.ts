import type { IfStatement, Node } from '@babel/types';
import { spanOf, textOf, unwrap, type ParsedSource, type Path } from '../../syntax';

/** Compares the source text, ignoring parentheses and type syntax around the whole expression. */
export function isSameCode(source: ParsedSource, a: Node, b: Node): boolean {
  const [first, second] = [a, b].map((node) => textOf(source, unwrap(node)).replace(/;$/, ''));
  return first === second;
}

/** What runs when an `if` holds, and what runs otherwise. After a jump, that is the statement which follows. */
export function branchesOf({ node, parent }: Path<IfStatement>): [Node[], Node[]] {
  const consequent = statementsIn(node.consequent);
  if (node.alternate) return [consequent, statementsIn(node.alternate)];
  const siblings = parent?.node.type === 'BlockStatement' ? parent.node.body : [];
  const next = siblings.find((sibling) => spanOf(sibling).start >= spanOf(node).end);
  return [consequent, next && jumps(consequent) ? [next] : []];
}

export function exitsEarly(node: Node): node is IfStatement {
  return node.type === 'IfStatement' && !node.alternate && jumps(statementsIn(node.consequent));
}

function statementsIn(node: Node): Node[] {
  return node.type === 'BlockStatement' ? node.body : [node];
}

function jumps(statements: Node[]): boolean {
  return /^(?:Return|Throw|Break|Continue)Statement$/.test(statements.at(-1)?.type ?? '');
}

export function isIf(path: Path): path is Path<IfStatement> {
  return path.node.type === 'IfStatement';
}
