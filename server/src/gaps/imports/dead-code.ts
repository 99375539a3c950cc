// esbuild does not count a use in a branch that a constant rules out.
import type { Node } from '@babel/types';
import { unwrap, type Path } from '../../syntax';

export function isInDeadBranch(path: Path): boolean {
  for (let at = path; at.parent; at = at.parent) {
    const { node } = at.parent;
    if (node.type === 'IfStatement' || node.type === 'ConditionalExpression') {
      if (at.key !== 'test' && mayFoldTo(node.test, at.key === 'alternate')) return true;
    } else if (node.type === 'LogicalExpression' && at.key === 'right') {
      if (mayFoldTo(node.left, node.operator !== '&&')) return true;
    }
  }
  return false;
}

/** The outermost code with a branch that a change at `path` could rule out. */
export function branchingAround(path: Path): Node | undefined {
  let found: Node | undefined = path.node.type === 'LogicalExpression' ? path.node : undefined;
  for (let at = path; at.parent; at = at.parent) {
    const { node } = at.parent;
    const isBranching = /^(?:IfStatement|ConditionalExpression)$/.test(node.type) && at.key === 'test';
    if (isBranching || node.type === 'LogicalExpression') found = node;
    else if (unwrap(node) === node && !/^(?:Unary|Binary)Expression$/.test(node.type)) break;
  }
  return found;
}

function mayFoldTo(wrapped: Node, truth: boolean): boolean {
  const node = unwrap(wrapped);
  if (node.type === 'BooleanLiteral') return node.value === truth;
  if (node.type === 'SequenceExpression')
    return node.expressions.slice(-1).some((last) => mayFoldTo(last, truth));
  if (node.type === 'UnaryExpression')
    return mayFoldTo(node.argument, node.operator === '!' ? !truth : truth);
  if (node.type === 'LogicalExpression') {
    const sides = [node.left, node.right].map((side) => mayFoldTo(side, truth));
    return (node.operator === '&&') === truth ? sides.every(Boolean) : sides.some(Boolean);
  }
  if (node.type === 'BinaryExpression')
    return [node.left, node.right].every((side) => mayFoldTo(side, true) || mayFoldTo(side, false));
  return node.type === 'Identifier' ? node.name === 'undefined' && !truth : node.type.endsWith('Literal');
}
