import { parseRegExpLiteral, visitRegExpAST, type AST } from '@eslint-community/regexpp';
import { spanOf, textOf } from '../../../syntax';
import { applyEdits, shorten, type Span } from '../../../text';
import type { Operator } from '../change';

/** A regular expression without one of its anchors or quantifiers. */
export const regex: Operator = {
  name: 'regex',
  changes({ node }, source) {
    if (node.type !== 'RegExpLiteral') return [];
    const literal = textOf(source, node);
    return removableParts(literal).flatMap(({ span, label }) => {
      const text = applyEdits(literal, [{ ...span, text: '' }]).replace(/^\/\//, '/(?:)/');
      const input = { kind: 'regex', literal, mutated: text, removed: span } as const;
      return parsePattern(text) ? { edits: [{ ...spanOf(node), text }], label: `regex ${label}`, input } : [];
    });
  },
};

function removableParts(literal: string): { span: Span; label: string }[] {
  const parts: { span: Span; label: string }[] = [];
  const pattern = parsePattern(literal);
  if (!pattern) return parts;
  visitRegExpAST(pattern, {
    onAssertionEnter({ kind, start, end, raw }) {
      if (kind !== 'lookahead' && kind !== 'lookbehind')
        parts.push({ span: { start, end }, label: `without ${raw}` });
    },
    onQuantifierEnter({ element, end, raw, min, max }) {
      if (min === 1 && max === 1) return;
      parts.push({ span: { start: element.end, end }, label: `${shorten(raw)} → ${shorten(element.raw)}` });
    },
  });
  return parts;
}

function parsePattern(literal: string): AST.RegExpLiteral | undefined {
  try {
    return parseRegExpLiteral(literal);
  } catch {
    return undefined;
  }
}
