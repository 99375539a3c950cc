import type { Socket } from 'node:net';
import { createBirpc, type BirpcReturn } from 'birpc';

// Tests replace globals, and a mutant can stop them from putting these back.
const { parse, stringify } = JSON;

export interface Channel<Remote extends object> {
  /** The other side's functions. Calls reject once the socket has closed, and `$close()` closes it. */
  remote: BirpcReturn<Remote, object>;
  closed: Promise<void>;
}

/** Calls in both directions, as lines of JSON. It uses no timers, as tests may fake them. */
export function openChannel<Remote extends object>(socket: Socket, local: object): Channel<Remote> {
  const remote = createBirpc<Remote, object>(local, {
    timeout: -1,
    // A result that JSON cannot hold is answered with that error.
    onGeneralError: (_, method) => method !== undefined,
    // JSON would turn an error into `{}`.
    serialize: (message) =>
      stringify(message.e ? { ...message, e: String(message.e.stack ?? message.e) } : message),
    deserialize: (message) => (message.e ? { ...message, e: new Error(message.e) } : message),
    post: (line: string) => socket.destroyed || socket.write(`${line}\n`),
    on: (receive) => readMessages(socket, receive),
    off: () => socket.destroy(),
  });
  socket.on('error', () => socket.destroy()).once('close', () => remote.$close());
  return { remote, closed: new Promise((resolve) => socket.once('close', () => resolve())) };
}

/** Not `readline`, which also splits at U+2028 in a string, and passes on the half line of a peer that was killed. */
function readMessages(socket: Socket, receive: (message: unknown) => void): void {
  let unfinished = '';
  socket.setEncoding('utf8').on('data', (text: string) => {
    unfinished += text;
    // Searching the whole buffer at each read would take seconds for the source of a large project.
    if (!text.includes('\n')) return;
    const lines = unfinished.split('\n');
    unfinished = lines.pop() ?? '';
    try {
      for (const line of lines) receive(parse(line));
    } catch {
      socket.destroy();
    }
  });
}
