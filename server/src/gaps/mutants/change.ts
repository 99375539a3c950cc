import type { Node } from '@babel/types';
import { spanOf, textOf, type Edit, type ParsedSource, type Path, type Span } from '../../source';

/** What an operator would do to one node. Where its switch goes is decided in `instrument/`. */
export interface Change {
  /** Edits, not one text, so that the parts that stay can be copied with their line breaks removed. */
  edits: Edit[];
  label: string;
  /** The mutant's span, where it is not the node's. */
  span?: Span;
}

export interface Operator {
  /** What users write in an ignore comment. */
  name: string;
  changes(path: Path, source: ParsedSource): Change[];
}

export function replaceWith(source: ParsedSource, node: Node, text: string): Change {
  return { edits: [{ ...spanOf(node), text }], label: `${excerpt(source, node)} → ${shorten(text)}` };
}

export function insertAt(offset: number, text: string): Edit {
  return { start: offset, end: offset, text };
}

export function surround(node: Node, before: string, after: string): Edit[] {
  const { start, end } = spanOf(node);
  return [insertAt(start, before), insertAt(end, after)];
}

/** Finds punctuation between two nodes, where comments may stand too. */
export function findToken(source: ParsedSource, between: Span, token: string): Span | undefined {
  const gap = source.text.slice(between.start, between.end);
  const index = gap.replace(/\/\*[^]*?\*\/|\/\/.*/g, (comment) => ' '.repeat(comment.length)).indexOf(token);
  return index < 0 ? undefined : { start: between.start + index, end: between.start + index + token.length };
}

/** The first character at or after `offset` that is neither white space nor in a comment. */
export function nextToken(source: ParsedSource, offset: number): { text: string; end: number } {
  const pattern = /(?:\s|\/\*[^]*?\*\/|\/\/.*)*([^]?)/y;
  pattern.lastIndex = offset;
  return { text: pattern.exec(source.text)?.[1] ?? '', end: pattern.lastIndex };
}

export function excerpt(source: ParsedSource, node: Node): string {
  return shorten(textOf(source, node));
}

const LABEL_LENGTH = 36;

export function shorten(text: string): string {
  const characters = Array.from(text.replace(/\s+/g, ' ').slice(0, LABEL_LENGTH * 2 + 2));
  if (characters.length <= LABEL_LENGTH) return characters.join('');
  return `${characters.slice(0, LABEL_LENGTH - 1).join('')}…`;
}
