import type { Node } from '@babel/types';
import { unwrap, type ParsedSource } from '../../syntax';
import { quoted } from '../mutants/change';

/** As in "`total > limit` is true", or "`name` is falsy" for a `!name` that holds. */
export function hasOutcome(source: ParsedSource, condition: Node, outcome: boolean): string {
  const node = unwrap(condition);
  if (node.type === 'UnaryExpression' && node.operator === '!')
    return hasOutcome(source, node.argument, !outcome);
  const word = isBoolean(node) ? String(outcome) : outcome ? 'truthy' : 'falsy';
  return `${quoted(source, node)} is ${word}`;
}

function isBoolean(wrapped: Node): boolean {
  const node = unwrap(wrapped);
  if (node.type === 'LogicalExpression') return isBoolean(node.left) && isBoolean(node.right);
  if (node.type === 'UnaryExpression') return node.operator === '!';
  return node.type === 'BinaryExpression' && /^(?:[<>]=?|[!=]==?|in|instanceof)$/.test(node.operator);
}
