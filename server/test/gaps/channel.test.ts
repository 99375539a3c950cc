import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import * as fc from 'fast-check';
import { openChannel, type Channel } from '../../src/gaps/probe/node/channel';
import { seeded } from '../support/fuzz';
import { hostileText } from '../support/hostile-text';

type Echo = { echo(text: string): string };
const echoOn = (socket: Socket) => openChannel(socket, { echo: (text: string) => text });

describe('a channel', () => {
  let near: Socket;
  let far: Socket;
  let channel: Channel<Echo>;

  beforeEach(async () => {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    near = connect((server.address() as AddressInfo).port, '127.0.0.1');
    [far] = await once(server, 'connection');
    server.close();
    channel = openChannel<Echo>(near, {});
  });
  afterEach(() => [near, far].forEach((socket) => socket.destroy()));

  it('carries any text both ways', async () => {
    echoOn(far);
    await fc.assert(
      fc.asyncProperty(hostileText, async (text) => assert.equal(await channel.remote.echo(text), text)),
      seeded(200),
    );
  });

  it('carries messages that span many reads, in order', async () => {
    echoOn(far);
    const texts = ['a', '😀\u2028é'.repeat(200_000), 'b'];
    assert.deepEqual(await Promise.all(texts.map((text) => channel.remote.echo(text))), texts);
  });

  it('passes on an error with its stack', async () => {
    openChannel(far, { echo: (text: string) => assert.fail(text) });
    await assert.rejects(channel.remote.echo('no echo'), /no echo\n +at .*channel\.test/);
  });

  it('answers with an error where JSON cannot hold the result', async () => {
    openChannel(far, { echo: () => 1n });
    await assert.rejects(channel.remote.echo(''), /BigInt/);
  });

  // `readline` splits at U+2028 from Node 24 on, and at a carriage return on every Node.
  it('ends a message only at a line feed', async () => {
    const answer = channel.remote.echo('');
    const { i: id } = JSON.parse(String(await once(far, 'data')));
    far.write(`{"t":"s","i":"${id}",\r"r":"a\u2028b\u2029c"}\n`);
    assert.equal(await answer, 'a\u2028b\u2029c');
  });

  for (const [what, last] of [
    ['ends in the middle of a message', '{"id":0,"res'],
    ['sends what is not JSON', 'no JSON\n'],
  ]) {
    it(`closes, and does not crash, when its peer ${what}`, async () => {
      const answer = channel.remote.echo('');
      far.resume().end(last);
      await assert.rejects(answer, /closed/);
    });
  }

  it('works while the timers and JSON are faked', async () => {
    echoOn(far);
    await channel.remote.echo('');
    const faked = [
      [process, 'nextTick'],
      [globalThis, 'setImmediate'],
      [globalThis, 'setTimeout'],
      [globalThis, 'queueMicrotask'],
      [JSON, 'parse'],
      [JSON, 'stringify'],
    ] as const;
    const real = faked.map(([owner, name]) => Reflect.get(owner, name));
    const text = 'a'.repeat(40_000);
    for (const [owner, name] of faked) Reflect.set(owner, name, () => undefined);
    const answers = [];
    try {
      for (let round = 0; round < 20; round++) answers.push(await channel.remote.echo(text));
    } finally {
      faked.forEach(([owner, name], at) => Reflect.set(owner, name, real[at]));
    }
    assert.deepEqual(answers, Array(20).fill(text));
  });
});
