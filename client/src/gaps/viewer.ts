import path from 'node:path';
import { commands, Range, Uri, window, type TextDocumentShowOptions } from 'vscode';
import type { GapDetails, MutantDetails } from '../../../shared/protocol';
import { toRange } from '../convert';
import { pickGap, pickNextStep, type Preview } from './pickers';
import { notify } from '../notify';
import type { ReadOnlyDocuments } from '../read-only-documents';
import type { Server } from '../lsp/server';

/** Shows a gap's change in a diff editor. */
export class GapViewer {
  /** By the URI of the diff's mutated side. */
  private readonly shown = new Map<string, { gap: GapDetails; preview: Preview }>();

  constructor(
    private readonly server: Server,
    private readonly documents: ReadOnlyDocuments,
  ) {}

  /** A click on a lens: the diff, and above it the gap's actions and the tests that ran it. */
  async show(uri: string, ids: string[]): Promise<void> {
    const gaps = await this.showDiff(uri, ids);
    const preview = this.previewOf(uri);
    // A script that runs the command gets its answer without waiting for the user's choices.
    void pickGap(gaps, preview).then((gap) => gap && pickNextStep(gap, preview));
  }

  async showDiff(uri: string, ids: string[]): Promise<GapDetails[]> {
    const connection = await this.server.connect();
    const gaps = (await connection?.gapDetails(uri, ids)) ?? [];
    const [first] = gaps;
    if (connection && !first) notify('info', 'That gap is no longer in the results. Find gaps again.');
    // Otherwise the diff would take the place of a source file that is only previewed.
    await commands.executeCommand('workbench.action.keepEditor');
    if (first) await this.previewOf(uri)(first);
    return gaps;
  }

  /** The button in a diff's title. */
  async showTests(diff = window.activeTextEditor?.document.uri): Promise<void> {
    const shown = this.shown.get(String(diff));
    if (shown) await pickNextStep(shown.gap, shown.preview);
  }

  private previewOf(uri: string): Preview {
    const preview: Preview = async (gap, mutant = gap.mutants[0]) => {
      if (!mutant || gap.kind === 'unapplied') return;
      const mutated = await this.openDiff(Uri.parse(uri), gap.source, mutant);
      this.shown.set(mutated.toString(), { gap, preview });
    };
    return preview;
  }

  private async openDiff(file: Uri, source: string, mutant: MutantDetails): Promise<Uri> {
    const original = this.documents.put({ path: file.path, query: 'original' }, source);
    const mutated = this.documents.put({ path: file.path, query: `mutant=${mutant.id}` }, mutant.mutated);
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
    return mutated;
  }
}
