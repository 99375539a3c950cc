// JSON-RPC with one message a line. The library frames messages only as LSP does.
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  createMessageConnection,
  Disposable,
  Message,
  type DataCallback,
  type MessageConnection,
  type NotificationMessage,
  type ResponseError,
  type ResponseMessage,
} from 'vscode-jsonrpc/node';
import * as z from 'zod';
import { jsonLine, linesOf } from '../text';
import { failure } from './failures';

const envelope = z.looseObject({ jsonrpc: z.literal('2.0') });

/** `onLost` is called for each dropped line, which may have been the response to a pending request. */
export function connectToHost(onLost: (why: string) => void): MessageConnection {
  const writer = new LineWriter();
  const reader = new LineReader((error) => {
    const answer: ResponseMessage = { jsonrpc: '2.0', id: null, error: error.toJson() };
    void writer.write(answer);
    onLost(error.message);
  });
  return createMessageConnection(reader, writer);
}

class LineReader extends AbstractMessageReader {
  constructor(private readonly refuse: (error: ResponseError<object>) => void) {
    super();
  }

  listen(take: DataCallback): Disposable {
    // The library handles one message per event-loop turn, so the end of input is queued behind them as a message.
    const exit: NotificationMessage = { jsonrpc: '2.0', method: 'exit' };
    void this.read(take).finally(() => take(exit));
    return Disposable.create(() => undefined);
  }

  private async read(take: DataCallback): Promise<void> {
    for await (const line of linesOf(process.stdin.setEncoding('utf8'))) {
      if (line === '') continue;
      const message = messageIn(line);
      if (message instanceof Error) this.refuse(message);
      else take(message);
    }
  }
}

function messageIn(line: string | undefined): Message | ResponseError<object> {
  if (line === undefined) return failure('invalidRequest', 'A message is longer than 32 MiB.');
  try {
    const { data } = envelope.safeParse(JSON.parse(line));
    const kinds = [Message.isRequest, Message.isNotification, Message.isResponse];
    if (data && kinds.some((is) => is(data))) return data;
    return failure('invalidRequest', 'A line is not a JSON-RPC 2.0 message.');
  } catch {
    return failure('unreadable', 'A line is not JSON. Send one message a line, with no headers.');
  }
}

class LineWriter extends AbstractMessageWriter {
  write(message: Message): Promise<void> {
    return new Promise((resolve) => process.stdout.write(jsonLine(message), () => resolve()));
  }

  end(): void {}
}
