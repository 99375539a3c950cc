import { setTimeout as sleep } from 'node:timers/promises';
import { languages, workspace, type Diagnostic, type Disposable, type Uri } from 'vscode';
import { builtInDiagnostics, builtInHasChecked } from './built-in';

/** Most diagnostics are matched within this time, which saves a request to the built-in server. */
const FIRST_WAIT_MS = 500;
/** The built-in support shows what its server has found after a pause of up to 800 ms. */
const GRACE_MS = 1500;

type Show = (uri: Uri, diagnostics: Diagnostic[]) => void;

/** What the server last sent for a document. */
interface Batch {
  uri: Uri;
  show: Show;
  sent: Diagnostic[];
  shown: Diagnostic[];
  /** The document has been edited since, so the server will send another. */
  isOutdated: boolean;
  /** Cancels the wait of the diagnostics that are still held back. */
  wait?: AbortController;
}

/**
 * Drops each compiler diagnostic that the built-in TypeScript support also shows. To avoid flicker, the others are held
 * back until both servers have checked the current text.
 */
export class RepeatFilter implements Disposable {
  private readonly batches = new Map<string, Batch>();
  private readonly subscriptions = [
    languages.onDidChangeDiagnostics(({ uris }) => uris.forEach((uri) => this.compareAgain(uri))),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      const batch = this.batches.get(document.uri.toString());
      if (!batch || contentChanges.length === 0) return;
      batch.isOutdated = true;
      batch.wait?.abort();
    }),
  ];

  constructor(private readonly serverHasChecked: (uri: Uri) => Promise<unknown>) {}

  handle(uri: Uri, sent: Diagnostic[], show: Show): void {
    const earlier = this.batches.get(uri.toString());
    earlier?.wait?.abort();
    const shown = showableNow(withoutRepeats(uri, sent), earlier?.shown ?? []);
    const batch = { uri, show, sent, shown, isOutdated: false };
    if (sent.length > 0) this.batches.set(uri.toString(), batch);
    else this.batches.delete(uri.toString());
    show(uri, shown);
    showRestLater(batch, this.serverHasChecked);
  }

  clear(): void {
    for (const { wait } of this.batches.values()) wait?.abort();
    this.batches.clear();
  }

  dispose(): void {
    this.clear();
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private compareAgain(uri: Uri): void {
    const batch = this.batches.get(uri.toString());
    // The ranges of an outdated batch refer to an earlier text.
    if (!batch || batch.isOutdated) return;
    const shown = withoutRepeats(uri, batch.shown);
    if (shown.length < batch.shown.length) batch.show(uri, (batch.shown = shown));
    showRestLater(batch, this.serverHasChecked);
  }
}

/** Also holds back a diagnostic whose built-in copy has just gone, because our server may be about to withdraw it too. */
function showRestLater(batch: Batch, serverHasChecked: (uri: Uri) => Promise<unknown>): void {
  const { uri, sent } = batch;
  batch.wait?.abort();
  if (withoutRepeats(uri, sent).length === batch.shown.length) return;
  const { signal } = (batch.wait = new AbortController());
  const reveal = async (): Promise<void> => {
    await sleep(FIRST_WAIT_MS, undefined, { signal });
    await builtInHasChecked(uri);
    await sleep(GRACE_MS, undefined, { signal });
    await serverHasChecked(uri);
    // The language client handles diagnostics one event-loop turn later than responses.
    await sleep(FIRST_WAIT_MS / 5, undefined, { signal });
    batch.show(uri, (batch.shown = withoutRepeats(uri, sent)));
  };
  // The wait was cancelled, or the server has stopped and its diagnostics are gone anyway.
  reveal().catch(() => undefined);
}

function withoutRepeats(uri: Uri, ours: Diagnostic[]): Diagnostic[] {
  const theirs = builtInDiagnostics(uri);
  return ours.filter(
    ({ code, range }) =>
      !theirs.some((other) => other.code === code && other.range.start.isEqual(range.start)),
  );
}

/** Findings are shown at once. So is a compiler diagnostic that was already shown, even if an edit has moved it. */
function showableNow(ours: Diagnostic[], earlier: Diagnostic[]): Diagnostic[] {
  const left = [...earlier];
  return ours.filter(({ code, message }) => {
    if (typeof code !== 'number') return true;
    const index = left.findIndex((other) => other.code === code && other.message === message);
    return index !== -1 && left.splice(index, 1).length > 0;
  });
}
