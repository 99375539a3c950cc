import { commands, languages, StatusBarAlignment, window, workspace, type ExtensionContext } from 'vscode';
import { ServerCommand } from '../../shared/protocol';
import { Command } from './commands';
import { CODE_DOCUMENTS } from './lsp/languages';

const MENU = [
  { label: '$(symbol-function) Find Gaps in Function', command: Command.findGapsInFunction },
  { label: '$(file-code) Find Gaps in File', command: Command.findGapsInFile },
  { label: '$(git-compare) Find Gaps in Changes', command: Command.findGapsInChanges },
  { label: '$(root-folder) Find Gaps in Workspace', command: Command.findGapsInWorkspace },
  { label: '$(list-tree) Show Gaps', command: Command.showGaps },
  { label: '$(preview) Show Gap Report', command: Command.showGapReport },
  { label: '$(checklist) Check Changes', command: Command.checkChanges },
  { label: '$(heart) Review Health', command: Command.reviewHealth },
  { label: '$(inbox) Pending Actions', command: Command.pendingActions },
  { label: '$(question) Ask', command: Command.ask },
  { label: '$(pulse) Doctor', command: Command.doctor },
  { label: '$(debug-restart) Restart', command: Command.restart },
  { label: '$(output) Show Output', command: Command.showOutput },
];

const LOOKS = {
  idle: { text: '$(beaker) Oracle', tooltip: 'TS Oracle commands', command: Command.showMenu },
  running: { text: '$(debug-stop) Stop Oracle', tooltip: 'Stop finding gaps', command: ServerCommand.stop },
  restricted: {
    text: '$(shield) Oracle is off',
    tooltip: "TS Oracle runs this project's compiler and tests, so it is off in Restricted Mode.",
    command: 'workbench.trust.manage',
  },
};

/** The main status bar item: a menu of the commands while a code file is active, and the Stop button during a run. */
export class StatusBar {
  private readonly item = window.createStatusBarItem('status', StatusBarAlignment.Left);
  private runs = 0;

  constructor(subscriptions: ExtensionContext['subscriptions']) {
    subscriptions.push(
      this.item,
      window.onDidChangeActiveTextEditor(() => this.render()),
      // A change of language closes and opens the document, in the same editor.
      workspace.onDidOpenTextDocument(() => this.render()),
      workspace.onDidGrantWorkspaceTrust(() => this.render()),
    );
    this.item.name = 'TS Oracle';
    this.render();
  }

  async whileRunning<Result>(run: () => Promise<Result>): Promise<Result> {
    this.countRuns(1);
    try {
      return await run();
    } finally {
      this.countRuns(-1);
    }
  }

  private countRuns(change: number): void {
    this.runs += change;
    void commands.executeCommand('setContext', 'tsOracle.running', this.runs > 0);
    this.render();
  }

  private render(): void {
    const document = window.activeTextEditor?.document;
    Object.assign(
      this.item,
      this.runs > 0 ? LOOKS.running : workspace.isTrusted ? LOOKS.idle : LOOKS.restricted,
    );
    if (this.runs > 0 || (document && languages.match(CODE_DOCUMENTS, document) > 0)) this.item.show();
    else this.item.hide();
  }
}

export async function showMenu(): Promise<void> {
  const choice = await window.showQuickPick(MENU, { title: 'TS Oracle' });
  if (choice) await commands.executeCommand(choice.command);
}
