import { commands, ProgressLocation, Uri, ViewColumn, window } from 'vscode';
import type { FailingTest } from '../../shared/protocol';
import { Command } from './commands';
import { toRange } from './convert';
import { folderFor } from './folders';
import { notify } from './notify';
import type { ReadOnlyDocuments } from './read-only-documents';
import type { Server } from './lsp/server';

/** Opens the report of the workspace folder that holds `near`. */
export async function showGapReport(
  server: Server,
  near = window.activeTextEditor?.document.uri,
): Promise<void> {
  const connection = await server.connect();
  const folder = connection && (await folderFor(near));
  if (!connection || !folder) return;

  const report = await connection.reportOf(folder.uri);
  if (report) {
    await commands.executeCommand('markdown.showPreview', Uri.parse(report));
    return;
  }
  notify('info', 'There is no gap report yet. A run writes one.', {
    title: 'Find Gaps in Workspace',
    command: Command.findGapsInWorkspace,
  });
}

export async function showDoctorReport(server: Server, documents: ReadOnlyDocuments): Promise<void> {
  const connection = await server.connect();
  if (!connection) return;
  const text = await window.withProgress(
    { location: ProgressLocation.Window, title: 'Examining the project' },
    () => connection.doctor(),
  );
  await commands.executeCommand(
    'markdown.showPreview',
    documents.put({ path: '/TS Oracle Doctor.md' }, text),
  );
}

/** The whole text of a message, beside the test that it is about. */
export async function showDetails(
  documents: ReadOnlyDocuments,
  text: string,
  test?: FailingTest,
): Promise<void> {
  if (test)
    await window.showTextDocument(Uri.parse(test.uri), { selection: test.range && toRange(test.range) });
  // As Markdown, since the editor wraps its lines.
  const message = documents.put({ path: '/TS Oracle Message.md' }, text);
  await window.showTextDocument(message, test && { viewColumn: ViewColumn.Beside, preserveFocus: true });
}
