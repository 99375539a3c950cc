import { join } from 'node:path';
import type { CancellationToken, Diagnostic } from 'vscode-languageserver';
import type { CheckOutcome } from '../../../../shared/protocol';
import { blocks, headlineOf, isCheckedFile, type CheckResult } from '../../checks';
import { isCodeFile } from '../../files';
import { getOrAdd } from '../../get-or-add';
import { Refusal } from '../../refusal';
import { recordSuccess } from '../../storage';
import type { LiveWorkspace } from '../../workspace';
import { abortWhenCancelled } from '../protocol/convert';
import { logFailure, showAnswer, showFailure } from '../protocol/failures';
import { openDocumentAt, type Session } from '../session';
import { findingDiagnostic, notCheckedDiagnostic } from '../types/diagnostics';

const SETTLED_MS = 1000;
const SAVED_MS = 200;

/**
 * The findings of Check Changes, and of files in other languages as they are on disk. Files with findings are checked
 * again after each change, until they have none.
 */
export class ChangeChecks {
  /** For each workspace, by root-relative path. */
  private readonly shown = new Map<LiveWorkspace, Map<string, Diagnostic[]>>();
  /** The files that have been saved since they were last checked, or that are on screen for the first time. */
  private readonly pending = new Map<LiveWorkspace, Set<string>>();
  /** The paths that have been on screen. */
  private readonly seen = new Set<string | undefined>();
  private readonly asked = new Set<AbortController>();
  private refreshing?: AbortController;
  private changes = 0;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly session: Session,
    private readonly publish: (path: string) => Promise<void>,
  ) {}

  async checkChanges([uri]: unknown[], token: CancellationToken): Promise<CheckOutcome> {
    const { connection, roots } = this.session;
    let workspace: LiveWorkspace | undefined;
    const controller = new AbortController();
    abortWhenCancelled(controller, token);
    this.asked.add(controller);
    this.refreshing?.abort();
    try {
      workspace = roots.named(uri);
      const { result, note } = await this.check(workspace, undefined, controller.signal);
      await recordSuccess(workspace.root, 'check');
      const summary = headlineOf(result) + note;
      showAnswer(this.session, summary);
      return { status: result.status, findings: result.findings.filter(blocks).length, summary };
    } catch (error) {
      return controller.signal.aborted
        ? { status: 'stopped' }
        : await showFailure(connection, workspace?.root, error, 'check');
    } finally {
      this.asked.delete(controller);
    }
  }

  /** Empty for an open document, whose findings come from `TypeChecks` and follow its unsaved text. */
  diagnosticsOf(path: string): Diagnostic[] {
    const { roots, settings } = this.session;
    if (settings.types.findings && isCodeFile(path) && openDocumentAt(this.session, path)) return [];
    return (
      roots
        .holding(path)
        .map(({ workspace, file }) => this.shown.get(workspace)?.get(file))
        .find(Boolean) ?? []
    );
  }

  /** A text, a file or `HEAD` has changed. */
  noteChange(): void {
    this.changes++;
    this.refreshSoon();
  }

  /** A file has changed on disk. */
  noteDisk(workspace: LiveWorkspace, file: string): void {
    if (this.isCheckedOnSave(file)) getOrAdd(this.pending, workspace, () => new Set()).add(file);
    this.noteChange();
  }

  /** A file is on screen. It may have been saved before the server started. */
  noteVisible(path: string | undefined): void {
    if (this.seen.has(path)) return;
    this.seen.add(path);
    for (const { workspace, file } of this.session.roots.holding(path))
      if (this.isCheckedOnSave(file)) this.noteDisk(workspace, file);
  }

  stop(): void {
    for (const controller of [...this.asked, this.refreshing]) controller?.abort();
    clearTimeout(this.timer);
  }

  /** JavaScript and TypeScript are checked as they are typed. */
  private isCheckedOnSave(file: string): boolean {
    return this.session.settings.types.findings && isCheckedFile(file) && !isCodeFile(file);
  }

  /** The refresh waits until any check that the user asked for has ended. */
  private refreshSoon(): void {
    this.refreshing?.abort();
    clearTimeout(this.timer);
    if (this.shown.size + this.pending.size > 0)
      this.timer = setTimeout(
        () => void (this.asked.size > 0 ? this.refreshSoon() : this.refresh()),
        this.pending.size > 0 ? SAVED_MS : SETTLED_MS,
      ).unref();
  }

  private async refresh(): Promise<void> {
    const { signal } = (this.refreshing = new AbortController());
    for (const workspace of new Set([...this.shown.keys(), ...this.pending.keys()])) {
      const files = new Set([
        ...(this.shown.get(workspace)?.keys() ?? []),
        ...(this.pending.get(workspace) ?? []),
      ]);
      try {
        if (this.session.roots.all.includes(workspace)) await this.check(workspace, [...files], signal);
        else await this.show(workspace, new Map());
      } catch (error) {
        if (signal.aborted) return;
        // Outside git, a save has nothing to be compared with.
        if (!(error instanceof Refusal && error.kind === 'no-git'))
          await logFailure(this.session.connection, workspace.root, error);
        await this.show(workspace, new Map());
      }
      if (!signal.aborted) this.pending.delete(workspace);
    }
  }

  /** For a check that the user asked for, shows the findings that need no compiler first, because the compiler is slow. */
  private async check(
    workspace: LiveWorkspace,
    paths: string[] | undefined,
    signal: AbortSignal,
  ): Promise<{ result: CheckResult; note: string }> {
    const run = async (types: boolean, native = false): Promise<CheckResult> => {
      const [view, changes] = [{ kind: 'worktree', unsaved: workspace.types.unsaved } as const, this.changes];
      const result = await workspace.checks.run({
        view,
        paths,
        pathsMayBeGone: true,
        createsNoStateFolder: paths !== undefined,
        types,
        native,
        signal,
      });
      await this.show(workspace, diagnosticsByFile(workspace.root, result));
      if (this.changes !== changes) this.refreshSoon();
      return result;
    };
    const withTypes = this.session.settings.types.findings;
    const { native } = this.session.settings.checks;
    const quick = paths && (withTypes || native) ? undefined : await run(false);
    if (quick && !withTypes && !native) return { result: quick, note: '' };
    try {
      return { result: await run(withTypes, native), note: '' };
    } catch (error) {
      if (!(error instanceof Refusal) || error.kind !== 'typescript-unresolvable') throw error;
      return {
        result: (native ? undefined : quick) ?? (await run(false, native)),
        note: ` Types were not checked. ${error.message}`,
      };
    }
  }

  private async show(workspace: LiveWorkspace, files: Map<string, Diagnostic[]>): Promise<void> {
    const earlier = this.shown.get(workspace)?.keys() ?? [];
    if (files.size > 0) this.shown.set(workspace, files);
    else this.shown.delete(workspace);
    for (const file of new Set([...earlier, ...files.keys()])) await this.publish(join(workspace.root, file));
  }
}

function diagnosticsByFile(root: string, { findings, coverage }: CheckResult): Map<string, Diagnostic[]> {
  const byFile = new Map<string, Diagnostic[]>();
  const add = (file: string, one: Diagnostic): unknown =>
    byFile.get(file)?.push(one) ?? byFile.set(file, [one]);
  for (const finding of findings) add(finding.path, findingDiagnostic(root, finding));
  for (const { path, reason, required } of coverage.gaps)
    if (required) add(path, notCheckedDiagnostic(reason));
  return byFile;
}
