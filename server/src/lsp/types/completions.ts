import type { CancellationToken, CompletionList, CompletionParams } from 'vscode-languageserver';
import type { Question, TypeService } from '../../workspace';
import { askTypes } from './ask';
import { repeatedItem, wholeItem, wordAt } from './completion-items';
import { fromLspPosition } from '../protocol/convert';
import type { Session } from '../session';

/** Each needs its type. The client asks again as the word grows. */
const MOST_ENTRIES = 200;
/** VS Code shows no list until every source has answered, so a busy compiler must not hold up the built-in one. */
const PATIENCE_MS = 1000;

export async function provideCompletions(
  session: Session,
  { textDocument: { uri }, position }: CompletionParams,
  token: CancellationToken,
): Promise<CompletionList | null> {
  const { settings, documents } = session;
  const document = documents.get(uri);
  if (!settings.types.completions || !document) return null;
  const word = wordAt(document, position);
  const list = async (types: TypeService, question: Question): Promise<CompletionList> => {
    const { entries, cut } = await types.complete(question, fromLspPosition(position), {
      typed: word.typed,
      max: MOST_ENTRIES,
    });
    const items = settings.besideTypeScript
      ? entries.filter(({ unsafe }) => unsafe).map((entry) => repeatedItem(entry, word))
      : entries.map((entry) => wholeItem(entry, word));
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
