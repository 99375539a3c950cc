import type { Node } from '@babel/types';
import { spanOf, textOf, walk, type ParsedSource } from '../../syntax';
import { applyEdits, contains, type Edit } from '../../text';
import { commentsRemoved, insertAt } from '../mutants/change';
import { impliedSemicolons } from './semicolons';

const LINE_BREAK = /\r\n?|\n/g;

/**
 * The text of an expression with `edits` applied, on one line, so that the lines after a copy keep their numbers.
 * Only line breaks that the program can observe stay: those in a tagged template or a JSX attribute.
 */
export function copyOnOneLine(source: ParsedSource, node: Node, edits: Edit[]): string {
  const span = spanOf(node);
  const plain = applyEdits(source.text, edits, span);
  if (!/[\r\n]/.test(plain)) return plain;

  const pieces = [...literalsOnOneLine(source, node), ...commentsRemoved(source, node)];
  const breaks = Array.from(textOf(source, node).matchAll(LINE_BREAK), ({ index, 0: match }) => ({
    start: span.start + index,
    end: span.start + index + match.length,
    text: ' ',
  })).filter((lineBreak) => !pieces.some((piece) => contains(piece, lineBreak)));
  const semicolons = impliedSemicolons(source, node).map((offset) => insertAt(offset, ';'));
  const kept = [...pieces, ...breaks, ...semicolons].filter(
    (piece) => !edits.some((edit) => contains(edit, piece)),
  );
  return applyEdits(source.text, [...edits, ...kept], span);
}

function literalsOnOneLine(source: ParsedSource, root: Node): Edit[] {
  const edits: Edit[] = [];
  walk(root, ({ node, parent }) => {
    if (node.type !== 'JSXText' && node.type !== 'StringLiteral' && node.type !== 'TemplateElement') return;
    const text = textOf(source, node);
    if (!/[\r\n]/.test(text)) return;
    const observable = parent?.key === 'quasi' || parent?.node.type === 'JSXAttribute';
    const join = node.type === 'JSXText' ? joinJsxLines : escapeLineBreaks;
    edits.push({ ...spanOf(node), text: observable ? text : join(text) });
  });
  return edits;
}

/** As JSX compilers do: lines are trimmed where they meet, empty ones dropped, and the rest joined by a space. */
function joinJsxLines(text: string): string {
  return text
    .split(/[ \t]*[\r\n][ \t\r\n]*/)
    .filter(Boolean)
    .join(' ');
}

/** A break after a backslash stands for nothing; any other stands for `\n`. */
function escapeLineBreaks(text: string): string {
  return text.replace(/\\(?:\r\n|[^])|\r\n?|\n/g, (match) => {
    if (!match.startsWith('\\')) return '\\n';
    return /[\r\n]/.test(match) ? '' : match;
  });
}
