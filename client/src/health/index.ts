import { commands, Uri, window, type ExtensionContext, type WorkspaceFolder } from 'vscode';
import { Command } from '../commands';
import { folderFor } from '../folders';
import { notify } from '../notify';
import { asPlainText } from '../plain-text';
import type { Server } from '../lsp/server';
import type { StatusBar } from '../status-bar';
import { HealthPages } from './pages';
import { Reviews } from './reviews';
import { showVerdictItems } from './verdict-items';

/** Sets up health's commands, pages and status bar items. Returns a function that gives the items' texts. */
export function registerHealth(
  { extensionUri, subscriptions }: ExtensionContext,
  server: Server,
  statusBar: StatusBar,
): () => string[] {
  const reviews = new Reviews(server, statusBar, subscriptions);
  const pages = new HealthPages(reviews, Uri.joinPath(extensionUri, 'dist', 'health'), subscriptions);
  const inFolder =
    (run: (folder: WorkspaceFolder) => Promise<unknown>) =>
    async (near?: unknown): Promise<unknown> => {
      const folder = (await server.connect()) && (await folderFor(near instanceof Uri ? near : undefined));
      return folder && run(folder);
    };
  const review = inFolder((folder) => {
    pages.show(folder);
    return reviews.review(folder);
  });
  const pick = inFolder((folder) => pickAction(reviews, folder));
  subscriptions.push(
    commands.registerCommand(Command.reviewHealth, review),
    commands.registerCommand(Command.pendingActions, pick),
  );
  return showVerdictItems(reviews, subscriptions);
}

async function pickAction(reviews: Reviews, folder: WorkspaceFolder): Promise<void> {
  const review = await reviews.review(folder);
  if (!review) return;
  const waiting = review.pending.filter(({ status }) => status !== 'running');
  if (waiting.length === 0) {
    notify('info', 'No action waits for a decision.');
    return;
  }
  const choices = waiting.map(({ id, kind, summary, gap, status }) => ({
    id,
    label: asPlainText(summary),
    description: asPlainText(status === 'interrupted' ? `${kind}, interrupted` : kind),
    detail: asPlainText(review.gaps.find((other) => other.id === gap)?.detail.replaceAll('`', '') ?? ''),
  }));
  const action = await window.showQuickPick(choices, { title: 'Pending Actions' });
  const decision = action && (await window.showQuickPick(['Approve', 'Reject'], { title: action.label }));
  if (!action || !decision) return;
  const entry = await reviews.decide(folder, action.id, decision === 'Approve' ? 'approve' : 'reject');
  if (entry?.status === 'done' && !entry.file) notify('info', entry.outcome ?? 'Done.');
}
