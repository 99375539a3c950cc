import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { openChannel } from '../../src/gaps/probe/node/channel';
import { watchedWorker } from '../../src/gaps/runners/process/worker-handle';

/** Gives one job to a worker that answers with `run`, over a real socket. */
async function jobIn(run: () => unknown, signal = new AbortController().signal) {
  const server = createServer((socket) => openChannel(socket, { run })).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const channel = openChannel(connect((server.address() as AddressInfo).port, '127.0.0.1'), {});
  const context = { root: '', scratch: '', node: '', signal };
  const worker = watchedWorker(context, channel as never, Promise.resolve(), async () => {});
  return worker.run({ file: 'a.test.js', journal: '' }, 60_000).finally(() => {
    channel.remote.$close();
    server.close();
  });
}

describe('the handle of a test worker', () => {
  it("tells an error of the worker's own code from a failure of the tests", async () => {
    const { workerError } = await jobIn(() => Promise.reject(new TypeError('cancel is not a function')));
    assert.equal(workerError, 'the test worker failed (TypeError: cancel is not a function)');
  });

  it('passes on no failure that comes after the run was stopped', async () => {
    const stop = new AbortController();
    const run = () => (stop.abort(), { failure: { kind: 'error', message: 'ENOENT' } });
    await assert.rejects(jobIn(run, stop.signal), { name: 'AbortError' });
  });
});
