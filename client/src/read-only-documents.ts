import { EventEmitter, Uri, workspace, type ExtensionContext } from 'vscode';

const SCHEME = 'ts-oracle';

/** Text that is shown in an editor without being a file: a side of a diff, the doctor's report. */
export class ReadOnlyDocuments {
  private readonly texts = new Map<string, string>();
  private readonly changes = new EventEmitter<Uri>();

  constructor(subscriptions: ExtensionContext['subscriptions']) {
    subscriptions.push(
      this.changes,
      workspace.registerTextDocumentContentProvider(SCHEME, {
        onDidChange: this.changes.event,
        provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
      }),
    );
  }

  /** The path names the tab and sets the language. The query tells documents of one path apart. */
  put(place: { path: string; query?: string }, text: string): Uri {
    const uri = Uri.from({ scheme: SCHEME, ...place });
    this.texts.set(uri.toString(), text);
    this.changes.fire(uri);
    return uri;
  }
}
