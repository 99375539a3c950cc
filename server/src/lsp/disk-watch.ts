import path from 'node:path';
import type { FSWatcher } from 'chokidar';
import { DidChangeWatchedFilesNotification } from 'vscode-languageserver';
import { messageOf } from '../refusal';
import { watchRoot, type LiveWorkspace } from '../workspace';
import type { Session } from './session';

/** Helix accepts watchers, and then tells only of the files that it writes itself. */
const DOES_NOT_WATCH = /^helix$/i;

/**
 * Has the client watch the files, or else watches them itself: a verdict must not look fresh after another program
 * has changed its test. Watching is not free, so it then begins with a root's first results.
 */
export class DiskWatch {
  private readonly watchers = new Map<LiveWorkspace, FSWatcher>();
  private isOurs = false;

  constructor(
    private readonly session: Session,
    private readonly onChange: (absolute: string) => void,
  ) {}

  async start(clientName = ''): Promise<void> {
    const { connection, capabilities } = this.session;
    const canRegister = capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration;
    this.isOurs =
      !canRegister ||
      DOES_NOT_WATCH.test(clientName) ||
      (await connection.client
        .register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] })
        .then(
          () => false,
          () => true,
        ));
    await this.noteResults();
  }

  async noteResults(): Promise<void> {
    if (!this.isOurs) return;
    for (const workspace of this.session.roots.all) {
      if (this.watchers.has(workspace) || (await workspace.results.filesWithResults()).length === 0) continue;
      if (!this.watchers.has(workspace) && !workspace.closing.aborted) this.watch(workspace);
    }
  }

  private watch(workspace: LiveWorkspace): void {
    const watcher = watchRoot(workspace.types.root, (file) => this.onChange(path.join(workspace.root, file)));
    const close = (): void => void watcher.close();
    this.watchers.set(workspace, watcher);
    // What changed while it was starting has no event.
    watcher.once('ready', () => workspace.results.noteDiskChange());
    watcher.once('error', (error) => {
      this.session.connection.console.warn(
        `${workspace.root} cannot be watched (${messageOf(error)}). Only saves are noticed.`,
      );
      close();
      // Closing has removed the listeners, and an error that has none would end the process.
      watcher.on('error', () => undefined);
    });
    workspace.closing.addEventListener('abort', () => {
      this.watchers.delete(workspace);
      close();
    });
  }
}
