// vitest's browser mode, in a real Chromium.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { browserProject } from '../support/browser-mode';
import { CHROMIUM } from '../support/chromium';
import { closed, plainRun } from '../support/closing';
import { eventually } from '../lsp/editor';
import { judged, type Judged } from '../support/gaps';
import type { Project } from '../support/project';
import { assertNoFreshRuns, expectVerdicts } from '../support/verdicts';
import { describeVersion, type Selection } from '../support/versions';

const configWith = (options = '') => `
      --- vitest.config.js
      PROVIDER
      export default { test: { testTimeout: 3000, browser: { BROWSER, ${options} } } };`;

function describeInBrowser(title: string, selection: Selection, body: () => void) {
  describeVersion(title, selection, () => {
    before(function () {
      if (!CHROMIUM) this.skip();
    });
    body();
  });
}

/** For a project `onNewMachine`: Chromium is told of its profile, which is in that project's temp folder. */
function assertNoBrowserLeft(project: Project) {
  const temp = project.path('../tmp');
  const commandOf = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
    } catch {
      return '';
    }
  };
  const running = process.platform === 'linux' ? readdirSync('/proc').map(commandOf) : [];
  assert.deepEqual(
    running.filter((command) => command.includes(temp)),
    [],
  );
  assert.deepEqual(
    readdirSync(temp).filter((name) => name.startsWith('playwright')),
    [],
  );
}

for (const vitest of ['4.1', '3', '5'])
  describeInBrowser(
    `browser mode beside Node, on vitest ${vitest}`,
    { isMatrix: Number(vitest) < 4.1, node22: vitest === '5' ? 'only' : undefined },
    () => {
      let project: Project;
      let run: Judged;

      before(async () => {
        project = browserProject(
          `
          --- vitest.config.js
          PROVIDER
          const inPage = { name: 'page', include: ['test/*.page.ts'], provide: { step: { by: [3] } }, browser: { BROWSER } };
          export default { test: { projects: [{ test: inPage }, { test: { name: 'node', include: ['test/*.node.ts'] } }] } };
          --- src/a.ts
          export const LIMIT = 2 + 3;
          export const inNode = (n: number) => -n;
          export const over = (total: number) => total > 100;
          export const label = (n: number) => 'n=' + n;
          export const unused = () => true;
          export function remember() { localStorage.seen = true; }
          export function float(isLost: boolean) { if (isLost) Promise.reject(new Error()); }
          export function spin(i: number) { while (i) i--; }
          --- src/rate.ts
          export const rate = () => 6 * 7;
          --- test/a.page.ts
          import { expect, inject, it, vi } from 'vitest';
          import { page } from 'vitest/browser';
          import * as a from '../src/a';
          import { rate } from '../src/rate';
          interface Shifts { lines: 'when compiled' }
          vi.mock('../src/rate', () => ({ rate: () => 1 }));
          it('labels', () => expect(a.label(inject('step').by[0])).toMatch(/3/));
          it('loads', () => expect([a.LIMIT, rate()]).toEqual([5, 1]));
          it('compares', () => expect(a.over(20)).toBe(false));
          it('calls', async () => { a.spin(3); a.float(false); await new Promise((done) => setTimeout(done, 20)); });
          it('remembers', async () => {
            document.body.innerHTML = '<p>shown</p>';
            a.remember();
            expect(localStorage.seen).toBe('true');
          });
          --- test/shot.page.ts
          import { it } from 'vitest';
          import { page } from 'vitest/browser';
          import '../src/rate';
          it('takes a screenshot', () => { document.body.innerHTML = '<p>shown</p>'; return page.screenshot(); });
          --- test/a.node.ts
          import { expect, it } from 'vitest';
          import { inNode } from '../src/a';
          it('negates', () => expect([inNode(1), typeof document]).toEqual([-1, 'undefined']));`,
          vitest,
        ).onNewMachine();
        project.commit();
        run = await judged(project, 'src');
      });

      it('judges in warm workers of both kinds, with the mutant on from the import', () => {
        assertNoFreshRuns(run);
        for (const name of [': + → -', 'inNode: -n → +n'])
          assert.equal(run.named(name).status, 'Killed', name);
      });

      it('gives coverage and classes, with values and places', () => {
        assert.equal(
          run.expectGap('over: > → >=', 'not-infected', '`total 20`') &&
            run.named('over: > → >=').coveredBy.length,
          1,
        );
        run.expectGap("label: 'n=' → ''", 'not-judged', '`test/a.page.ts:7`', '`"3"` instead of `"n=3"`');
        run.expectGap('unused: true → false', 'unreached');
        run.expectGap('rate: * → /', 'unreached');
      });

      it('detects an unhandled rejection and an endless loop, and leaves nothing stored to the next mutant', () => {
        const names = ['float: isLost → true', 'spin: -- → ++', 'remember: body → {}'];
        assert.deepEqual(
          names.map((name) => run.named(name).status),
          ['Killed', 'Timeout', 'Killed'],
        );
      });

      it('gets the same verdict from a fresh run, and leaves no screenshot and no browser', async () => {
        const { stdout, stderr } = await project.run('gaps', '--mutant', run.named('remember: body → {}').id);
        assert.match(stdout, /Verified 1 verdict .* 0 disagreements/, stderr);
        assert.equal(project.git('status', '--porcelain'), '');
        assertNoBrowserLeft(project);
      });
    },
  );

