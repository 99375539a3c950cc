import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { execute } from './driving';

export function lineOf(document: vscode.TextDocument, text: string) {
  assert.ok(document.getText().includes(text), text);
  return document.positionAt(document.getText().indexOf(text)).line;
}

export async function lensesAt(document: vscode.TextDocument, text: string) {
  const lenses = await execute<vscode.CodeLens[]>('vscode.executeCodeLensProvider', document.uri);
  return lenses
    .filter(({ range }) => range.start.line === lineOf(document, text))
    .map(({ command }) => command!);
}

export async function titlesAt(document: vscode.TextDocument, text: string) {
  return (await lensesAt(document, text)).map(({ title }) => title);
}

export async function click<Result>(document: vscode.TextDocument, text: string) {
  const [lens] = await lensesAt(document, text);
  assert.ok(lens, `There is no lens above ${text}`);
  return execute<Result>(lens.command, ...(lens.arguments ?? []));
}

export function gapsIn(uri: vscode.Uri) {
  return vscode.languages
    .getDiagnostics(uri)
    .filter(
      ({ source, severity }) => source === 'ts-oracle' && severity === vscode.DiagnosticSeverity.Information,
    );
}

export async function closeEditors() {
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await execute('workbench.action.files.revert');
  }
  await execute('workbench.action.closeQuickOpen');
  await execute('workbench.action.closeAllEditors');
}
