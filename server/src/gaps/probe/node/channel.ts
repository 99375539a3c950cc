import type { Socket } from 'node:net';
import split from 'split2';

// Tests replace globals, and a mutant can stop them from putting these back.
const { parse, stringify } = JSON;

/** The functions that one side offers. Each takes one argument. */
type Api = Record<string, (argument: never) => unknown>;

type Message = { id: number } & ({ call: string; argument: never } | { result: unknown } | { error: string });

export class ChannelClosed extends Error {}

/** Calls in both directions, as lines of JSON. It uses no timers, as those may be faked around it. */
export class Channel<Remote extends Api> {
  readonly closed: Promise<void>;
  private nextId = 0;
  private readonly waiting = new Map<
    number,
    { resolve(result: unknown): void; reject(error: Error): void }
  >();

  constructor(
    private readonly socket: Socket,
    private readonly local: Api,
  ) {
    readLines(socket, (line) => void this.receive(parse(line)));
    socket.on('error', () => socket.destroy());
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    socket.once('close', () => this.waiting.forEach((waiter) => waiter.reject(new ChannelClosed())));
  }

  call<Name extends keyof Remote & string>(
    call: Name,
    argument: Parameters<Remote[Name]>[0],
  ): Promise<Awaited<ReturnType<Remote[Name]>>> {
    if (this.socket.destroyed) return Promise.reject(new ChannelClosed());
    return new Promise((resolve, reject) => {
      const id = this.nextId++;
      this.waiting.set(id, { resolve, reject });
      this.send({ id, call, argument });
    });
  }

  close(): void {
    this.socket.destroy();
  }

  private async receive(message: Message): Promise<void> {
    const { id } = message;
    if ('call' in message) {
      try {
        this.send({ id, result: (await this.local[message.call]?.(message.argument)) ?? null });
      } catch (error) {
        this.send({ id, error: error instanceof Error ? (error.stack ?? error.message) : String(error) });
      }
      return;
    }
    if ('error' in message) this.waiting.get(id)?.reject(new Error(message.error));
    else this.waiting.get(id)?.resolve(message.result);
    this.waiting.delete(id);
  }

  private send(message: object): void {
    if (!this.socket.destroyed) this.socket.write(`${stringify(message)}\n`);
  }
}

/**
 * Only a line feed ends a message: JSON allows U+2028 in a string, where `readline` splits. It does not `pipe`, which
 * waits on `process.nextTick`, and which would pass on the half line of a peer that was killed.
 */
function readLines(socket: Socket, onLine: (line: string) => void): void {
  const lines = split('\n', onLine, { decodeStrings: false }).on('error', () => socket.destroy());
  let held = '';
  socket.setEncoding('utf8').on('data', (text: string) => {
    held += text;
    // split2 searches its whole buffer at each write, which takes seconds for the source of a large project.
    if (!text.includes('\n')) return;
    lines.write(held);
    held = '';
  });
}
