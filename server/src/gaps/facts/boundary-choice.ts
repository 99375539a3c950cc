import type { Node } from '@babel/types';
import { unwrap, withWrappers, type ParsedSource, type Path } from '../../syntax';
import { branchesOf, isIf, isSameCode } from './same-code';

/**
 * For a comparison that only chooses between its own operands (`a < b ? a : b`), or between one and its negation. At
 * the boundary both choices are equal, so only the sign of a zero shows which was taken (`zero`). If neither operand
 * can be `-0`, nothing does (`none`).
 */
export type BoundaryChoice = 'zero' | 'none';

export function boundaryChoice(source: ParsedSource, path: Path): BoundaryChoice | undefined {
  const { node } = path;
  const use = withWrappers(path);
  if (node.type !== 'BinaryExpression' || use.key !== 'test' || !use.parent) return undefined;
  const choices = choicesOf(use.parent);
  const operands = [node.left, node.right].map(unwrap);
  const bound = operands.find((operand) => operand.type === 'NumericLiteral');
  const isOperand = (choice: Node): boolean =>
    operands.some((operand) => isSameCode(source, operand, choice)) ||
    (bound?.value === 0 &&
      choice.type === 'UnaryExpression' &&
      choice.operator === '-' &&
      isOperand(choice.argument));
  if (choices.length !== 2 || !choices.map(unwrap).every(isOperand)) return undefined;
  return operands.every((operand) => operand.type === 'NumericLiteral' || isCount(operand)) ? 'none' : 'zero';
}

function isCount(node: Node): boolean {
  const member = node.type === 'MemberExpression' && !node.computed ? node.property : undefined;
  return member?.type === 'Identifier' && ['length', 'size'].includes(member.name);
}

function choicesOf(path: Path): Node[] {
  const { node } = path;
  if (node.type === 'ConditionalExpression') return [node.consequent, node.alternate];
  if (!isIf(path)) return [];
  const [[first, more], [second]] = branchesOf(path);
  if (more) return [];
  if (first?.type === 'ReturnStatement' && second?.type === 'ReturnStatement')
    return [first.argument, second.argument].flatMap((value) => value ?? []);
  // `if (x > max) max = x`
  const assignment = first?.type === 'ExpressionStatement' && !second ? first.expression : undefined;
  return assignment?.type === 'AssignmentExpression' && assignment.operator === '='
    ? [assignment.left, assignment.right]
    : [];
}
