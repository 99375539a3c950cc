import { commands, ProgressLocation, Uri, window } from 'vscode';
import { Command } from './commands';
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
