import { ConfigurationTarget, Disposable, StatusBarAlignment, Uri, window, workspace } from 'vscode';
import { SETTINGS_SECTION, type LiveState } from '../../../shared/protocol';
import { Command } from '../commands';
import type { Server } from '../lsp/server';

const SETTING = 'gaps.live';
const TURN_OFF = 'Click to turn live runs off.';

/** With several folders, the status bar shows the first of these states that any folder is in. */
const LOOKS: Record<LiveState, { text: string; tooltip: string }> = {
  failing: { text: '$(warning) Live', tooltip: `The next save tries again. ${TURN_OFF}` },
  judging: { text: '$(sync~spin) Live', tooltip: `Judging again what the last save affects. ${TURN_OFF}` },
  watching: { text: '$(eye) Live', tooltip: `Each save judges again what it affects. ${TURN_OFF}` },
  off: { text: '$(eye-closed) Live off', tooltip: 'Click to have each save judge again what it affects.' },
};

/** Appears with the first run. */
export class LiveSwitch implements Disposable {
  private readonly item = window.createStatusBarItem('live', StatusBarAlignment.Left, -1);
  private readonly folders = new Map<string, { state: LiveState; detail?: string }>();
  private readonly subscriptions: Disposable;

  constructor(server: Server) {
    Object.assign(this.item, { name: 'TS Oracle: Live Runs', command: Command.toggleLive });
    this.subscriptions = Disposable.from(
      this.item,
      server.onLiveStatus((status) => {
        if (!status) this.folders.clear();
        // A run still sends its status after its folder was removed.
        else if (workspace.getWorkspaceFolder(Uri.parse(status.uri)))
          this.folders.set(Uri.parse(status.uri).toString(), status);
        this.render();
      }),
      workspace.onDidChangeWorkspaceFolders(({ removed }) => {
        for (const { uri } of removed) this.folders.delete(uri.toString());
        this.render();
      }),
    );
  }

  get text(): string | undefined {
    return this.folders.size > 0 ? this.item.text : undefined;
  }

  async toggle(): Promise<void> {
    const settings = workspace.getConfiguration(SETTINGS_SECTION);
    const isOfWorkspace = settings.inspect(SETTING)?.workspaceValue !== undefined;
    const target = isOfWorkspace ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
    await settings.update(SETTING, !settings.get<boolean>(SETTING), target);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private render(): void {
    const all = [...this.folders.values()];
    const [shown] = Object.keys(LOOKS).flatMap((state) => all.filter((folder) => folder.state === state));
    if (!shown) {
      this.item.hide();
      return;
    }
    const { text, tooltip } = LOOKS[shown.state];
    Object.assign(this.item, { text, tooltip: [shown.detail, tooltip].filter(Boolean).join('\n\n') });
    this.item.show();
  }
}
