import { inspect } from 'node:util';
import {
  MessageType,
  ShowMessageNotification,
  type CancellationToken,
  type Connection,
} from 'vscode-languageserver';
import { showControls } from '../../../../shared/escape';
import type { FailingTest, Failure } from '../../../../shared/protocol';
import { messageOf, Refusal } from '../../refusal';
import { recordCrash, recordFailure } from '../../storage';
import type { LiveWorkspace } from '../../workspace';
import type { Session } from '../session';
import { cancelled } from './convert';

/** Unlike `connection.window`, this does not wait for a reply from the client. Each text becomes one line. */
export function showMessage(
  connection: Connection,
  type: MessageType,
  text: string | string[],
  test?: FailingTest,
): void {
  const message = [text].flat().map(showControls).join('\n');
  connection.console.info(message);
  void connection.sendNotification(ShowMessageNotification.method, { type, message, test });
}

/** Most editors discard a command's result, so it is shown as a message. Our extension shows results itself. */
export function showAnswer({ connection, settings }: Session, answer: string | string[]): void {
  if (!settings.ownClient) showMessage(connection, MessageType.Info, answer);
}

/** Runs a command on the root that `uri` names. A failure is shown, and becomes the command's result. */
export async function runInRoot<Result>(
  { connection, roots }: Session,
  uri: unknown,
  token: CancellationToken,
  work: (workspace: LiveWorkspace) => Promise<Result>,
): Promise<Result | Failure> {
  let workspace: LiveWorkspace | undefined;
  try {
    workspace = roots.named(uri);
    return await work(workspace);
  } catch (error) {
    if (token.isCancellationRequested) throw cancelled();
    return showFailure(connection, workspace?.root, error, null);
  }
}

/** For work that the user asked for. Unless `command` is null, the failure is logged for the health review. */
export async function showFailure(
  connection: Connection,
  root: string | undefined,
  error: unknown,
  command: string | null,
  test?: FailingTest,
): Promise<Failure> {
  if (root && command && error instanceof Refusal) await recordFailure(root, command, error);
  const failure = await logFailure(connection, root, error, command);
  showMessage(connection, MessageType.Error, describeFailure(failure), test);
  return failure;
}

/** For work in the background, where a message at every keystroke would help nobody. */
export async function logFailure(
  connection: Connection,
  root: string | undefined,
  error: unknown,
  command: string | null = 'lsp',
): Promise<Failure> {
  if (error instanceof Refusal) return { status: 'refused', cause: error.message, fix: error.fix };
  connection.console.error(`Internal error: ${inspect(error)}`);
  const log = root && (await (command ? recordFailure(root, command, error) : recordCrash(root, error)));
  return { status: 'crashed', cause: messageOf(error), log };
}

export function describeFailure(failure: Failure): string {
  if (failure.status === 'refused') return showControls(`${failure.cause} ${failure.fix}`);
  const [headline] = failure.cause.split('\n');
  return `TS Oracle had an internal error (${headline}). The details are in ${failure.log ?? 'its log'}.`;
}
