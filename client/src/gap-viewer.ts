import path from 'node:path';
import { commands, Range, Uri, window, type TextDocumentShowOptions } from 'vscode';
import type * as lsp from 'vscode-languageclient';
import { GapDetailsRequest, type MutantDetails } from '../../shared/protocol';
import { notify } from './notify';
import { asPlainText } from './plain-text';
import type { ReadOnlyDocuments } from './read-only-documents';
import type { Server } from './server';

/** What a click on a gap's lens opens: the change in a diff editor, and the tests that ran it. */
export class GapViewer {
  /** By the URI of the diff's mutated side. */
  private readonly shown = new Map<string, MutantDetails>();

  constructor(
    private readonly server: Server,
    private readonly documents: ReadOnlyDocuments,
  ) {}

  async show(uri: string, ids: string[]): Promise<void> {
    const client = await this.server.connect();
    const gap = await client?.sendRequest(GapDetailsRequest, { uri, ids });
    const [first, second] = gap?.mutants ?? [];
    if (!gap || !first) {
      notify('info', 'That gap is no longer in the results. Find gaps again.');
      return;
    }

    const openDiff = (mutant: MutantDetails): Promise<void> =>
      this.openDiff(Uri.parse(uri), gap.source, mutant);
    // Otherwise the diff would take the place of a source file that is only previewed.
    await commands.executeCommand('workbench.action.keepEditor');
    await openDiff(first);
    // A script that runs the command gets its answer without waiting for the user's choices.
    void (second ? pickMutant(gap.mutants, openDiff).then(pickTest) : pickTest(first));
  }

  /** The button in a diff's title. */
  showTests(diff = window.activeTextEditor?.document.uri): Promise<void> {
    return pickTest(this.shown.get(String(diff)));
  }

  private async openDiff(file: Uri, source: string, mutant: MutantDetails): Promise<void> {
    const original = this.documents.put({ path: file.path, query: 'original' }, source);
    const mutated = this.documents.put({ path: file.path, query: `mutant=${mutant.id}` }, mutant.mutated);
    this.shown.set(mutated.toString(), mutant);
    const { start, end } = toRange(mutant.range);
    // In half an editor's width, a change may be in view only if its end is.
    const cursor = start.line === end.line ? end : start;
    const title = `${path.posix.basename(file.path)}:${start.line + 1} (${mutant.label})`;
    const options: TextDocumentShowOptions = {
      preview: true,
      preserveFocus: true,
      selection: new Range(cursor, cursor),
    };
    await commands.executeCommand('vscode.diff', original, mutated, title, options);
  }
}

/** The diff follows the highlighted entry. */
async function pickMutant(
  mutants: readonly MutantDetails[],
  preview: (mutant: MutantDetails) => Promise<void>,
): Promise<MutantDetails | undefined> {
  const items = mutants.map((mutant) => ({
    mutant,
    label: asPlainText(mutant.label),
    description: `${mutant.operator}, line ${mutant.range.start.line + 1}`,
  }));
  const reached = mutants.some((mutant) => mutant.reached);
  const choice = await window.showQuickPick(items, {
    title: reached ? 'The tests pass with each of these changes' : 'No test runs this code',
    placeHolder: reached
      ? 'Choose one to see the tests that ran it'
      : 'Any of these changes would go unnoticed',
    onDidSelectItem: (highlighted) => {
      const item = items.find((other) => other === highlighted);
      return item && preview(item.mutant);
    },
  });
  return choice?.mutant;
}

async function pickTest(mutant: MutantDetails | undefined): Promise<void> {
  if (!mutant) return;
  if (mutant.tests.length === 0) {
    const unmeasured = 'The tests pass with this change. Which of them ran it could not be measured.';
    notify('info', mutant.reached ? unmeasured : 'No test runs this code.');
    return;
  }
  const items = mutant.tests.map((test) => ({
    test,
    label: `$(pass) ${asPlainText(test.name)}`,
    description: asPlainText(test.file),
  }));
  const choice = await window.showQuickPick(items, {
    title: `${items.length === 1 ? '1 test' : `${items.length} tests`} passed with the change ${asPlainText(mutant.label)}`,
    placeHolder: 'Choose a test to open it',
    matchOnDescription: true,
  });
  if (choice)
    await window.showTextDocument(Uri.parse(choice.test.uri), { selection: toRange(choice.test.range) });
}

function toRange({ start, end }: lsp.Range): Range {
  return new Range(start.line, start.character, end.line, end.character);
}
