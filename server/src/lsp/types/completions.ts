import {
  CompletionTriggerKind,
  type CancellationToken,
  type CompletionList,
  type CompletionParams,
} from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Question, TypeService } from '../../workspace';
import { askTypes } from './ask';
import { warningItem, standaloneItem, wordAt } from './completion-items';
import { fromLspPosition } from '../protocol/convert';
import type { Session } from '../session';

/** Each entry costs a type lookup. The client asks again as the word grows. */
const MOST_ENTRIES = 200;
/** VS Code shows no list until every source has answered, so a busy compiler must not hold up the built-in one. */
const TIME_LIMIT_MS = 1000;

/** Whether a document's open list was first asked for before any of the word was typed. */
const openedAtDot = new WeakMap<TextDocument, boolean>();

export async function provideCompletions(
  session: Session,
  { textDocument: { uri }, position, context }: CompletionParams,
  token: CancellationToken,
): Promise<CompletionList | null> {
  const { settings, documents } = session;
  const document = documents.get(uri);
  if (!settings.types.completions || !document) return null;
  const word = wordAt(document, position);
  // Only an incomplete list is asked for again, so the built-in support's entries are still those of the first time.
  if (context?.triggerKind !== CompletionTriggerKind.TriggerForIncompleteCompletions)
    openedAtDot.set(document, word.typed === '');
  const isAtDot = openedAtDot.get(document) ?? false;
  const list = async (types: TypeService, question: Question): Promise<CompletionList> => {
    const { entries, cut } = await types.complete(question, fromLspPosition(position), {
      typed: word.typed,
      max: MOST_ENTRIES,
    });
    const items = settings.besideTypeScript
      ? entries.filter(({ unsafe }) => unsafe).map((entry) => warningItem(entry, word, isAtDot))
      : entries.map((entry) => standaloneItem(entry, word));
    return { items, isIncomplete: cut };
  };
  return askTypes(session, uri, token, (types, question) =>
    settings.besideTypeScript
      ? withTimeLimit(question, (hurried) => list(types, hurried))
      : list(types, question),
  );
}

/** After the limit, returns an empty and incomplete list, so that the client asks again at the next key. */
function withTimeLimit(
  question: Question,
  ask: (question: Question) => Promise<CompletionList>,
): Promise<CompletionList> {
  const late = new AbortController();
  const signal = AbortSignal.any([late.signal, ...(question.signal ? [question.signal] : [])]);
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      resolve({ items: [], isIncomplete: true });
      late.abort();
    }, TIME_LIMIT_MS);
    void ask({ ...question, signal })
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}
