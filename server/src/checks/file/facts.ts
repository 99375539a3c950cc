import type { Statement } from '@babel/types';
import { namesDeclaredBy, spanOf } from '../../syntax';
import type { Span } from '../../text';
import { castsIn, suppressionsIn } from './escape-hatches';
import { importsIn } from './imports';
import type { IndexedSource } from './indexed-source';
import { isDocComment } from './markers';
import type { EscapeKind, Fact } from '../model';

/** The raw facts of a file. No exemption or ignore comment applies. */
export function factsOf(file: IndexedSource): Fact[] {
  const { source } = file;
  const lineOf = ({ start }: Span): number => source.lines.positionAt(start).line;
  const escapes: { kind: EscapeKind; span: Span; reason?: string }[] = [
    ...file.ofType('TSAnyKeyword').map(({ node }) => ({ kind: 'any' as const, span: spanOf(node) })),
    ...castsIn(file).map((node) => ({ kind: 'cast' as const, span: spanOf(node) })),
    ...file
      .ofType('TSNonNullExpression')
      .map(({ node }) => ({ kind: 'non-null' as const, span: spanOf(node) })),
    ...suppressionsIn(source),
  ];
  return [
    { fact: 'file_metrics', lines: source.lines.count },
    ...escapes
      .toSorted((a, b) => a.span.start - b.span.start)
      .map(({ kind, span, reason }): Fact => ({
        fact: 'ts_unsafe',
        kind,
        line: lineOf(span),
        reason: reason || null,
      })),
    ...importsIn(file).map(({ specifier, span }): Fact => ({
      fact: 'import',
      to_path: specifier,
      line: lineOf(span),
    })),
    ...itemsIn(file),
  ];
}

/** One for each top-level name and kind, so overloads count once. */
function itemsIn(file: IndexedSource): Fact[] {
  const { source } = file;
  const exportedLater = new Set(source.program.body.flatMap(namesExportedBy));
  const withExample = new Set(
    source.comments
      .filter((comment) => isDocComment(comment) && /@example\b|```/.test(comment.value))
      .map((comment) => file.after(spanOf(comment))?.node),
  );
  const items = new Map<string, Fact>();
  for (const statement of source.program.body) {
    const exports =
      statement.type === 'ExportNamedDeclaration' || statement.type === 'ExportDefaultDeclaration';
    const declaration = exports ? statement.declaration : statement;
    for (const [kind, symbol] of declaration ? namesDeclaredBy(source, declaration) : []) {
      if (items.has(`${kind} ${symbol}`)) continue;
      items.set(`${kind} ${symbol}`, {
        fact: 'item',
        kind,
        symbol,
        line: source.lines.positionAt(spanOf(statement).start).line,
        is_exported: exports || exportedLater.has(symbol),
        has_doc_example: withExample.has(statement),
      });
    }
  }
  return [...items.values()];
}

/** `export { a }` and `export default a`. */
function namesExportedBy(statement: Statement): string[] {
  if (statement.type === 'ExportDefaultDeclaration')
    return statement.declaration.type === 'Identifier' ? [statement.declaration.name] : [];
  if (statement.type !== 'ExportNamedDeclaration' || statement.source) return [];
  return statement.specifiers.flatMap((specifier) =>
    specifier.type === 'ExportSpecifier' ? specifier.local.name : [],
  );
}
