import { randomUUID } from 'node:crypto';
import {
  Uri,
  ViewColumn,
  window,
  workspace,
  type ExtensionContext,
  type WebviewPanel,
  type WorkspaceFolder,
} from 'vscode';
import { html } from './html';
import { pageBody } from './page-html';
import { openPlace, type Reviews } from './reviews';
import type { FolderHealth } from './state';

/** The `data-` attributes of the control that was used. */
type PageMessage = Partial<Record<'command' | 'id' | 'path' | 'line' | 'column', string>>;

/** One webview for each workspace folder. */
export class HealthPages {
  private readonly panels = new Map<string, WebviewPanel>();

  /** `assets` is the folder of the page's script and style sheet. */
  constructor(
    private readonly reviews: Reviews,
    private readonly assets: Uri,
    subscriptions: ExtensionContext['subscriptions'],
  ) {
    subscriptions.push(
      reviews.onChanged((health) => this.update(health)),
      workspace.onDidChangeWorkspaceFolders(({ removed }) => {
        for (const { uri } of removed) this.panels.get(uri.toString())?.dispose();
      }),
      { dispose: () => this.panels.forEach((panel) => panel.dispose()) },
    );
  }

  show(folder: WorkspaceFolder): void {
    const key = folder.uri.toString();
    const open = this.panels.get(key);
    open?.reveal();
    if (open) return;
    const panel = window.createWebviewPanel('ts-oracle.health', `Health: ${folder.name}`, ViewColumn.Active, {
      enableScripts: true,
      enableForms: false,
      enableFindWidget: true,
      localResourceRoots: [this.assets],
    });
    this.panels.set(key, panel);
    panel.onDidDispose(() => this.panels.delete(key));
    panel.webview.onDidReceiveMessage((message: PageMessage) => this.onMessage(folder, message));
    panel.webview.html = this.shell(panel);
  }

  private update(health: FolderHealth): void {
    void this.panels.get(health.folder.uri.toString())?.webview.postMessage(pageBody(health).source);
  }

  private async onMessage(
    folder: WorkspaceFolder,
    { command, id = '', ...place }: PageMessage,
  ): Promise<void> {
    // VS Code reloads a hidden page when it is shown again.
    if (command === 'ready') this.update(this.reviews.of(folder));
    else if (command === 'review') await this.reviews.review(folder);
    else if (command === 'approve' || command === 'reject') await this.reviews.decide(folder, id, command);
    else if (command === 'open') await openPlace(folder, place);
  }

  private shell({ webview }: WebviewPanel): string {
    const asset = (name: string): string => webview.asWebviewUri(Uri.joinPath(this.assets, name)).toString();
    const nonce = randomUUID();
    const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'; base-uri 'none'; form-action 'none'`;
    return html`<!doctype html>
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta http-equiv="Content-Security-Policy" content="${policy}" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <link rel="stylesheet" href="${asset('health-page.css')}" />
          <title>Health</title>
        </head>
        <body>
          <main></main>
          <p id="news" class="unseen" role="status"></p>
          <script nonce="${nonce}" src="${asset('health-page.js')}"></script>
        </body>
      </html>`.source;
  }
}
