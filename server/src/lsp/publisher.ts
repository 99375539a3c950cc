import path from 'node:path';
import { Mutex } from 'async-mutex';
import { CodeLensRefreshRequest, type Diagnostic } from 'vscode-languageserver';
import { GapClosedNotification, GapsChangedNotification } from '../../../shared/messages';
import type { ChangeChecks } from './checks/change-checks';
import { pathOf, uriOf } from './protocol/convert';
import { gapDiagnostic, unownedDiagnostic } from './gaps/diagnostics';
import { logFailure } from './protocol/failures';
import { fitDiagnostic } from './protocol/capabilities';
import { isQueryFile, queryDiagnostics } from './query/queries';
import { openDocumentAt, textAt, type Session } from './session';
import type { TypeChecks } from './types/checks';

/** VS Code asks for lenses once refreshes have paused for 250 ms, so quicker ones would show nothing. */
const THROTTLE_MS = 400;
const CLOSED_GAP_THROTTLE_MS = 100;
/** VS Code drops a refresh if the editor loses the focus just then, as on a click on Stop. So the last is repeated. */
const REPEAT_MS = 2000;

/** Tells the client what has changed: it pushes diagnostics, and asks it to fetch lenses again. */
export class Publisher {
  /** By path. */
  private readonly published = new Map<string, { uri: string; content: string }>();
  private readonly changedPaths = new Set<string>();
  private allChanged = false;
  private lensesChanged = false;
  private isStopped = false;
  private lastFlush = -Infinity;
  private timer?: NodeJS.Timeout;
  private repeat?: NodeJS.Timeout;
  private readonly flushing = new Mutex();

  constructor(
    private readonly session: Session,
    private readonly typeChecks: TypeChecks,
    private readonly changeChecks: ChangeChecks,
  ) {}

  /** Clients fetch lenses after an edit by themselves. */
  noteText(absolute: string): void {
    this.changedPaths.add(absolute);
    this.schedule();
  }

  /** Without a path, for every file. */
  noteResults(absolute?: string): void {
    if (absolute === undefined) this.allChanged = true;
    else this.changedPaths.add(absolute);
    this.lensesChanged = true;
    this.schedule();
  }

  /** Publishes sooner than usual, because the user is waiting to see the gap close. */
  noteClosedGap(absolute: string): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.schedule(CLOSED_GAP_THROTTLE_MS);
    this.noteResults(absolute);
    if (this.session.settings.ownClient) void this.session.connection.sendNotification(GapClosedNotification);
  }

  /** Publishes at once, as the user has been waiting for the compiler. */
  async noteTypes(absolute: string): Promise<void> {
    await this.flushing.runExclusive(() => this.publish(absolute));
  }

  /** After a shutdown, looking at results would start the threads that have just been released. */
  stop(): void {
    this.isStopped = true;
    clearTimeout(this.repeat);
  }

  flush(): Promise<void> {
    if (this.isStopped) return Promise.resolve();
    clearTimeout(this.timer);
    this.timer = undefined;
    this.lastFlush = performance.now();
    this.refreshLenses();
    if (this.session.settings.ownClient)
      void this.session.connection.sendNotification(GapsChangedNotification);
    return this.flushing.runExclusive(async () => {
      for (const absolute of await this.takeChangedPaths()) await this.publish(absolute);
    });
  }

  private schedule(throttleMs = THROTTLE_MS): void {
    const wait = Math.max(0, this.lastFlush + throttleMs - performance.now());
    this.timer ??= setTimeout(() => void this.flush(), wait).unref();
  }

  private refreshLenses(): void {
    const { connection, capabilities } = this.session;
    if (this.lensesChanged && capabilities.workspace?.codeLens?.refreshSupport) {
      // A client that declines keeps its lenses until the next edit, which is all that can be done.
      const refresh = (): void =>
        void connection.sendRequest(CodeLensRefreshRequest.type).catch(() => undefined);
      refresh();
      clearTimeout(this.repeat);
      this.repeat = setTimeout(refresh, REPEAT_MS).unref();
    }
    this.lensesChanged = false;
  }

  private async takeChangedPaths(): Promise<Set<string>> {
    const paths = new Set(this.changedPaths);
    this.changedPaths.clear();
    if (!this.allChanged) return paths;
    this.allChanged = false;
    for (const absolute of this.published.keys()) paths.add(absolute);
    for (const workspace of this.session.roots.all) {
      for (const file of await workspace.results.filesWithResults())
        paths.add(path.join(workspace.root, file));
    }
    return paths;
  }

  private async publish(absolute: string): Promise<void> {
    if (this.isStopped) return;
    const document = openDocumentAt(this.session, absolute);
    const version = document?.version;
    const own = await (isQueryFile(absolute)
      ? queryDiagnostics(this.session, absolute)
      : this.gapsIn(absolute));
    const types = this.typeChecks.diagnosticsOf(absolute);
    // The file will be published again after that edit or the compiler's answer.
    if (document?.version !== version || !types) return;

    const diagnostics = [...own, ...types, ...this.changeChecks.diagnosticsOf(absolute)].map((one) =>
      fitDiagnostic(this.session.capabilities, one),
    );
    const previous = this.published.get(absolute);
    if (diagnostics.length === 0 && !previous) return;
    // After an edit the client may have moved or dropped what it had, so only a repeat for the same version is skipped.
    const state = {
      uri: document?.uri ?? previous?.uri ?? uriOf(absolute),
      content: JSON.stringify([version, diagnostics]),
    };
    // The file has been opened under another case of its name.
    if (previous && pathOf(previous.uri) !== pathOf(state.uri))
      void this.session.connection.sendDiagnostics({ uri: previous.uri, diagnostics: [] });
    else if (state.content === previous?.content) return;
    if (diagnostics.length > 0) this.published.set(absolute, state);
    else this.published.delete(absolute);
    await this.session.connection.sendDiagnostics({ uri: state.uri, version, diagnostics });
  }

  private async gapsIn(absolute: string): Promise<Diagnostic[]> {
    const { connection, roots, settings } = this.session;
    const located = await roots.showing(absolute);
    if (!settings.gaps.diagnostics || !located) return [];
    const { workspace, file } = located;
    const text = await textAt(this.session, absolute);
    return Promise.all([workspace.results.gapsIn(file, text), workspace.results.unownedIn(file, text)]).then(
      ([gaps, unowned]) => [...gaps.map(gapDiagnostic), ...unowned.map(unownedDiagnostic)],
      (error: unknown) => logFailure(connection, workspace.root, error).then(() => []),
    );
  }
}
