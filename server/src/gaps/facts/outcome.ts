import type { Node } from '@babel/types';
import { unwrap, type ParsedSource } from '../../syntax';
import { snippet } from '../mutants/change';
import type { Condition } from '../mutants/inputs';

/** A leading `!` is removed, so that `!name` being true becomes `name` being falsy. */
export function hasOutcome(source: ParsedSource, condition: Node, outcome: boolean): Condition {
  const node = unwrap(condition);
  if (node.type === 'UnaryExpression' && node.operator === '!')
    return hasOutcome(source, node.argument, !outcome);
  const [yes, no] = isBoolean(node)
    ? (['is-true', 'is-false'] as const)
    : (['is-truthy', 'is-falsy'] as const);
  return { kind: outcome ? yes : no, code: snippet(source, node) };
}

function isBoolean(wrapped: Node): boolean {
  const node = unwrap(wrapped);
  if (node.type === 'LogicalExpression') return isBoolean(node.left) && isBoolean(node.right);
  if (node.type === 'UnaryExpression') return node.operator === '!';
  return node.type === 'BinaryExpression' && /^(?:[<>]=?|[!=]==?|in|instanceof)$/.test(node.operator);
}
