import type { Node } from '@babel/types';
import { isFunction, spanOf, type ParsedSource, type Path } from '../../syntax';
import { quoted } from '../mutants/change';
import { hasOutcome } from './outcome';
import { exitsEarly } from './same-code';

/** The nearest thing that must hold for this code to run, as the words that follow "where". */
export function guardOf(source: ParsedSource, path: Path): string | undefined {
  for (let at: Path | undefined = path; at?.parent; at = at.parent) {
    const guard = guardIn(source, at.parent, at);
    if (guard) return guard;
  }
  return undefined;
}

function guardIn(source: ParsedSource, owner: Path, { node: child, key }: Path): string | undefined {
  const { node } = owner;
  const is = (tested: Node, outcome: string): string => `${quoted(source, tested)} is ${outcome}`;
  switch (node.type) {
    case 'IfStatement':
    case 'ConditionalExpression':
      return key === 'test' ? undefined : hasOutcome(source, node.test, key === 'consequent');
    case 'LogicalExpression':
      if (key !== 'right') return undefined;
      return node.operator === '??'
        ? is(node.left, 'undefined')
        : hasOutcome(source, node.left, node.operator === '&&');
    case 'AssignmentPattern':
      return key === 'right' ? is(node.left, 'not given') : undefined;
    case 'CatchClause':
      return `the \`try\` block before line ${source.lines.positionAt(spanOf(node).start).line} throws`;
    case 'SwitchCase': {
      const subject = owner.parent?.node.type === 'SwitchStatement' && owner.parent.node.discriminant;
      return subject ? is(subject, node.test ? quoted(source, node.test) : 'none of the cases') : undefined;
    }
    case 'ForOfStatement':
    case 'ForInStatement':
      return key === 'body' ? is(node.right, 'not empty') : undefined;
    case 'ForStatement':
    case 'WhileStatement':
      return key !== 'init' && key !== 'test' && node.test ? hasOutcome(source, node.test, true) : undefined;
    case 'BlockStatement': {
      const exit = node.body.findLast(
        (other) => spanOf(other).end <= spanOf(child).start && exitsEarly(other),
      );
      return exit?.type === 'IfStatement' ? hasOutcome(source, exit.test, false) : undefined;
    }
    default:
      return isFunction(node) && key === 'body' && isNested(owner)
        ? `the function on line ${source.lines.positionAt(spanOf(node).start).line} is called`
        : undefined;
  }
}

function isNested({ parent }: Path): boolean {
  return parent !== undefined && (isFunction(parent.node) || isNested(parent));
}
