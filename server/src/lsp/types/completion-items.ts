import { CompletionItemKind, type CompletionItem, type Position, type TextEdit } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Completion } from '../../types';

const LONGEST_WORD = 100;

const KINDS: Record<Completion['kind'], CompletionItemKind> = {
  const: CompletionItemKind.Variable,
  let: CompletionItemKind.Variable,
  var: CompletionItemKind.Variable,
  parameter: CompletionItemKind.Variable,
  alias: CompletionItemKind.Variable,
  function: CompletionItemKind.Function,
  method: CompletionItemKind.Method,
  property: CompletionItemKind.Field,
  class: CompletionItemKind.Class,
  interface: CompletionItemKind.Interface,
  type: CompletionItemKind.Class,
  'type parameter': CompletionItemKind.TypeParameter,
  enum: CompletionItemKind.Enum,
  'enum member': CompletionItemKind.EnumMember,
  module: CompletionItemKind.Module,
  keyword: CompletionItemKind.Keyword,
  text: CompletionItemKind.Constant,
};

/** The word at the cursor. */
interface Word {
  cursor: Position;
  /** The `.` or `?.` before it, if any. */
  dot: string;
  /** The part before the cursor. */
  typed: string;
  continuesAfterCursor: boolean;
}

export function wordAt(document: TextDocument, position: Position): Word {
  const [text, offset] = [document.getText(), document.offsetAt(position)];
  // A position past the end of its line means that end.
  const cursor = document.positionAt(offset);
  const before = text.slice(Math.max(0, offset - LONGEST_WORD), offset);
  const [, dot = '', typed = ''] = /(\??\.)?([\p{ID_Continue}$#]*)$/u.exec(before) ?? [];
  return {
    cursor,
    dot,
    typed,
    continuesAfterCursor: /^[\p{ID_Continue}$#]/u.test(text.slice(offset, offset + 2)),
  };
}

/** For a client that has no other source of completions. */
export function standaloneItem(entry: Completion, word: Word): CompletionItem {
  if (!entry.needsOptionalChain) return itemOf(entry);
  return { ...itemOf(entry), filterText: word.dot + entry.name, textEdit: editOf(entry, word, true) };
}

/**
 * An unsafe completion, shown beside the built-in one. VS Code ranks by `filterText` and then by label, so the same
 * `filterText` and a longer label put this item right below the built-in item, which stays selected.
 */
export function warningItem(entry: Completion, word: Word, isAtDot: boolean): CompletionItem {
  const { name, isOptional, needsOptionalChain = false } = entry;
  return {
    ...itemOf(entry),
    label: `${name}${isOptional ? '?' : ''} ⚠`,
    filterText: (isAtDot ? word.dot : '') + (needsOptionalChain ? '?.' : '') + name,
    textEdit: editOf(entry, word, needsOptionalChain || (isAtDot && !word.continuesAfterCursor)),
    preselect: false,
  };
}

function itemOf({ name, kind, typeText, sortText, unsafe }: Completion): CompletionItem {
  const item = { label: name, kind: KINDS[kind], sortText, detail: typeText || undefined };
  if (!unsafe) return item;
  return {
    ...item,
    detail: `${typeText} (unsafe: ${unsafe})`,
    labelDetails: { description: `unsafe: ${unsafe}` },
  };
}

function editOf(
  { name, needsOptionalChain }: Completion,
  { cursor, dot, typed }: Word,
  withDot: boolean,
): TextEdit {
  const replaced = withDot ? dot : '';
  const start = { line: cursor.line, character: cursor.character - replaced.length - typed.length };
  return { range: { start, end: cursor }, newText: (needsOptionalChain ? '?.' : replaced) + name };
}
