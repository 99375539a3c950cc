import type { CancellationToken } from 'vscode-languageserver';
import { isScriptFile } from '../../files';
import type { Question, TypeService } from '../../workspace';
import { cancelled, pathOf, signalOf } from '../protocol/convert';
import { logFailure } from '../protocol/failures';
import type { Session } from '../session';

/** For hovers and completions. A failure gives null, and the document's compiler status shows the cause. */
export async function askTypes<Answer>(
  { connection, roots }: Session,
  uri: string,
  token: CancellationToken,
  ask: (types: TypeService, question: Question) => Promise<Answer | null>,
): Promise<Answer | null> {
  const [located] = roots.holding(pathOf(uri));
  if (!located || !isScriptFile(located.file)) return null;
  try {
    return await ask(located.workspace.types, { file: located.file, signal: signalOf(token) });
  } catch (error) {
    if (token.isCancellationRequested) throw cancelled();
    await logFailure(connection, located.workspace.root, error);
    return null;
  }
}
