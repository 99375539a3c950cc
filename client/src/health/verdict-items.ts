import { StatusBarAlignment, window, workspace, type Disposable, type StatusBarItem } from 'vscode';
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

/** A status bar item for each workspace folder that has been reviewed. */
export class VerdictItems implements Disposable {
  private readonly items = new Map<string, StatusBarItem>();
  private readonly listeners: Disposable[];

  constructor(reviews: Reviews) {
    this.listeners = [
      reviews.onChanged((health) => this.render(health)),
      workspace.onDidChangeWorkspaceFolders(({ removed }) => {
        for (const { uri } of removed) {
          this.items.get(uri.toString())?.dispose();
          this.items.delete(uri.toString());
        }
        for (const folder of workspace.workspaceFolders ?? []) this.render(reviews.of(folder));
      }),
    ];
  }

  get texts(): string[] {
    return Array.from(this.items.values(), ({ text }) => text);
  }

  dispose(): void {
    for (const disposable of [...this.listeners, ...this.items.values()]) disposable.dispose();
  }

  private render({ folder, review, failure }: FolderHealth): void {
    const key = folder.uri.toString();
    if ((!review && !failure) || !workspace.getWorkspaceFolder(folder.uri)) return;
    const item =
      this.items.get(key) ?? window.createStatusBarItem(`health ${key}`, StatusBarAlignment.Left, -2);
    this.items.set(key, item);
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
}
