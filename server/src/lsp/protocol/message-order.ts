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

/** A `MessageStrategy` cannot answer a request, so it redirects an out-of-order request to this method. */
const OUT_OF_ORDER = 'ts-oracle/outOfTurn';

const ERRORS = {
  new: [ErrorCodes.ServerNotInitialized, 'The server has not been initialized.'],
  running: [ErrorCodes.InvalidRequest, 'The server has been initialized already.'],
  down: [ErrorCodes.InvalidRequest, 'The server has been shut down.'],
} as const;

export function connectInOrder(
  connect: (options: { messageStrategy: MessageStrategy }) => Connection,
): Connection {
  let state: keyof typeof ERRORS = 'new';
  const admit = (request: RequestMessage): RequestMessage => {
    const isFirst = request.method === InitializeRequest.method;
    if (state !== (isFirst ? 'new' : 'running')) return { ...request, method: OUT_OF_ORDER };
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
  connection.onRequest(OUT_OF_ORDER, () => new ResponseError(ERRORS[state][0], ERRORS[state][1]));
  return connection;
}
