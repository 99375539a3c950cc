import { LSPErrorCodes, ResponseError, type CancellationToken } from 'vscode-languageserver';
import { isCodeFile } from '../source';
import type { Question, TypeService } from '../workspace';
import { abortWhenCancelled, pathOf } from './convert';
import { logFailure } from './failures';
import type { Session } from './session';

/** For a request that typing or pointing sends. A failure gives no answer, and the document's status names its cause. */
export async function askTypes<Answer>(
  { connection, roots }: Session,
  uri: string,
  token: CancellationToken,
  ask: (types: TypeService, question: Question) => Promise<Answer | null>,
): Promise<Answer | null> {
  const [located] = roots.holding(pathOf(uri));
  if (!located || !isCodeFile(located.file)) return null;
  const controller = new AbortController();
  abortWhenCancelled(controller, token);
  try {
    return await ask(located.workspace.types, { file: located.file, signal: controller.signal });
  } catch (error) {
    if (controller.signal.aborted) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.');
    await logFailure(connection, located.workspace.root, error);
    return null;
  }
}
