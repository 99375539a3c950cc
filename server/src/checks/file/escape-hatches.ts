// Finds casts and `@ts-` comments, which switch off type checking.
import type { Comment, Node } from '@babel/types';
import { spanOf, type ParsedSource } from '../../syntax';
import type { Span } from '../../text';
import type { IndexedSource } from './indexed-source';
import type { EscapeKind } from '../model';

export type Cast = Extract<Node, { type: 'TSAsExpression' | 'TSTypeAssertion' }>;

interface Suppression {
  kind: Extract<EscapeKind, `ts-${string}`>;
  /** Starts at the `@`. */
  span: Span;
  reason: string;
}

const DIRECTIVES = ['ts-ignore', 'ts-nocheck', 'ts-expect-error'] as const;
/** The compiler obeys `@ts-ignored` and `@TS-NOCHECK` too. */
const DIRECTIVE = /^([\s/*]*)@(ts-ignore|ts-expect-error|ts-nocheck(?![^\s:]))(.*)/i;

/** Leaves out `as const`, which is safe. */
export function castsIn(file: IndexedSource): Cast[] {
  return [...file.ofType('TSAsExpression'), ...file.ofType('TSTypeAssertion')]
    .map(({ node }) => node)
    .filter(
      ({ typeAnnotation: type }) =>
        !(
          type.type === 'TSTypeReference' &&
          type.typeName.type === 'Identifier' &&
          type.typeName.name === 'const'
        ),
    );
}

export function suppressionsIn({ comments }: ParsedSource): Suppression[] {
  return comments.flatMap((comment) => suppressionIn(comment) ?? []);
}

/** The compiler reads a directive at the start of a line comment, or of a block comment's last line. */
function suppressionIn(comment: Comment): Suppression | undefined {
  const lineStart = comment.value.lastIndexOf('\n') + 1;
  const [, lead = '', name, rest = ''] = DIRECTIVE.exec(comment.value.slice(lineStart)) ?? [];
  const kind = DIRECTIVES.find(
    (directive) => directive === (directive === 'ts-nocheck' ? name?.toLowerCase() : name),
  );
  if (!kind || (kind === 'ts-nocheck' && comment.type !== 'CommentLine')) return undefined;
  const start = spanOf(comment).start + '//'.length + lineStart + lead.length;
  return { kind, span: { start, end: start + kind.length + 1 }, reason: reasonIn(rest) };
}

/** Without the colon or dash that people put before a reason. */
export function reasonIn(text: string): string {
  return text.replace(/^[\s:,;\p{Pd}*]+/u, '').trim();
}
