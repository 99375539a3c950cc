import { commands, ProgressLocation, window } from 'vscode';
import { ServerCommand, type CheckOutcome } from '../../shared/protocol';
import { allFolders } from './folders';
import { notify } from './notify';
import type { Server } from './lsp/server';

const PROBLEMS = 'workbench.panel.markers.view.focus';
const ONE_LINE = 55;

/** Checks each workspace folder, and opens the Problems panel if there is something to see. */
export async function checkChanges(server: Server): Promise<CheckOutcome[]> {
  const folders = (await server.connect()) ? allFolders() : [];
  const outcomes: CheckOutcome[] = [];
  for (const { uri, name } of folders) {
    const outcome = await window.withProgress(
      { location: ProgressLocation.Notification, title: 'Checking the changes', cancellable: true },
      (_, token) => server.execute<CheckOutcome>(ServerCommand.checkChangesIn, [uri.toString()], token),
    );
    if (!outcome) break;
    outcomes.push(outcome);
    if (outcome.status === 'stopped') break;
    if (!('summary' in outcome)) continue;
    notify(
      outcome.status === 'clean' ? 'info' : 'warning',
      folders.length > 1 ? `${name}: ${outcome.summary}` : outcome.summary,
      // Without a button, a notification shows only its first line.
      ...(outcome.summary.length > ONE_LINE ? [{ title: 'Show Problems', command: PROBLEMS }] : []),
    );
    if (outcome.status !== 'clean') await commands.executeCommand(PROBLEMS);
  }
  return outcomes;
}
