import { Range, Uri, window, workspace } from 'vscode';
import { ServerCommand, type RunOutcome } from '../../../shared/protocol';
import { Command } from '../commands';
import { setContext } from '../context';
import { allFolders } from '../folders';
import { notify } from '../notify';
import { asPlainText } from '../plain-text';
import type { Server } from '../lsp/server';
import type { StatusBar } from '../status-bar';

const SUMMARY_SHOWN_MS = 8000;

/** Starts runs. Each method resolves when its run has ended, or with undefined if none began. */
export class GapFinder {
  constructor(
    private readonly server: Server,
    private readonly statusBar: StatusBar,
  ) {}

  async inFunction(): Promise<RunOutcome | undefined> {
    const editor = window.activeTextEditor;
    if (!editor) return askForFile();
    // The cursor is read after the save, which may format the file.
    const outcome = await this.run(() => {
      const { line, character } = editor.selection.active;
      return [editor.document.uri.toString(), { start: { line, character }, end: { line, character } }];
    });
    return showBriefly(outcome);
  }

  async inFile(uri = window.activeTextEditor?.document.uri): Promise<RunOutcome | undefined> {
    return uri ? showBriefly(await this.run(() => [uri.toString()])) : askForFile();
  }

  async inFolder(uri: Uri, command?: string): Promise<RunOutcome | undefined> {
    const outcome = await this.run(() => [uri.toString()], command);
    if (outcome?.status !== 'done') return showBriefly(outcome);
    // Most of these gaps are in files that are not open.
    const report = { title: 'Show Gap Report', command: Command.showGapReport, arguments: [uri] };
    notify('info', outcome.summary, { title: 'Show Gaps', command: Command.showGaps }, report);
    return outcome;
  }

  async inWorkspace(command?: string): Promise<RunOutcome[]> {
    const outcomes: RunOutcome[] = [];
    // In turn, as each run takes every core.
    for (const { uri } of allFolders()) {
      const outcome = await this.inFolder(uri, command);
      if (outcome) outcomes.push(outcome);
      if (!outcome || outcome.status === 'stopped') break;
    }
    return outcomes;
  }

  /** Runs a server command with the arguments of a lens, a button or a script. */
  async at(command: string, [target, range, ...rest]: unknown[]): Promise<RunOutcome | undefined> {
    const uri = target instanceof Uri ? target.toString() : target;
    const lspRange = range instanceof Range ? { start: range.start, end: range.end } : range;
    return showBriefly(await this.run(() => [uri, lspRange, ...rest], command));
  }

  private async run(
    commandArguments: () => unknown[],
    command: string = ServerCommand.findGaps,
  ): Promise<RunOutcome | undefined> {
    if (!(await this.server.connect())) return undefined;
    // The tests run on what is on disk, and any file may be one that they load.
    await workspace.saveAll(false);
    const outcome = await this.statusBar.whileRunning(() =>
      this.server.execute<RunOutcome>(command, commandArguments()),
    );
    if (outcome?.status === 'done') setContext('judged');
    return outcome;
  }
}

function askForFile(): undefined {
  notify('info', 'No file is open. Open the source file to find gaps in.');
  return undefined;
}

function showBriefly(outcome: RunOutcome | undefined): RunOutcome | undefined {
  if (outcome && 'summary' in outcome)
    window.setStatusBarMessage(asPlainText(outcome.summary), SUMMARY_SHOWN_MS);
  return outcome;
}
