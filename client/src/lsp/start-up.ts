import { existsSync } from 'node:fs';
import path from 'node:path';
import { Disposable, languages, workspace, type TextDocument } from 'vscode';
import { CHECKED_ON_SAVE, SERVED_DOCUMENTS } from './languages';
import type { Server } from './server';

const PROJECT_FILES = [
  'package.json',
  'ts-oracle.json',
  'tsconfig.json',
  'jsconfig.json',
  'pyproject.toml',
  'go.mod',
  'Cargo.toml',
  'buf.yaml',
];

export function isProject(folder: string): boolean {
  return PROJECT_FILES.some((mark) => existsSync(path.join(folder, mark)));
}

/** Starts the server when a code file of a project is open. Running any of our commands also starts it. */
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
  const file = document.uri.fsPath;
  if (document.uri.scheme === 'file' && CHECKED_ON_SAVE.test(file))
    return (
      workspace.getWorkspaceFolder(document.uri) !== undefined &&
      liesIn(file, (folder) => existsSync(path.join(folder, '.git')))
    );
  if (languages.match(SERVED_DOCUMENTS, document) === 0) return false;
  return document.languageId === 'oracle' || liesIn(file, isProject);
}

function liesIn(file: string, fits: (folder: string) => boolean): boolean {
  const folder = path.dirname(file);
  return folder !== file && (fits(folder) || liesIn(folder, fits));
}
