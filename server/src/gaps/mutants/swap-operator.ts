import type { AssignmentExpression, BinaryExpression, LogicalExpression, Node } from '@babel/types';
import { spanOf, unwrap, type ParsedSource, type Path } from '../../syntax';
import { findToken, surround, type CodeChange } from './change';

type Infix = BinaryExpression | LogicalExpression | AssignmentExpression;

/** For each operator, those that take its place. */
type Swaps = Readonly<Record<string, readonly string[]>>;

/** One operator in place of another. The operands are without parentheses and type syntax. */
export interface Swap {
  from: string;
  to: string;
  left: Node;
  right: Node;
}

/** Changes only the operator: parentheses are added wherever the operands would otherwise regroup. */
export function swapOperator(
  path: Path,
  source: ParsedSource,
  swaps: Swaps,
  describe: (swap: Swap) => Pick<CodeChange, 'input' | 'differsWhen'>,
): CodeChange[] {
  const { node, parent } = path;
  if (!isInfix(node)) return [];
  const between = { start: spanOf(node.left).end, end: spanOf(node.right).start };
  const token = findToken(source, between, node.operator);
  if (!token) return [];
  // Without spaces, `a+-b` would become `a--b`.
  const space = between.end === token.end && /[-+/*=!<]/.test(source.text.charAt(token.end)) ? ' ' : '';
  return (swaps[node.operator] ?? []).map((operator) => {
    const regrouped = [
      ...(needsParentheses(operatorOf(node.left), operator, 'left') ? [node.left] : []),
      ...(needsParentheses(operatorOf(node.right), operator, 'right') ? [node.right] : []),
      ...(parent && needsParentheses(operator, operatorOf(parent.node), path.key) ? [node] : []),
    ];
    return {
      edits: [{ ...token, text: operator + space }, ...regrouped.flatMap((part) => surround(part, '(', ')'))],
      label: `${node.operator} → ${operator}`,
      ...describe({ from: node.operator, to: operator, left: unwrap(node.left), right: unwrap(node.right) }),
    };
  });
}

function isInfix(node: Node): node is Infix {
  return ['BinaryExpression', 'LogicalExpression', 'AssignmentExpression'].includes(node.type);
}

function operatorOf(node: Node): string {
  if (node.type === 'TSAsExpression' || node.type === 'TSSatisfiesExpression') return 'as';
  return isInfix(node) ? node.operator : '';
}

const LOOSEST_FIRST = [
  ['??'],
  ['||'],
  ['&&'],
  ['|'],
  ['^'],
  ['&'],
  ['==', '!=', '===', '!=='],
  ['<', '<=', '>', '>=', 'in', 'instanceof', 'as'],
  ['<<', '>>', '>>>'],
  ['+', '-'],
  ['*', '/', '%'],
  ['**'],
];

function needsParentheses(inner: string, outer: string, side: string): boolean {
  const innerRank = LOOSEST_FIRST.findIndex((rank) => rank.includes(inner));
  const outerRank = LOOSEST_FIRST.findIndex((rank) => rank.includes(outer));
  if (innerRank < 0 || outerRank < 0) return false;
  const mixesNullish = outer === '??' && (inner === '||' || inner === '&&');
  return mixesNullish || innerRank < outerRank || (innerRank === outerRank && side === 'right');
}
