import {
  commands,
  EventEmitter,
  Range,
  Uri,
  ViewColumn,
  workspace,
  type ExtensionContext,
  type WorkspaceFolder,
} from 'vscode';
import type { QueueEntry, Review } from '../../../shared/health';
import { ServerCommand, type Failure, type HealthUpdate } from '../../../shared/protocol';
import type { Server } from '../lsp/server';
import { notify } from '../notify';
import type { StatusBar } from '../status-bar';
import { runsTests, type FolderHealth } from './state';

/** The latest health review of each workspace folder. */
export class Reviews {
  private readonly changed = new EventEmitter<FolderHealth>();
  readonly onChanged = this.changed.event;
  private readonly folders = new Map<string, FolderHealth>();

  constructor(
    private readonly server: Server,
    private readonly statusBar: StatusBar,
    subscriptions: ExtensionContext['subscriptions'],
  ) {
    subscriptions.push(
      this.changed,
      server.onHealth((update) => this.onUpdate(update)),
    );
  }

  of(folder: WorkspaceFolder): FolderHealth {
    const health = this.folders.get(folder.uri.toString()) ?? {
      folder,
      isReviewing: false,
      deciding: new Set(),
    };
    this.folders.set(folder.uri.toString(), health);
    return health;
  }

  async review(folder: WorkspaceFolder): Promise<Review | undefined> {
    const health = this.of(folder);
    this.changed.fire(Object.assign(health, { isReviewing: true }));
    try {
      const answer = await this.server.execute<Review | Failure>(ServerCommand.review, [
        folder.uri.toString(),
      ]);
      if (answer && 'verdict' in answer) return answer;
      health.failure = answer;
      return undefined;
    } finally {
      this.changed.fire(Object.assign(health, { isReviewing: false }));
    }
  }

  /** Approves or rejects an action, then reports a failure or opens the file that the action wrote. */
  async decide(
    folder: WorkspaceFolder,
    id: string,
    decision: 'approve' | 'reject',
  ): Promise<QueueEntry | undefined> {
    const health = this.of(folder);
    if (health.deciding.has(id) || health.review?.decided.some((entry) => entry.id === id)) return undefined;
    health.deciding.add(id);
    this.changed.fire(health);
    try {
      const ask = (): Promise<QueueEntry | Failure | undefined> =>
        this.server.execute(ServerCommand[decision], [folder.uri.toString(), id]);
      const kind = health.review?.pending.find((entry) => entry.id === id)?.kind;
      const isRun = decision === 'approve' && runsTests(kind);
      // The tests run on what is on disk.
      if (isRun) await workspace.saveAll(false);
      const answer = await (isRun ? this.statusBar.whileRunning(ask) : ask());
      if (!answer || !('id' in answer)) return undefined;
      // The review that follows a decision may be late, or fail.
      if (health.review && answer.endedAt)
        health.review = {
          ...health.review,
          pending: health.review.pending.filter((entry) => entry.id !== id),
        };
      if (answer.status === 'failed') notify('error', answer.outcome ?? 'The action failed.');
      if (answer.file) await openPlace(folder, { path: answer.file });
      return answer;
    } finally {
      health.deciding.delete(id);
      this.changed.fire(health);
    }
  }

  private onUpdate({ uri, review, failure }: HealthUpdate): void {
    const folder = workspace.getWorkspaceFolder(Uri.parse(uri));
    if (!folder) return;
    const health = this.of(folder);
    this.changed.fire(Object.assign(health, { review: review ?? health.review, failure }));
  }
}

export async function openPlace(
  folder: WorkspaceFolder,
  { path = '', line = '1', column = '1' }: Partial<Record<'path' | 'line' | 'column', string>>,
): Promise<void> {
  const uri = Uri.joinPath(folder.uri, path);
  if (!workspace.getWorkspaceFolder(uri)) return;
  const [row, character] = [Math.max(Number(line) - 1, 0), Math.max(Number(column) - 1, 0)];
  await commands.executeCommand('vscode.open', uri, {
    selection: new Range(row, character, row, character),
    viewColumn: ViewColumn.Beside,
  });
}
