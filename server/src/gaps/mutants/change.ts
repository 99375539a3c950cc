import type { Node } from '@babel/types';
import { spanOf, textOf, unwrap, type ParsedSource, type Path } from '../../syntax';
import { applyEdits, contains, shorten, type Edit, type Span } from '../../text';
import type { Relation } from '../probe/core/protocol';
import { withSpacesShown } from '../spaces';
import type { Input, RegexChange } from './inputs';

/** What an operator would do to one node. Where its switch goes is decided in `instrument/`. */
export interface CodeChange {
  /** Edits, not one text, so that the parts that stay can be copied with their line breaks removed. */
  edits: Edit[];
  label: string;
  /** The mutant's span, where it is not the node's. */
  span?: Span;
  /** Set if the change alters a value only on some inputs. */
  input?: Input<Node> | RegexChange;
  /** The outcome that the change forces on a condition. */
  forces?: boolean;
  /** The relations between a comparison's operands for which the mutant gives the other answer. */
  differsWhen?: Relation[];
}

/** What the runs record at a mutant: the value there, only whether that is truthy, or a comparison's operands. */
export type Probe = 'value' | 'truth' | 'operands';

export interface Operator {
  /** What users write in an ignore comment. */
  name: string;
  probe?: Probe;
  changes(path: Path, source: ParsedSource): CodeChange[];
}

export function replaceWith(source: ParsedSource, node: Node, text: string): CodeChange {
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
  return shorten(codeOf(source, node));
}

/** A node's text for the facts, which have more room than a label. */
export function snippet(source: ParsedSource, node: Node): string {
  return shorten(codeOf(source, node), 48);
}

function codeOf(source: ParsedSource, node: Node): string {
  const text = textOf(source, node);
  if (node.type === 'StringLiteral' || node.type === 'RegExpLiteral') return withSpacesShown(text);
  // Comments are removed: they waste room, and on one line a `//` would seem to cover the code after it.
  return /\/[*/]/.test(text) ? applyEdits(source.text, commentsRemoved(source, node), spanOf(node)) : text;
}

export function commentsRemoved(source: ParsedSource, node: Node): Edit[] {
  const inside = source.comments.map(spanOf).filter((comment) => contains(spanOf(node), comment));
  return inside.map(({ start, end }) => ({ start, end, text: ' ' }));
}

/** `3`, `-1`, `'a'`, `null`. */
export function isLiteral(wrapped: Node): boolean {
  const node = unwrap(wrapped);
  if (node.type === 'UnaryExpression') return node.operator === '-' && isLiteral(node.argument);
  return /^(?:Numeric|String|BigInt|Null|Boolean)Literal$/.test(node.type);
}
