import { setTimeout as sleep } from 'node:timers/promises';
import { languages, workspace, type Diagnostic, type Disposable, type Uri } from 'vscode';
import { builtInDiagnostics, builtInHasChecked } from './built-in';

/** The built-in support shows what its server has found after a pause of up to 800 ms. */
const GRACE_MS = 1500;

type Show = (uri: Uri, diagnostics: Diagnostic[]) => void;

interface Batch {
  uri: Uri;
  show: Show;
  shown: Diagnostic[];
  /** Compiler diagnostics that the built-in support may yet show. */
  held: Diagnostic[];
}

/**
 * Drops each compiler diagnostic that the built-in support shows too. So that none appears only to vanish,
 * a new one is held until that support has had its say, and one that was dropped never comes back.
 */
export class RepeatFilter implements Disposable {
  private readonly batches = new Map<string, Batch>();
  private readonly subscriptions = [
    languages.onDidChangeDiagnostics(({ uris }) => uris.forEach((uri) => this.dropRepeats(uri))),
    // The server will send those of the new text.
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      const batch = this.batches.get(document.uri.toString());
      if (batch && contentChanges.length > 0) batch.held = [];
    }),
  ];

  handle(uri: Uri, diagnostics: Diagnostic[], show: Show): void {
    const theirs = builtInDiagnostics(uri);
    const earlier = this.batches.get(uri.toString())?.shown ?? [];
    const own = diagnostics.filter((diagnostic) => !repeats(diagnostic, theirs));
    // One that was on show before this edit stays, wherever it has moved.
    const isNew = ({ code, message }: Diagnostic): boolean =>
      typeof code === 'number' && !earlier.some((other) => other.code === code && other.message === message);
    const batch = { uri, show, shown: own.filter((one) => !isNew(one)), held: own.filter(isNew) };
    if (own.length > 0) this.batches.set(uri.toString(), batch);
    else this.batches.delete(uri.toString());
    show(uri, batch.shown);
    if (batch.held.length > 0) void this.revealLater(batch);
  }

  clear(): void {
    this.batches.clear();
  }

  dispose(): void {
    this.clear();
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private async revealLater(batch: Batch): Promise<void> {
    const isWanted = (): boolean => this.batches.get(batch.uri.toString()) === batch && batch.held.length > 0;
    // Most are matched by now, which spares the built-in server a request.
    await sleep(GRACE_MS / 3);
    if (isWanted()) await builtInHasChecked(batch.uri);
    if (isWanted()) await sleep(GRACE_MS);
    if (!isWanted()) return;
    batch.shown = [...batch.shown, ...batch.held];
    batch.held = [];
    batch.show(batch.uri, batch.shown);
  }

  private dropRepeats(uri: Uri): void {
    const batch = this.batches.get(uri.toString());
    if (!batch) return;
    const theirs = builtInDiagnostics(uri);
    const shown = batch.shown.filter((diagnostic) => !repeats(diagnostic, theirs));
    batch.held = batch.held.filter((diagnostic) => !repeats(diagnostic, theirs));
    if (shown.length === batch.shown.length) return;
    batch.shown = shown;
    batch.show(uri, shown);
  }
}

function repeats({ code, range }: Diagnostic, theirs: Diagnostic[]): boolean {
  return theirs.some((other) => other.code === code && other.range.start.isEqual(range.start));
}