describeInBrowser('browser mode', { isMatrix: true }, () => {
  it('ends a page that does not answer, and goes on after one that has died or was left', async () => {
    const project = browserProject(`${configWith()}
      --- src/a.js
      export const blocks = false;
      export const dies = false;
      export const leaves = false;
      export const idle = false;
      --- test/a.test.js
      import { it } from 'vitest';
      import { cdp } from 'vitest/browser';
      import * as a from '../src/a.js';
      it('goes on', { timeout: 500 }, async () => {
        while (a.blocks);
        if (a.dies) await cdp().send('Page.crash');
        if (a.leaves) await new Promise(() => location.assign('about:blank'));
      });`).onNewMachine();
    const { mutants } = await judged(project, 'src');
    assert.deepEqual(
      mutants.map(({ status }) => status),
      ['Timeout', 'Killed', 'Killed', 'Survived'],
    );
    assertNoBrowserLeft(project);
  });

  it('leaves no browser when it is killed while a page does not answer', async () => {
    const project = browserProject(`${configWith()}
      --- src/a.js
      export const one = () => 1 + 0;
      --- test/a.test.js
      import { it } from 'vitest';
      import { commands } from 'vitest/browser';
      import '../src/a.js';
      it('blocks', async () => { await commands.writeFile('started', ''); for (;;); });`).onNewMachine();
    const { child } = project.start(['gaps']);
    await eventually(() => assert.ok(project.has('started')));
    child.kill('SIGKILL');
    await eventually(() => assertNoBrowserLeft(project));
  });

  it('gives fresh runs to code that a web worker loads', async () => {
    const project = browserProject(`${configWith()}
      --- src/a.js
      export const sum = 2 + 3;
      --- test/worker.js
      import { sum } from '../src/a.js';
      postMessage(sum);
      --- test/a.test.js
      import { expect, it } from 'vitest';
      it('sums', async () => {
        const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
        expect((await new Promise((done) => (worker.onmessage = worker.onerror = done))).data).toBe(5);
      });`);
    await expectVerdicts(project, { '+ → -': 'Killed' }, 'src');
  });

  it('keeps a mutant from files and servers that the tests do not use, and from snapshots', async () => {
    const asked: string[] = [];
    const servers = ['own', 'other'].map((name) =>
      createServer((_, response) => {
        asked.push(name);
        response.setHeader('Access-Control-Allow-Origin', '*').end();
      }).listen(0, '127.0.0.1'),
    );
    await Promise.all(servers.map((server) => once(server, 'listening')));
    const [own, other] = servers.map(
      (server) => `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    );
    const project = browserProject(`${configWith()}
      --- precious.txt
      keep
      --- src/a.js
      export function writes() { return false; }
      export function sends() { return false; }
      export function shows() { return false; }
      --- test/a.test.js
      import { expect, it } from 'vitest';
      import { commands } from 'vitest/browser';
      import * as a from '../src/a.js';
      it('writes', async () => { if (a.writes()) await commands.writeFile('precious.txt', 'lost'); });
      it('sends', () => fetch(a.sends() ? '${other}' : '${own}', { method: 'POST' }));
      it('shows', () => { if (a.shows()) expect(1).toMatchSnapshot(); });`).withoutSandbox();
    try {
      await expectVerdicts(project, {
        'writes: false → true': 'Pending',
        'sends: false → true': 'Pending',
        'sends: body → {}': 'Survived',
        'shows: false → true': 'Killed',
      });
    } finally {
      for (const server of servers) server.close().closeAllConnections();
    }
    assert.deepEqual([project.read('precious.txt'), [...new Set(asked)]], ['keep\n', ['own']]);
  });

  it('runs the files that share a frame as one', async () => {
    const project = browserProject(`${configWith('isolate: false, fileParallelism: false')}
      --- src/lock.js
      export const held = new Set();
      export const release = () => void held.clear();
      --- test/takes.test.js
      import { it } from 'vitest';
      import { held, release } from '../src/lock.js';
      it('takes the lock, and releases it without looking whether that has worked', () => { held.add(1); release(); });
      --- test/free.test.js
      import { expect, it } from 'vitest';
      import { held } from '../src/lock.js';
      it('is free', () => expect(held.size).toBe(0));`);
    assertNoFreshRuns(await expectVerdicts(project, { 'void held.clear() → undefined': 'Killed' }));
  });

  it('closes a gap with a test that passes in the browser, and fails on its mutant', async () => {
    const project = browserProject(`${configWith()}
      --- src/a.js
      export const fee = (total) => (total > 100 ? 0 : document.childElementCount);
      --- test/a.test.js
      import { expect, it } from 'vitest';
      import { fee } from '../src/a.js';
      it('is waived for a large order', () => {
        expect(fee(200)).toBe(0);
        expect(fee(20)).toBe(1);
      });`);
    const run = await closed(project, '--write');
    assert.deepEqual(run.testFor('fee: > → >=').body, ['expect(fee(100)).toBe(1);']);
    assert.match(plainRun(project, run.named('fee: > → >=')).output, /1 failed.*1 passed/);
  });
});
