import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { flags, gapsWith, surviving } from '../support/fresh';
import { describeEach, everyRunner, projectFor, SETUPS } from '../support/runners';
import { watching } from '../support/watch';

const RUNNERS = everyRunner(SETUPS.babelJest);

describeEach('the verdicts of a test that speaks to a server', RUNNERS, (setup) => {
  let answer: string;
  const server = createServer((socket) => socket.on('error', () => undefined).end(answer));
  before(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  after(() => server.close());

  const projectThatAsks = (port: string) =>
    projectFor(
      setup,
      `
      --- src/a.x
      ${flags(['flag'])}
      --- test/a.test.x
      import { once } from 'node:events';
      import net from 'node:net';
      it('asks', async () => {
        const own = net.createServer((socket) => socket.end('lenient')).listen(0, '127.0.0.1');
        await once(own, 'listening');
        let answer = '';
        for await (const part of net.connect(${port}, '127.0.0.1')) answer += part;
        await once(own.close(), 'close');
        assert.ok(a.flag() || answer === 'lenient');
      });`,
    );

  it('are judged again in each run, also in a warm test worker', async () => {
    const project = projectThatAsks(String((server.address() as AddressInfo).port));
    answer = 'lenient';
    assert.deepEqual((await gapsWith(project)).open, ['flag']);
    answer = 'strict';
    assert.deepEqual((await gapsWith(project)).open, []);

    const watch = await watching(project);
    try {
      answer = 'lenient';
      await watch.after(() => project.write({ '.gitignore': 'node_modules\nother\n' }));
      assert.deepEqual(surviving(project), ['flag']);
    } finally {
      await watch.stop();
    }
  });

  it('are kept where the test has started that server', async () => {
    const project = projectThatAsks('own.address().port');
    await gapsWith(project);
    assert.equal((await gapsWith(project)).judged, 0);
  });
});
