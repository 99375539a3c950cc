import { StatusBarAlignment, window, workspace, type ExtensionContext, type StatusBarItem } from 'vscode';
import type { HealthVerdict } from '../../../shared/health';
import { Command } from '../commands';
import { asPlainText } from '../plain-text';
import type { Reviews } from './reviews';
import { describeFailure, type FolderHealth } from './state';

const ICONS: Record<HealthVerdict, string> = {
  healthy: '$(pass)',
  attention: '$(warning)',
  degraded: '$(error)',
};

/** Shows a status bar item for each reviewed workspace folder. Returns a function that gives their texts. */
export function showVerdictItems(
  reviews: Reviews,
  subscriptions: ExtensionContext['subscriptions'],
): () => string[] {
  const items = new Map<string, StatusBarItem>();
  subscriptions.push(
    reviews.onChanged((health) => render(items, health)),
    workspace.onDidChangeWorkspaceFolders(({ removed }) => {
      for (const { uri } of removed) {
        items.get(uri.toString())?.dispose();
        items.delete(uri.toString());
      }
      for (const folder of workspace.workspaceFolders ?? []) render(items, reviews.of(folder));
    }),
    { dispose: () => items.forEach((item) => item.dispose()) },
  );
  return () => Array.from(items.values(), ({ text }) => text);
}

function render(items: Map<string, StatusBarItem>, { folder, review, failure }: FolderHealth): void {
  const key = folder.uri.toString();
  if ((!review && !failure) || !workspace.getWorkspaceFolder(folder.uri)) return;
  const item = items.get(key) ?? window.createStatusBarItem(`health ${key}`, StatusBarAlignment.Left, -2);
  items.set(key, item);
  const name = (workspace.workspaceFolders ?? []).length > 1 ? asPlainText(folder.name) : 'Health';
  item.name = `TS Oracle: Health of ${folder.name}`;
  item.command = { title: 'Review Health', command: Command.reviewHealth, arguments: [folder.uri] };
  item.text =
    review && !failure
      ? `${ICONS[review.verdict]} ${name}: ${review.verdict}`
      : `$(question) ${name}: unknown`;
  item.tooltip = asPlainText(failure ? describeFailure(failure) : (review?.why.replaceAll('`', '') ?? ''));
  item.show();
}
