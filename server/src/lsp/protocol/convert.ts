import * as lsp from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Position, Range } from '../../text';

export function toLspRange({ start, end }: Range): lsp.Range {
  return {
    start: { line: start.line - 1, character: start.column - 1 },
    end: { line: end.line - 1, character: end.column - 1 },
  };
}

export function fromLspPosition({ line, character }: lsp.Position): Position {
  return { line: line + 1, column: character + 1 };
}

export function touches(a: lsp.Range, b: lsp.Range): boolean {
  const isBefore = (first: lsp.Position, second: lsp.Position): boolean =>
    first.line < second.line || (first.line === second.line && first.character < second.character);
  return !isBefore(a.end, b.start) && !isBefore(b.end, a.start);
}

/** Undefined for an untitled buffer, a git revision or anything else that is not on disk. */
export function pathOf(uri: string): string | undefined {
  return /^file:/i.test(uri) ? URI.parse(uri).fsPath : undefined;
}

export function uriOf(path: string): string {
  return URI.file(path).toString();
}

/** A command's argument can be any JSON. */
export function stringOf(argument: unknown): string {
  return typeof argument === 'string' ? argument : '';
}

export function abortWhenCancelled(controller: AbortController, token: lsp.CancellationToken): void {
  if (token.isCancellationRequested) controller.abort();
  token.onCancellationRequested(() => controller.abort());
}

export function signalOf(token: lsp.CancellationToken): AbortSignal {
  const controller = new AbortController();
  abortWhenCancelled(controller, token);
  return controller.signal;
}

/** The error for a request that the client has cancelled. */
export function cancelled(): lsp.ResponseError {
  return new lsp.ResponseError(lsp.LSPErrorCodes.RequestCancelled, 'Cancelled.');
}
