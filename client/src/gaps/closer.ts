// Close Gap: shows the proposed tests as a diff, and adds them when the user agrees.
import { commands, Position, Range, TabInputTextDiff, Uri, window, workspace, WorkspaceEdit } from 'vscode';
import {
  ServerCommand,
  SETTINGS_SECTION,
  type CloseOutcome,
  type ProposedFile,
} from '../../../shared/protocol';
import { Command } from '../commands';
import type { Server } from '../lsp/server';
import { notify } from '../notify';
import type { ReadOnlyDocuments } from '../read-only-documents';
import type { StatusBar } from '../status-bar';
import { chooseGap } from './choose-gap';

const PROPOSED = 'proposed';
const TITLE = 'New tests';

/** Without ids, all gaps of the file. */
type Target = [uri: unknown, ids?: unknown];

export class GapCloser {
  private proposal?: ProposedFile[];
  /** What the proposal is for. */
  private target: Target = [undefined];

  constructor(
    private readonly server: Server,
    private readonly documents: ReadOnlyDocuments,
    private readonly statusBar: StatusBar,
  ) {}

  /** Without a URI, it takes the gap at the cursor. */
  async closeGap(uri: unknown, ids: unknown): Promise<CloseOutcome | undefined> {
    const gap: Target | undefined = uri === undefined ? await chooseGap(this.server, 'Close') : [uri, ids];
    return gap && this.propose(gap);
  }

  async closeGapsInFile(uri = window.activeTextEditor?.document.uri): Promise<CloseOutcome | undefined> {
    if (uri) return this.propose([uri.toString()]);
    notify('info', 'No file is open. Open the source file to close gaps in.');
    return undefined;
  }

  /** As one edit, so that one undo takes it back. Returns whether the tests were added. */
  async add(proposal = this.proposal): Promise<boolean> {
    // A notification outlives its proposal.
    if (!proposal || proposal !== this.proposal) return false;
    const edit = new WorkspaceEdit();
    for (const file of proposal) {
      if (await addTo(edit, file)) continue;
      notify('error', `${file.name} has changed since its tests were proven. Close the gap again.`);
      return false;
    }
    const [uri, ids] = this.target;
    await this.discard();
    if (!(await workspace.applyEdit(edit))) return false;
    for (const file of proposal) {
      const { document } = await window.showTextDocument(Uri.parse(file.uri), {
        selection: firstTestOf(file),
        preview: false,
      });
      await document.save();
    }
    // No live run follows the save, and the lens would go on offering the same test.
    if (!workspace.getConfiguration(SETTINGS_SECTION).get('gaps.live'))
      await commands.executeCommand(ids ? ServerCommand.judgeAgain : ServerCommand.findGaps, uri, ids);
    return true;
  }

  async discard(proposal = this.proposal): Promise<void> {
    if (proposal !== this.proposal) return;
    this.proposal = undefined;
    await commands.executeCommand('setContext', 'tsOracle.hasProposal', false);
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    await window.tabGroups.close(
      tabs.filter(({ input, label }) =>
        input instanceof TabInputTextDiff
          ? input.modified.query === PROPOSED
          : label.startsWith(`${TITLE} (`),
      ),
    );
  }

  private async propose(target: Target): Promise<CloseOutcome | undefined> {
    if (!(await this.server.connect())) return undefined;
    // The tests run on what is on disk, and any file may be one that they load.
    await workspace.saveAll(false);
    const outcome = await this.statusBar.whileRunning(() =>
      this.server.execute<CloseOutcome>(ServerCommand.closeGap, target),
    );
    if (outcome?.status !== 'done') return outcome;
    const { summary, caution, open, files } = outcome;
    for (const line of open) this.server.output.info(`Still open: ${line}`);
    const reasons = open.length > 0 ? [{ title: 'Show Open Gaps', command: Command.showOutput }] : [];
    if (files.length === 0) {
      const reason = open.length === 1 ? open[0]?.replace(/^.*?\]: /, '') : undefined;
      const byHand = [
        { title: 'Open the Owning Test', command: ServerCommand.openOwner, arguments: target },
        { title: 'Copy as a Prompt', command: ServerCommand.copyPrompt, arguments: target },
      ];
      notify('info', `${summary} ${reason ?? ''}`.trim(), ...(reason && target[1] ? byHand : reasons));
      return outcome;
    }
    await this.discard();
    this.proposal = files;
    this.target = target;
    await commands.executeCommand('setContext', 'tsOracle.hasProposal', true);
    await this.showDiff(files);
    const add = { title: 'Add', command: Command.addTests, arguments: [files] };
    notify(
      'info',
      `${summary} ${caution}`,
      add,
      { title: 'Discard', command: Command.discardTests, arguments: [files] },
      ...reasons,
    );
    return outcome;
  }

  private async showDiff(files: ProposedFile[]): Promise<void> {
    const sides = files.map(({ uri, before = '', after }) => {
      const { path } = Uri.parse(uri);
      return [
        Uri.parse(uri),
        this.documents.put({ path, query: 'saved' }, before),
        this.documents.put({ path, query: PROPOSED }, after),
      ];
    });
    // Otherwise the diff would take the place of a source file that is only previewed.
    await commands.executeCommand('workbench.action.keepEditor');
    const [file, more] = files;
    const [, before, after] = sides[0] ?? [];
    if (!file || more) await commands.executeCommand('vscode.changes', TITLE, sides);
    else
      await commands.executeCommand('vscode.diff', before, after, `${TITLE} in ${file.name}`, {
        preview: false,
        selection: firstTestOf(file),
      });
  }
}

/** False if the file is no longer what the tests were proven with. */
async function addTo(edit: WorkspaceEdit, { uri: text, before, after }: ProposedFile): Promise<boolean> {
  const uri = Uri.parse(text);
  const document = await workspace.openTextDocument(uri).then(undefined, () => undefined);
  if (before === undefined) {
    edit.createFile(uri, { contents: new TextEncoder().encode(after) });
    return workspace.fs.stat(uri).then(
      () => false,
      () => true,
    );
  }
  if (!document) return false;
  edit.replace(uri, new Range(new Position(0, 0), document.positionAt(Infinity)), after);
  return linesOf(document.getText()).join('\n') === linesOf(before).join('\n');
}

/** Where the first new test starts. */
function firstTestOf({ before = '', after }: ProposedFile): Range {
  const known = new Set(linesOf(before));
  const line = Math.max(
    0,
    linesOf(after).findIndex((text) => !known.has(text) && /^\s*(?:it|test|specify)\(/.test(text)),
  );
  return new Range(line, 0, line, 0);
}

function linesOf(text: string): string[] {
  return text.split(/\r?\n/);
}
