import {
  CompletionItemKind,
  type CancellationToken,
  type CompletionItem,
  type CompletionList,
  type CompletionParams,
  type Range,
} from 'vscode-languageserver';
import type { Completion } from '../types';
import type { Question, TypeService } from '../workspace';
import { askTypes } from './ask-types';
import { fromLspPosition } from './convert';
import type { Session } from './session';

/** Each needs its type. The client asks again as the word grows. */
const MOST_ENTRIES = 200;
const LONGEST_WORD = 100;
/** VS Code shows no list until every source has answered, so a busy compiler must not hold up the built-in one. */
const PATIENCE_MS = 1000;

/** The word before the cursor, with any `.` or `?.` before it. */
interface Access {
  dot: string;
  range: Range;
}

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
  const [, dot = '', typed = ''] = /(\??\.)?([\p{ID_Continue}$#]*)$/u.exec(before.slice(-LONGEST_WORD)) ?? [];
  const start = { line: position.line, character: position.character - dot.length - typed.length };
  const access = { dot, range: { start, end: position } };
  const list = async (types: TypeService, question: Question): Promise<CompletionList> => {
    const { entries, cut } = await types.complete(question, fromLspPosition(position), {
      typed,
      max: MOST_ENTRIES,
    });
    const items = settings.besideTypeScript
      ? entries.filter(({ unsafe }) => unsafe).map((entry) => repeatedItem(entry, access))
      : entries.map((entry) => ({
          ...itemOf(entry),
          ...(entry.needsOptionalChain && replacing(entry, access)),
        }));
    return { items, isIncomplete: cut };
  };
  return askTypes(session, uri, token, (types, question) =>
    settings.besideTypeScript ? inTime(question, (hurried) => list(types, hurried)) : list(types, question),
  );
}

/** A late list is given as empty and incomplete, so the client asks again at the next key. */
function inTime(
  question: Question,
  ask: (question: Question) => Promise<CompletionList>,
): Promise<CompletionList> {
  const late = new AbortController();
  const signal = AbortSignal.any([late.signal, ...(question.signal ? [question.signal] : [])]);
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      resolve({ items: [], isIncomplete: true });
      late.abort();
    }, PATIENCE_MS);
    void ask({ ...question, signal })
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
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

/**
 * It is matched and ranked as VS Code's own entry is, dot and all. Its longer label then puts it right below
 * that entry, which stays the one selected.
 */
function repeatedItem(entry: Completion, access: Access): CompletionItem {
  return { ...itemOf(entry), ...replacing(entry, access), label: `${entry.name} ⚠`, preselect: false };
}

function replacing(
  { name, needsOptionalChain }: Completion,
  { dot, range }: Access,
): Partial<CompletionItem> {
  return { filterText: dot + name, textEdit: { range, newText: (needsOptionalChain ? '?.' : dot) + name } };
}
