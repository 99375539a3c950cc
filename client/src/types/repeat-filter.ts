import { setTimeout as sleep } from 'node:timers/promises';
import { languages, workspace, type Diagnostic, type Disposable, type Uri } from 'vscode';
import { builtInDiagnostics, builtInHasChecked } from './built-in';

/** Most are matched by now, which spares the built-in server a request. */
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
  /** The wait of those that are neither shown nor repeats. */
  wait?: AbortController;
}

/**
 * Drops each compiler diagnostic that the built-in support shows too. So that none appears only to vanish,
 * one that has no twin is held until both sides have had their say about the present text.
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
    const shown = alreadyOnShow(withoutRepeats(uri, sent), earlier?.shown ?? []);
    const batch = { uri, show, sent, shown, isOutdated: false };
    if (sent.length > 0) this.batches.set(uri.toString(), batch);
    else this.batches.delete(uri.toString());
    show(uri, shown);
    holdTheRest(batch, this.serverHasChecked);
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
    // The places of an outdated batch are those of another text.
    if (!batch || batch.isOutdated) return;
    const shown = withoutRepeats(uri, batch.shown);
    if (shown.length < batch.shown.length) batch.show(uri, (batch.shown = shown));
    holdTheRest(batch, this.serverHasChecked);
  }
}

/** Also one whose twin has gone: the server is about to withdraw it too, or else it is ours alone. */
function holdTheRest(batch: Batch, serverHasChecked: (uri: Uri) => Promise<unknown>): void {
  const { uri, sent } = batch;
  batch.wait?.abort();
  if (withoutRepeats(uri, sent).length === batch.shown.length) return;
  const { signal } = (batch.wait = new AbortController());
  const reveal = async (): Promise<void> => {
    await sleep(FIRST_WAIT_MS, undefined, { signal });
    await builtInHasChecked(uri);
    await sleep(GRACE_MS, undefined, { signal });
    await serverHasChecked(uri);
    // The client takes in diagnostics a turn later than answers.
    await sleep(FIRST_WAIT_MS / 5, undefined, { signal });
    batch.show(uri, (batch.shown = withoutRepeats(uri, sent)));
  };
  // It was called off, or the server has stopped and its diagnostics go with it.
  reveal().catch(() => undefined);
}

function withoutRepeats(uri: Uri, ours: Diagnostic[]): Diagnostic[] {
  const theirs = builtInDiagnostics(uri);
  return ours.filter(
    ({ code, range }) =>
      !theirs.some((other) => other.code === code && other.range.start.isEqual(range.start)),
  );
}

/** Findings need no wait, and a compiler diagnostic that was on show stays, wherever an edit has moved it. */
function alreadyOnShow(ours: Diagnostic[], earlier: Diagnostic[]): Diagnostic[] {
  const left = [...earlier];
  return ours.filter(({ code, message }) => {
    if (typeof code !== 'number') return true;
    const index = left.findIndex((other) => other.code === code && other.message === message);
    return index !== -1 && left.splice(index, 1).length > 0;
  });
}
