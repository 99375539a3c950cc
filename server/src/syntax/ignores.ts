import { spanOf, type ParsedSource } from './parse';
import type { Span } from '../text';
import { walk } from './walk';

/** `// ts-oracle-ignore <rule or operator>: <reason>`, with the statement that it covers. */
export interface IgnoreComment {
  line: number;
  names: string[];
  /** Empty when the comment gives none; such a comment must not be honoured. */
  reason: string;
  /** Absent when nothing follows the comment in its block. */
  covers?: Span;
}

export function ignoreComments(source: ParsedSource): IgnoreComment[] {
  return source.comments.flatMap((comment) => {
    const said = ignoreIn(comment.value);
    const span = spanOf(comment);
    return said
      ? { ...said, line: source.lines.positionAt(span.start).line, covers: nextStatement(source, span) }
      : [];
  });
}

/** `comment` is without the marks that open and close it. */
export function ignoreIn(comment: string): Pick<IgnoreComment, 'names' | 'reason'> | undefined {
  const [match, names = '', reason = ''] =
    /^[\s*]*ts-oracle-ignore(?![\w-])([^:]*):?(.*)$/s.exec(comment) ?? [];
  return match === undefined
    ? undefined
    : { names: names.split(',').map((name) => name.trim()), reason: reason.trim() };
}

/** The largest node that starts next: a statement, or inside one a member, a field or an argument. */
function nextStatement(source: ParsedSource, comment: Span): Span | undefined {
  let next: Span | undefined;
  let block: Span = spanOf(source.program);
  walk(source.program, ({ node }) => {
    const span = spanOf(node);
    if (span.start >= comment.end && node.type !== 'Program') {
      if (!next || span.start < next.start) next = span;
      return false;
    }
    if (span.end < comment.end && node.type !== 'Program') return false;
    block = span;
    return true;
  });
  return next && next.start < block.end ? next : undefined;
}
