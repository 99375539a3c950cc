import type * as lsp from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Range } from '../source';

export function toLspRange({ start, end }: Range): lsp.Range {
  return {
    start: { line: start.line - 1, character: start.column - 1 },
    end: { line: end.line - 1, character: end.column - 1 },
  };
}

/** Nothing for an untitled buffer, a git revision or anything else that is not on disk. */
export function pathOf(uri: string): string | undefined {
  return /^file:/i.test(uri) ? URI.parse(uri).fsPath : undefined;
}

export function uriOf(path: string): string {
  return URI.file(path).toString();
}
