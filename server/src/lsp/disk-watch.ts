import path from 'node:path';
import type { FSWatcher } from 'chokidar';
import { DidChangeWatchedFilesNotification } from 'vscode-languageserver';
import { messageOf } from '../refusal';
import { watchRoot, type LiveWorkspace } from '../workspace';
import type { Session } from './session';

/** Helix accepts a watcher registration, but reports only the files that it writes itself. */
const DOES_NOT_WATCH = /^helix$/i;

/**
 * Asks the client to watch files, so that a verdict goes stale when another program changes its test. If the client
 * cannot, the server watches a root itself, but only once the root has results.
 */
export class DiskWatch {
  private readonly watchers = new Map<LiveWorkspace, FSWatcher>();
  private watchesItself = false;

  constructor(
    private readonly session: Session,
    private readonly onChange: (absolute: string) => void,
  ) {}

  async start(clientName = ''): Promise<void> {
    const { connection, capabilities } = this.session;
    const canRegister = capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration;
    this.watchesItself =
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
    if (!this.watchesItself) return;
    for (const workspace of this.session.roots.all) {
      if (this.watchers.has(workspace) || (await workspace.results.filesWithResults()).length === 0) continue;
      if (!this.watchers.has(workspace) && !workspace.closing.aborted) this.watch(workspace);
    }
  }

  private watch(workspace: LiveWorkspace): void {
    const watcher = watchRoot(workspace.types.root, (file) => this.onChange(path.join(workspace.root, file)));
    const close = (): void => void watcher.close();
    this.watchers.set(workspace, watcher);
    // Changes made while the watcher was starting produce no event.
    watcher.once('ready', () => workspace.results.noteChange());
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
