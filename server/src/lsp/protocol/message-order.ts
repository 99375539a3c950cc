// LSP allows nothing before `initialize` or after `shutdown`. The library leaves that to the server.
import {
  ErrorCodes,
  ExitNotification,
  InitializeRequest,
  Message,
  ResponseError,
  ShutdownRequest,
  type Connection,
  type MessageStrategy,
  type RequestMessage,
} from 'vscode-languageserver';

/** A strategy cannot answer a request, so it sends one that is out of turn here. */
const OUT_OF_TURN = 'ts-oracle/outOfTurn';

const REFUSALS = {
  new: [ErrorCodes.ServerNotInitialized, 'The server has not been initialized.'],
  running: [ErrorCodes.InvalidRequest, 'The server has been initialized already.'],
  down: [ErrorCodes.InvalidRequest, 'The server has been shut down.'],
} as const;

export function connectInOrder(
  connect: (options: { messageStrategy: MessageStrategy }) => Connection,
): Connection {
  let state: keyof typeof REFUSALS = 'new';
  const admit = (request: RequestMessage): RequestMessage => {
    const isFirst = request.method === InitializeRequest.method;
    if (state !== (isFirst ? 'new' : 'running')) return { ...request, method: OUT_OF_TURN };
    state = request.method === ShutdownRequest.method ? 'down' : 'running';
    return request;
  };
  const handleMessage: MessageStrategy['handleMessage'] = (message, next) => {
    if (Message.isRequest(message)) return next(admit(message));
    const isDropped =
      Message.isNotification(message) && state !== 'running' && message.method !== ExitNotification.method;
    return isDropped ? undefined : next(message);
  };
  const connection = connect({ messageStrategy: { handleMessage } });
  connection.onRequest(OUT_OF_TURN, () => new ResponseError(REFUSALS[state][0], REFUSALS[state][1]));
  return connection;
}
