// What a regular expression does with any text.
import type { RegExpLiteral } from '@babel/types';
import { parseRegExpLiteral, type AST } from '@eslint-community/regexpp';
import { unlessThrown } from '../../../refusal';
import type { Span } from '../../../text';

/** It can match nothing at all, wherever it starts. */
export function matchesEveryText(literal: RegExpLiteral): boolean {
  const pattern = patternOf(literal);
  return pattern !== undefined && matchesEmpty(pattern);
}

/**
 * Whether a quantifier, given by its span in the literal, only makes a match longer: it asks for at least one
 * occurrence, at the very start or end of the pattern. So `/ab+/` is found in the same texts as `/ab/`.
 */
export function onlyExtendsMatch(literal: RegExpLiteral, quantifier: Span): boolean {
  const pattern = patternOf(literal);
  // These flags make a search start where the last one ended. A back reference reads what was matched.
  if (!pattern || /[gy]/.test(literal.flags) || /\\[1-9k]/.test(literal.pattern)) return false;
  return [0, -1].some((end) =>
    elementsAt(pattern, end).some(
      (node) =>
        node.type === 'Quantifier' &&
        node.min === 1 &&
        node.element.end === quantifier.start &&
        node.end === quantifier.end,
    ),
  );
}

function elementsAt(node: AST.Pattern | AST.Element, end: number): (AST.Pattern | AST.Element)[] {
  if (!isGroup(node)) return [node];
  return node.alternatives.flatMap(({ elements }) => {
    const element = elements.at(end);
    return element ? elementsAt(element, end) : [];
  });
}

function matchesEmpty(node: AST.Pattern | AST.Element): boolean {
  if (node.type === 'Quantifier') return node.min === 0;
  return isGroup(node) && node.alternatives.some(({ elements }) => elements.every(matchesEmpty));
}

function isGroup(node: AST.Node): node is AST.Pattern | AST.Group | AST.CapturingGroup {
  return node.type === 'Pattern' || node.type === 'Group' || node.type === 'CapturingGroup';
}

function patternOf({ pattern, flags }: RegExpLiteral): AST.Pattern | undefined {
  return unlessThrown(() => parseRegExpLiteral(`/${pattern}/${flags}`).pattern);
}
