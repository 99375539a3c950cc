// `.oracle` files, which hold one query a line, and the command that answers one.
import {
  CompletionItemKind,
  DiagnosticSeverity,
  Range,
  type CancellationToken,
  type CodeLens,
  type CompletionList,
  type CompletionParams,
  type Diagnostic,
  type TextDocumentPositionParams,
} from 'vscode-languageserver';
import { DIAGNOSTIC_SOURCE, ServerCommand, type Failure } from '../../../../shared/protocol';
import {
  ask,
  declarationAt,
  isQueryLine,
  printQuery,
  remarksOn,
  suggestionsAt,
  type Envelope,
  type QueryPart,
} from '../../query';
import { isCodeFile, isComponentFile } from '../../files';
import { querySources } from '../../workspace';
import { fromLspPosition, pathOf, signalOf, stringOf } from '../protocol/convert';
import { logFailure, runInRoot, showAnswer } from '../protocol/failures';
import { openDocumentAt, textAt, type Session } from '../session';

const KINDS: Record<QueryPart, CompletionItemKind> = {
  ref: CompletionItemKind.File,
  domain: CompletionItemKind.Module,
  time: CompletionItemKind.Reference,
  schema: CompletionItemKind.Struct,
};

export function isQueryFile(pathOrUri: string): boolean {
  return pathOrUri.endsWith('.oracle');
}

export async function queryDiagnostics(session: Session, absolute: string): Promise<Diagnostic[]> {
  const [located] = session.roots.holding(absolute);
  const document = openDocumentAt(session, absolute);
  if (!located || !document) return [];
  const sources = await querySources(located.workspace);
  return queriesIn(document.getText()).flatMap(({ line, text }) =>
    remarksOn(text, sources).map(({ start, end, isError, message }) => ({
      range: Range.create(line, start, line, end),
      severity: isError ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
      source: DIAGNOSTIC_SOURCE,
      code: isError ? 'query/syntax' : 'query/fallback',
      message,
    })),
  );
}

export function queryLenses({ documents }: Session, uri: string): CodeLens[] {
  return queriesIn(documents.get(uri)?.getText() ?? '').map(({ line, text }) => ({
    range: Range.create(line, 0, line, text.length),
    command: { title: 'Ask', command: ServerCommand.answer, arguments: [uri, text] },
  }));
}

export async function queryCompletions(
  session: Session,
  { textDocument: { uri }, position }: CompletionParams,
): Promise<CompletionList | null> {
  const [located] = session.roots.holding(pathOf(uri));
  const text = linesOf(session.documents.get(uri)?.getText() ?? '')[position.line] ?? '';
  if (!located || /^\s*#/.test(text)) return null;
  const found = await suggestionsAt(text, position.character, await querySources(located.workspace)).catch(
    (error: unknown) => logFailure(session.connection, located.workspace.root, error).then(() => undefined),
  );
  if (!found) return null;
  const range = Range.create(position.line, found.start, position.line, found.end);
  const quote = text[found.start] === '"' ? '"' : '';
  const items = found.suggestions.map(({ label, text: newText, detail }, index) => ({
    label,
    detail,
    kind: KINDS[found.part],
    filterText: quote + label,
    sortText: String(index).padStart(6, '0'),
    textEdit: { range, newText },
  }));
  // Incomplete, because typing `#` after a file changes the list to that file's symbols.
  return { items, isIncomplete: found.part === 'ref' };
}

/** A query about the declaration at a position, or else about its file. */
export async function queryAt(
  session: Session,
  { textDocument: { uri }, position }: TextDocumentPositionParams,
): Promise<string | null> {
  const absolute = pathOf(uri);
  const [located] = session.roots.holding(absolute);
  if (!absolute || !located || !isCodeFile(located.file)) return null;
  const { workspace, file } = located;
  const text = await textAt(session, absolute);
  const declaration = declarationAt(
    await workspace.syntax.call('declarationsIn', { file, text }),
    fromLspPosition(position),
  );
  if (isComponentFile(file))
    return printQuery({
      ref: declaration ? `${file}#${declaration.name}` : file,
      domain: 'gaps',
      time: 'now',
      schema: 'summary',
    });
  const [ref, schema] = declaration ? [`${file}#${declaration.name}`, 'signature'] : [file, 'exports'];
  return printQuery({ ref, domain: 'types', time: 'now', schema });
}

export function answerQuery(
  session: Session,
  [uri, query]: unknown[],
  token: CancellationToken,
): Promise<Envelope | Failure> {
  return runInRoot(session, uri, token, async (workspace) => {
    const answer = await ask(stringOf(query), await querySources(workspace, signalOf(token)));
    showAnswer(session, JSON.stringify(answer, undefined, 2).split('\n'));
    return answer;
  });
}

function queriesIn(text: string): { line: number; text: string }[] {
  return linesOf(text).flatMap((one, line) => (isQueryLine(one) ? { line, text: one } : []));
}

function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/);
}
