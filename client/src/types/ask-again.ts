import { CompletionItem, Range, type CompletionList, type Position, type TextDocument } from 'vscode';

/** VS Code asks again for an incomplete list only if it has an item. So an empty one gets an item that matches nothing. */
export function keepAsking(list: CompletionList, document: TextDocument, position: Position): void {
  const range = new Range(position.with({ character: Math.max(position.character - 1, 0) }), position);
  // Where nothing has been typed, every item is shown.
  if (list.isIncomplete && list.items.length === 0 && document.getText(range).trim() !== '')
    list.items.push(Object.assign(new CompletionItem(' '), { range }));
}
