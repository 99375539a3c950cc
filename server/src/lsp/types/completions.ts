import type { CancellationToken, CompletionList, CompletionParams } from 'vscode-languageserver';
import type { Question, TypeService } from '../../workspace';
import { askTypes } from './ask';
import { warningItem, standaloneItem, wordAt } from './completion-items';
import { fromLspPosition } from '../protocol/convert';
import type { Session } from '../session';

/** Each entry costs a type lookup. The client asks again as the word grows. */
const MOST_ENTRIES = 200;
/** VS Code shows no list until every source has answered, so a busy compiler must not hold up the built-in one. */
const TIME_LIMIT_MS = 1000;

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
      ? entries.filter(({ unsafe }) => unsafe).map((entry) => warningItem(entry, word))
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
