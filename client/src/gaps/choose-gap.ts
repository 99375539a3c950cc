import { Uri, window, workspace } from 'vscode';
import { toRange } from '../convert';
import type { Server } from '../lsp/server';
import { notify } from '../notify';
import { asPlainText } from '../plain-text';

/** Among those on the cursor's line, or else among all of the file. With no file open, among those of the file most worth it. */
export async function chooseGap(
  server: Server,
  verb: 'Accept' | 'Close',
): Promise<[uri: string, ids: string[]] | undefined> {
  const editor = window.activeTextEditor;
  const uri = editor?.document.uri.toString() ?? (await server.running?.gapList())?.files[0]?.uri ?? '';
  const gaps = ((await server.running?.functionsWithGaps(uri)) ?? []).flatMap((own) => own.gaps);
  if (gaps.length === 0) {
    notify(
      'info',
      editor
        ? `This file has no gap to ${verb.toLowerCase()}. Find its gaps first.`
        : `There is no gap to ${verb.toLowerCase()}. Open a source file, and find its gaps.`,
    );
    return undefined;
  }
  const line = editor?.document.lineAt(editor.selection.active).range;
  const onLine = gaps.filter(({ range }) => line && toRange(range).intersection(line));
  const entries = (onLine.length > 0 ? onLine : gaps).map(({ id, class: name, label, range, step }) => ({
    id,
    label: asPlainText(`${name}: ${label}`),
    description: `${editor ? 'line ' : `${asPlainText(workspace.asRelativePath(Uri.parse(uri)))}:`}${range.start.line + 1}`,
    detail: asPlainText(step),
  }));
  const chosen =
    onLine.length === 1 ? entries[0] : await window.showQuickPick(entries, { title: `${verb} Gap` });
  return chosen && [uri, [chosen.id]];
}
