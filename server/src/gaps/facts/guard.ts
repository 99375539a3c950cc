import type { Node } from '@babel/types';
import { isFunction, spanOf, type ParsedSource, type Path } from '../../syntax';
import { snippet } from '../mutants/change';
import type { Condition, Property } from '../mutants/inputs';
import { hasOutcome } from './outcome';
import { exitsEarly } from './same-code';

export type Guard = Condition | { kind: 'try-throws' | 'function-called'; line: number };

/** The nearest condition that must hold for this code to run. */
export function guardOf(source: ParsedSource, path: Path): Guard | undefined {
  for (let at: Path | undefined = path; at?.parent; at = at.parent) {
    const guard = guardIn(source, at.parent, at);
    if (guard) return guard;
  }
  return undefined;
}

function guardIn(source: ParsedSource, owner: Path, { node: child, key }: Path): Guard | undefined {
  const { node } = owner;
  const is = (tested: Node, kind: Property): Guard => ({ kind, code: snippet(source, tested) });
  const line = (): number => source.lines.positionAt(spanOf(node).start).line;
  switch (node.type) {
    case 'IfStatement':
    case 'ConditionalExpression':
      return key === 'test' ? undefined : hasOutcome(source, node.test, key === 'consequent');
    case 'LogicalExpression':
      if (key !== 'right') return undefined;
      return node.operator === '??'
        ? is(node.left, 'is-undefined')
        : hasOutcome(source, node.left, node.operator === '&&');
    case 'AssignmentPattern':
      if (key !== 'right') return undefined;
      return {
        kind: owner.key === 'params' ? 'is-omitted' : 'is-undefined',
        code: node.left.type === 'Identifier' ? node.left.name : snippet(source, node.left),
      };
    case 'CatchClause':
      return { kind: 'try-throws', line: line() };
    case 'SwitchCase': {
      const subject = owner.parent?.node.type === 'SwitchStatement' && owner.parent.node.discriminant;
      if (!subject) return undefined;
      return node.test
        ? { kind: 'is', code: snippet(source, subject), other: snippet(source, node.test) }
        : is(subject, 'is-default-case');
    }
    case 'ForOfStatement':
    case 'ForInStatement':
      return key === 'body' ? is(node.right, 'is-non-empty') : undefined;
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
        ? { kind: 'function-called', line: line() }
        : undefined;
  }
}

export function isNested({ parent }: Path): boolean {
  return parent !== undefined && (isFunction(parent.node) || isNested(parent));
}
