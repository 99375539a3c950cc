import { EventEmitter, once } from 'node:events';
import type { CodeAction, CodeActionParams, Diagnostic } from 'vscode-languageserver';
import { CompilerStatusNotification } from '../../../../shared/messages';
import type { CompilerStatus } from '../../../../shared/protocol';
import { isCodeFile } from '../../files';
import { checkDocument, NOT_CHECKED, type DocumentCheck } from '../checks/check-document';
import { toLspRange, touches } from '../protocol/convert';
import { logFailure } from '../protocol/failures';
import { openDocumentAt, type Session } from '../session';
import { quickFix } from './diagnostics';

/** A pause in typing, after which the edited document is checked. */
const TYPING_MS = 150;
/** A longer pause, after which the other open documents are checked: any of them may depend on the change. */
const SETTLED_MS = 600;

interface Checked extends DocumentCheck {
  isStale: boolean;
}

/** Keeps the compiler's diagnostics and the findings of the open documents up to date, one document at a time. */
export class TypeChecks {
  /** The keys of these three collections are absolute paths. */
  private readonly results = new Map<string, Checked>();
  private readonly edited = new Set<string>();
  private readonly outdated = new Set<string>();
  /** Emits the path of each document whose check has ended. */
  private readonly checked = new EventEmitter().setMaxListeners(0);
  private timer?: NodeJS.Timeout;
  private current?: { path: string; controller: AbortController };

  constructor(
    private readonly session: Session,
    private readonly publish: (path: string) => Promise<void>,
  ) {}

  /** A document was opened, edited or closed. */
  noteText(path: string): void {
    this.setOverlay(path);
    const result = this.results.get(path);
    if (result) result.isStale = true;
    this.edited.add(path);
    this.current?.controller.abort();
    this.outdateAll();
    this.schedule(TYPING_MS);
  }

  /** Neither cancels the current check nor restarts the timer: otherwise a busy build would delay every answer. */
  noteDisk(): void {
    this.outdateAll();
    if (!this.timer && !this.current) this.schedule(SETTLED_MS);
  }

  /** The folders or the settings have changed. */
  noteSetUp(): void {
    for (const path of this.openPaths()) this.noteText(path);
  }

  stop(): void {
    this.edited.clear();
    this.outdated.clear();
    this.current?.controller.abort();
  }

  /** Undefined means to keep the diagnostics of the earlier text: clearing them until the next check would flicker. */
  diagnosticsOf(path: string): Diagnostic[] | undefined {
    const result = this.results.get(path);
    if (result) return result.isStale && result.diagnostics.length > 0 ? undefined : result.diagnostics;
    return (
      [...this.results.values()].map(({ configDiagnostics }) => configDiagnostics.get(path)).find(Boolean) ??
      []
    );
  }

  /** Resolves once the published diagnostics of a path reflect every change so far. */
  async whenChecked(path: string): Promise<void> {
    if (!this.edited.has(path) && !this.outdated.has(path) && this.current?.path !== path) return;
    await once(this.checked, path);
  }

  quickFixes({ textDocument: { uri }, range }: CodeActionParams): CodeAction[] {
    const result = this.results.get(this.session.roots.pathOf(uri) ?? '');
    if (!result || result.isStale) return [];
    return result.findings
      .filter((finding) => touches(toLspRange(finding.range), range))
      .flatMap((finding) => quickFix(uri, finding) ?? []);
  }

  /** Every root gets the unsaved text, because one root may import from another. */
  private setOverlay(path: string): void {
    const text = openDocumentAt(this.session, path)?.getText();
    for (const { types } of this.session.roots.all) types.setOverlay(path, text);
  }

  private openPaths(): string[] {
    return this.session.documents.all().flatMap(({ uri }) => this.session.roots.pathOf(uri) ?? []);
  }

  private outdateAll(): void {
    for (const path of this.openPaths()) this.outdated.add(path);
  }

  private schedule(delayMs: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.checkNext(), delayMs).unref();
  }

  private async checkNext(): Promise<void> {
    this.timer = undefined;
    const path = [...this.edited].at(-1) ?? [...this.outdated].at(0);
    if (path === undefined) return;
    const wasEdited = this.edited.delete(path);
    this.outdated.delete(path);
    const controller = new AbortController();
    this.current = { path, controller };
    await this.check(path, controller.signal).catch((error: unknown) =>
      controller.signal.aborted ? undefined : logFailure(this.session.connection, undefined, error),
    );
    if (this.current?.controller === controller) this.current = undefined;
    // The edit that cancelled it has scheduled the next round.
    if (controller.signal.aborted) return;
    this.checked.emit(path);
    this.schedule(wasEdited && this.edited.size === 0 ? SETTLED_MS : 0);
  }

  private async check(path: string, signal: AbortSignal): Promise<void> {
    const { connection, roots } = this.session;
    const before = this.results.get(path);
    const document = openDocumentAt(this.session, path);
    let after: Checked | undefined;
    if (document) {
      const [located] = isCodeFile(path) ? roots.holding(path) : [];
      const tell = (compiler: CompilerStatus): Promise<void> =>
        connection.sendNotification(CompilerStatusNotification, { uri: document.uri, compiler });
      if (located && !before) await tell({ status: 'loading' });
      const check = located
        ? await checkDocument(this.session, located.workspace.types, { file: located.file, signal })
        : NOT_CHECKED;
      signal.throwIfAborted();
      after = { ...check, isStale: false };
      this.results.set(path, after);
      await tell(after.compiler);
    } else {
      this.results.delete(path);
    }
    const configs = [before, after].flatMap((result) => [...(result?.configDiagnostics.keys() ?? [])]);
    for (const changed of new Set([path, ...configs])) await this.publish(changed);
  }
}
