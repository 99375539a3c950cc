import { window } from 'vscode';
import { toRange } from '../convert';
import type { Server } from '../lsp/server';
import { notify } from '../notify';
import { asPlainText } from '../plain-text';

/** Among those on the cursor's line, or else among all of the file. */
export async function chooseGap(
  server: Server,
  verb: 'Accept' | 'Close',
): Promise<[uri: string, ids: string[]] | undefined> {
  const editor = window.activeTextEditor;
  const uri = editor?.document.uri.toString() ?? '';
  const gaps = ((await server.running?.functionsWithGaps(uri)) ?? []).flatMap((own) => own.gaps);
  if (!editor || gaps.length === 0) {
    notify('info', `This file has no gap to ${verb.toLowerCase()}. Find its gaps first.`);
    return undefined;
  }
  const line = editor.document.lineAt(editor.selection.active).range;
  const onLine = gaps.filter(({ range }) => toRange(range).intersection(line));
  const entries = (onLine.length > 0 ? onLine : gaps).map(({ id, class: name, label, range, step }) => ({
    id,
    label: asPlainText(`${name}: ${label}`),
    description: `line ${range.start.line + 1}`,
    detail: asPlainText(step),
  }));
  const chosen =
    onLine.length === 1 ? entries[0] : await window.showQuickPick(entries, { title: `${verb} Gap` });
  return chosen && [uri, [chosen.id]];
}
