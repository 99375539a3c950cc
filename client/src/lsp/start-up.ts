import { existsSync } from 'node:fs';
import path from 'node:path';
import { Disposable, languages, workspace, type TextDocument } from 'vscode';
import { SERVED_DOCUMENTS } from './languages';
import type { Server } from './server';

const PROJECT_FILES = ['package.json', 'ts-oracle.json', 'tsconfig.json', 'jsconfig.json'];

export function isProject(folder: string): boolean {
  return PROJECT_FILES.some((mark) => existsSync(path.join(folder, mark)));
}

/** Starts the server when a code file of a JavaScript project is open. Running any of our commands also starts it. */
export function startWhenNeeded(server: Server): Disposable {
  const look = (documents: readonly TextDocument[]): void => {
    if (!workspace.isTrusted || !documents.some(needsServer)) return;
    watching.dispose();
    // The client tells the user of a failure.
    server.connect().catch(() => undefined);
  };
  const watching = Disposable.from(
    workspace.onDidOpenTextDocument((document) => look([document])),
    workspace.onDidGrantWorkspaceTrust(() => look(workspace.textDocuments)),
  );
  // Deferred until after activation, which other extensions wait for.
  setImmediate(() => look(workspace.textDocuments));
  return watching;
}

function needsServer(document: TextDocument): boolean {
  if (languages.match(SERVED_DOCUMENTS, document) === 0) return false;
  return document.languageId === 'oracle' || liesInProject(document.uri.fsPath);
}

function liesInProject(file: string): boolean {
  const folder = path.dirname(file);
  return folder !== file && (isProject(folder) || liesInProject(folder));
}
