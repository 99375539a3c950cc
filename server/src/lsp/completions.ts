import {
  CompletionItemKind,
  type CancellationToken,
  type CompletionItem,
  type CompletionList,
  type CompletionParams,
} from 'vscode-languageserver';
import type { Completion } from '../types';
import { askTypes } from './ask-types';
import { fromLspPosition } from './convert';
import type { Session } from './session';

/** Each needs its type. The client asks again as the word grows. */
const MOST_ENTRIES = 200;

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

export async function provideCompletions(
  session: Session,
  { textDocument: { uri }, position }: CompletionParams,
  token: CancellationToken,
): Promise<CompletionList | null> {
  const { settings, documents } = session;
  if (!settings.types.completions) return null;
  const before =
    documents.get(uri)?.getText({ start: { line: position.line, character: 0 }, end: position }) ?? '';
  const typed = /[\p{ID_Continue}$#]*$/u.exec(before.slice(-100))?.[0];
  return askTypes(session, uri, token, async (types, question) => {
    const { entries, cut } = await types.complete(question, fromLspPosition(position), {
      typed,
      max: MOST_ENTRIES,
    });
    const items = settings.besideTypeScript
      ? entries.filter(({ unsafe }) => unsafe).map(repeatedItem)
      : entries.map(item);
    return { items, isIncomplete: cut };
  });
}

function item({ name, kind, typeText, sortText, unsafe }: Completion): CompletionItem {
  const entry = { label: name, kind: KINDS[kind], sortText, detail: typeText || undefined };
  if (!unsafe) return entry;
  return {
    ...entry,
    detail: `${typeText} (unsafe: ${unsafe})`,
    labelDetails: { description: `unsafe: ${unsafe}` },
  };
}

/** A longer label with the same rank puts it right below the editor's own entry, which stays the one selected. */
function repeatedItem(completion: Completion): CompletionItem {
  const { name } = completion;
  return { ...item(completion), label: `${name} ⚠`, filterText: name, insertText: name, preselect: false };
}
