import { inspect } from 'node:util';
import { MessageType, ShowMessageNotification, type Connection } from 'vscode-languageserver';
import type { Failure } from '../../../shared/protocol';
import { logInternalError, messageOf, Refusal } from '../source';

/** Unlike `connection.window`, it does not ask the client for an answer. */
export function showMessage(connection: Connection, type: MessageType, message: string): void {
  connection.console.info(message);
  void connection.sendNotification(ShowMessageNotification.type, { type, message });
}

/** For work that the user asked for. */
export async function showFailure(
  connection: Connection,
  root: string | undefined,
  error: unknown,
): Promise<Failure> {
  const failure = await logFailure(connection, root, error);
  showMessage(connection, MessageType.Error, describeFailure(failure));
  return failure;
}

/** For work in the background, where a message at every keystroke would help nobody. */
export async function logFailure(
  connection: Connection,
  root: string | undefined,
  error: unknown,
): Promise<Failure> {
  if (error instanceof Refusal) return { status: 'refused', cause: error.message, fix: error.fix };
  connection.console.error(`Internal error: ${inspect(error)}`);
  const log = root === undefined ? undefined : await logInternalError(root, error);
  return { status: 'crashed', cause: messageOf(error), log };
}

export function describeFailure(failure: Failure): string {
  if (failure.status === 'refused') return `${failure.cause} ${failure.fix}`;
  const [headline] = failure.cause.split('\n');
  return `TS Oracle had an internal error (${headline}). The details are in ${failure.log ?? 'its log'}.`;
}
