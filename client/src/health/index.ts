import { commands, Disposable, Uri, window, type WorkspaceFolder } from 'vscode';
import type { QueueEntry, Review } from '../../../shared/health';
import { Command } from '../commands';
import { folderFor } from '../folders';
import { notify } from '../notify';
import { asPlainText } from '../plain-text';
import type { Server } from '../server/server';
import type { StatusBar } from '../status-bar';
import { HealthPages, openPlace } from './pages';
import { Reviews } from './reviews';
import { VerdictItems } from './verdict-items';

/** The commands, the pages and the status bar items of the health review. */
export class Health implements Disposable {
  readonly items: VerdictItems;
  private readonly reviews: Reviews;
  private readonly pages: HealthPages;
  private readonly parts: Disposable;

  constructor(
    private readonly server: Server,
    statusBar: StatusBar,
    assets: Uri,
  ) {
    this.reviews = new Reviews(server, statusBar);
    this.pages = new HealthPages(this.reviews, assets, (...choice) => this.decide(...choice));
    this.items = new VerdictItems(this.reviews);
    this.parts = Disposable.from(
      this.reviews,
      this.pages,
      this.items,
      commands.registerCommand(Command.reviewHealth, (near?: unknown) => this.review(near)),
      commands.registerCommand(Command.pendingActions, (near?: unknown) => this.pickAction(near)),
    );
  }

  dispose(): void {
    this.parts.dispose();
  }

  private async review(near: unknown): Promise<Review | undefined> {
    const folder = await this.folderFor(near);
    if (!folder) return undefined;
    this.pages.show(folder);
    return this.reviews.review(folder);
  }

  private async pickAction(near: unknown): Promise<void> {
    const folder = await this.folderFor(near);
    const review = folder && (await this.reviews.review(folder));
    if (!folder || !review) return;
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
    const entry = await this.decide(folder, action.id, decision === 'Approve' ? 'approve' : 'reject');
    if (entry?.status === 'done' && !entry.file) notify('info', entry.outcome ?? 'Done.');
  }

  private async decide(
    folder: WorkspaceFolder,
    id: string,
    decision: 'approve' | 'reject',
  ): Promise<QueueEntry | undefined> {
    const entry = await this.reviews.decide(folder, id, decision);
    if (entry?.status === 'failed') notify('error', entry.outcome ?? 'The action failed.');
    if (entry?.file) await openPlace(folder, { path: entry.file });
    return entry;
  }

  private async folderFor(near: unknown): Promise<WorkspaceFolder | undefined> {
    if (!(await this.server.connect())) return undefined;
    return folderFor(near instanceof Uri ? near : undefined);
  }
}
