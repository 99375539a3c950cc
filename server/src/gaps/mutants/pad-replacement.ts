import type { Node } from '@babel/types';
import { spanOf, textOf, type ParsedSource, type Path } from '../../syntax';
import type { Span } from '../../text';
import { nextToken } from './change';

/** Pads a replacement so that, as plain text, it does not run into what stands before or after it. */
export function padReplacement(source: ParsedSource, path: Path, span: Span, replacement: string): string {
  const { text } = source;
  let fitted = replacement;
  if (replacement.charAt(0) !== text.charAt(span.start)) {
    if (wouldMerge(text.charAt(span.start - 1), replacement.charAt(0))) fitted = ` ${fitted}`;
    if (/^[-+([`/<]/.test(replacement) && followsOpenStatement(source, path)) fitted = `;${fitted}`;
  }
  if (replacement.slice(-1) !== text.charAt(span.end - 1)) {
    if (wouldMerge(replacement.slice(-1), text.charAt(span.end))) fitted += ' ';
    if (/[([`]/.test(nextToken(source, span.end).text) && endsStatement(path)) fitted += ';';
  }
  return fitted;
}

/** `return!a` must not become `returna`, nor `a-+b` become `a--b`, nor `a/!/b/.c` start a comment. */
function wouldMerge(left: string, right: string): boolean {
  return /^(?:[\p{ID_Continue}$]{2}|\+\+|--|\/\/)$/u.test(left + right);
}

/** The node starts a statement, and the statement before it has no semicolon. */
function followsOpenStatement(source: ParsedSource, path: Path): boolean {
  const { start } = spanOf(path.node);
  let statement = path;
  while (statement.node.type !== 'ExpressionStatement') {
    if (!statement.parent || spanOf(statement.parent.node).start !== start) return false;
    statement = statement.parent;
  }
  const previous = statementsOf(statement.parent?.node).findLast((sibling) => spanOf(sibling).end <= start);
  return previous !== undefined && !textOf(source, previous).endsWith(';');
}

function statementsOf(block: Node | undefined): Node[] {
  if (block?.type === 'SwitchCase') return block.consequent;
  if (block?.type === 'Program' || block?.type === 'BlockStatement')
    return [...block.directives, ...block.body];
  return block?.type === 'StaticBlock' || block?.type === 'TSModuleBlock' ? block.body : [];
}

/** The node is the very end of its statement, with no semicolon after it. */
function endsStatement({ node, parent }: Path): boolean {
  if (!parent || spanOf(parent.node).end !== spanOf(node).end) return false;
  return /(?:Statement|Declaration|Property)$/.test(parent.node.type) || endsStatement(parent);
}
