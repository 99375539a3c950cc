// What leans on vitest's private API, on every version.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import path from 'node:path';
import { Project, REPOSITORY } from '../support/project';
import { assertNoFreshRuns, expectVerdicts } from '../support/verdicts';
import { describeEachVitest } from '../support/versions';

describeEachVitest('judging', (vitest) => {
  it('has the mutant on from the import, and runs files whole and in order', async () => {
    const project = new Project(
      `
      --- src/a.ts
      export const LIMIT = 2 + 3;
      export const cases = () => ['one'];
      let lazy;
      export const first = () => (lazy ??= 4 * 2);
      const cache = new Map();
      export function fill(key) { cache.set(key, 10 - 1); }
      export const cached = (key) => cache.get(key);
      export const loose = (n) => n > 100;
      export const unused = () => true;
      --- a.test.ts
      import { describe, expect, it } from 'vitest';
      import * as a from './src/a';
      describe('a', () => {
        const cases = a.cases();
        it('sees the describe body', () => expect(cases).toEqual(['one']));
        it('sees the import', () => expect(a.LIMIT).toBe(5));
        it('fills', () => { a.first(); a.fill('k'); });
        it('asserts', () => expect([a.first(), a.cached('k')]).toEqual([8, 9]));
        it('is loose', () => expect(a.loose(1)).toBe(false));
      });`,
      { vitest },
    );
    const run = await expectVerdicts(project, {
      '+ → -': 'Killed',
      "'one' → ''": 'Killed',
      '* → /': 'Killed',
      '- → +': 'Killed',
      '> → >=': 'Survived',
      '> → <=': 'Killed',
      'true → false': 'NoCoverage',
    });
    assertNoFreshRuns(run);
    assert.equal(run.mutants.find(({ description }) => description === '> → >=')!.coveredBy.length, 1);
    assert.equal(run.mutants.find(({ description }) => description === '+ → -')!.coveredBy.length, 5);
  });

  it('detects a failure outside any assertion', async () => {
    const project = new Project(
      `
      --- src/a.ts
      export const loads = ({ a: { b: 1 } }).a.b;
      export const hook = () => true;
      export const floats = (ok) => { if (ok === 'yes') return; Promise.reject(new Error('floating')); };
      export const exits = (n) => { if (n < 1) process.exit(1); };
      export const dies = (n) => { if (n > 1) process.kill(process.pid, 'SIGKILL'); };
      --- a.test.ts
      import { afterAll, it } from 'vitest';
      import * as a from './src/a';
      afterAll(() => { if (!a.hook()) throw new Error('hook'); });
      it('calls', () => { a.floats('yes'); a.exits(1); a.dies(1); });`,
      { vitest },
    );
    const expected = {
      'drop field a': 'Killed',
      'true → false': 'Killed',
      '=== → !==': 'Killed',
      '< → <=': 'Killed',
      '> → >=': 'Killed',
      'drop field b': 'Survived',
    };
    assertNoFreshRuns(await expectVerdicts(project, expected));
  });

  it('lets no mutant see what a failing test left behind', async () => {
    const project = new Project(
      `
      --- src/a.ts
      export const sum = (a, b) => a + b;
      export const loose = (n) => n > 100 || n < -100;
      --- src/dep.ts
      export const name = 'real';
      --- a.test.ts
      import os from 'node:os';
      import { expect, it, vi } from 'vitest';
      import { loose, sum } from './src/a';
      it('finds all as new', async () => {
        loose(1);
        await new Promise((resolve) => setTimeout(resolve, 5));
        expect([globalThis.left, process.env.LEFT, [].left, expect.toBeLeft, globalThis.ticked].filter(Boolean)).toEqual([]);
        expect([vi.isFakeTimers(), os.type() === 'left', process.cwd() === os.tmpdir()]).toEqual([false, false, false]);
        expect((await import('./src/dep')).name).toBe('real');
      });
      it('leaves a mess when it fails', () => {
        if (sum(1, 2) === 3) return;
        globalThis.left = Array.prototype.left = process.env.LEFT = 'left';
        expect.extend({ toBeLeft: () => ({ pass: true }) });
        setInterval(() => (globalThis.ticked = true), 1);
        process.on('unhandledRejection', () => {});
        process.chdir(os.tmpdir());
        os.type = () => 'left';
        vi.doMock('./src/dep', () => ({ name: 'left' }));
        vi.useFakeTimers();
        throw new Error('wrong sum');
      });`,
      { vitest },
    );
    const expected = { '+ → -': 'Killed', '> → >=': 'Survived', '< → <=': 'Survived', '|| → &&': 'Survived' };
    assertNoFreshRuns(await expectVerdicts(project, expected));
  });

  it('does not wait for a test after an unhandled error has failed the run', async () => {
    const project = new Project(
      `
      --- src/a.ts
      // Stryker disable ArrowFunction
      export const sum = (a, b) => a + b;
      --- a.test.ts
      import { it } from 'vitest';
      import { sum } from './src/a';
      // It cannot be removed, so each run gets a new worker.
      Object.defineProperty(globalThis, 'once', { value: 1 });
      it('waits', () => new Promise((done) => void (sum(1, 2) === 3 ? done() : Promise.reject(new Error('wrong')))), 3_600_000);`,
      { vitest },
    );
    const run = await expectVerdicts(project, { '+ → -': 'Killed' }, '--no-witnesses');
    assert.match(project.read('.ts-oracle/gaps/results.json'), /Unhandled: Error: wrong/);
    assertNoFreshRuns(run);
  });

  it('gives each run new instances of the packages in node_modules', async () => {
    const project = new Project(
      `
      --- node_modules/memo/package.json
      { "name": "memo", "type": "module", "main": "index.js" }
      --- node_modules/memo/index.js
      import 'user';
      import 'registry';
      export { keep } from './store.js';
      --- node_modules/memo/store.js
      const values = new Map();
      export const keep = (key, value) => (values.has(key) ? values : values.set(key, value)).get(key);
      --- node_modules/registry/package.json
      { "name": "registry", "main": "index.js" }
      --- node_modules/registry/index.js
      const names = new Set();
      exports.size = () => names.size;
      exports.register = (name) => { if (names.has(name) && name !== 'a') throw new Error('taken'); names.add(name); };
      --- node_modules/user/index.js
      exports.size = require('registry').size.call(null);
      --- src/a.ts
      import { keep } from 'memo';
      import { register } from 'registry';
      export const total = (n) => keep(0, n * 2);
      export function enrol(n, m) { register(n > 1 || m < 1 ? 'b' : 'a'); }
      --- a.test.ts
      import { expect, it } from 'vitest';
      import { enrol, total } from './src/a';
      it('totals', () => expect(total(3)).toBe(6));
      it('enrols', () => enrol(1, 1));`,
      { vitest },
    );
    const expected = { '* → /': 'Killed', '> → >=': 'Survived', '> → <=': 'Survived', '< → <=': 'Survived' };
    assertNoFreshRuns(await expectVerdicts(project, expected));
  });

  it('follows projects, aliases, linked packages, setup files, mocks, jsdom and the threads pool', async () => {
    const project = new Project(
      `
      --- vitest.${vitest === '2' ? 'workspace' : 'config'}.js
      export default ${vitest === '2' ? "['packages/*']" : "{ test: { projects: ['packages/*'] } }"};
      --- packages/core/package.json
      { "name": "core", "type": "module", "main": "src/index.ts" }
      --- packages/core/vitest.config.js
      export default { test: { pool: 'threads', globals: true, setupFiles: ['./prepare.ts'], alias: { '@': import.meta.dirname + '/src' } } };
      --- packages/core/prepare.ts
      globalThis.factor = 3;
      --- packages/core/src/index.ts
      import { rate } from './rate';
      export const price = (n) => n * rate();
      export const onlyForWeb = (n) => n - 1;
      --- packages/core/src/rate.ts
      export const rate = () => 1 + 1;
      --- packages/core/mocked.test.ts
      import { isMainThread } from 'node:worker_threads';
      import { price } from '@/index';
      vi.mock('@/rate', () => ({ rate: () => factor }));
      it('is mocked', () => expect([price(2), isMainThread]).toEqual([6, false]));
      --- packages/core/real.test.ts
      import { rate } from '@/rate';
      it('is real', () => expect(rate()).toBe(2));
      --- packages/web/vitest.config.js
      export default { test: { environment: 'jsdom' } };
      --- packages/web/tsconfig.json
      { "compilerOptions": { "jsx": "react", "jsxFactory": "h" } }
      --- packages/web/src/view.tsx
      import { onlyForWeb } from 'core';
      const h = (tag, _, text) => Object.assign(document.createElement(tag), { textContent: text });
      export function show(n) { document.body.append(<p>{n > 100 ? 'many' : onlyForWeb(n)}</p>); localStorage.seen = 1; }
      --- packages/web/view.test.ts
      import { expect, it } from 'vitest';
      import { show } from './src/view';
      it('shows', () => { expect(localStorage.length).toBe(0); show(5); expect(document.body.innerHTML).toBe('<p>4</p>'); });
      --- packages/web/node.test.ts
      // @vitest-environment node
      import { expect, it } from 'vitest';
      import { onlyForWeb } from 'core';
      it('has no window', () => expect([typeof window, typeof onlyForWeb]).toEqual(['undefined', 'function']));`,
      { vitest },
    );
    project.link('node_modules/core', project.path('packages/core'));
    project.link('node_modules/jsdom', path.join(REPOSITORY, 'node_modules', 'jsdom'));
    const run = await expectVerdicts(project, {
      '* → /': 'Killed',
      '+ → -': 'Killed',
      '- → +': 'Killed',
      '> → >=': 'Survived',
      '> → <=': 'Killed',
    });
    assertNoFreshRuns(run);
    assert.ok(!run.mutants.some(({ file }) => file.endsWith('prepare.ts')));
  });

  it('compares snapshots and never writes them', async () => {
    const project = new Project(
      `
      --- src/a.ts
      export const outline = () => 1 + 1;
      export const inline = () => 2 * 3;
      export const wanted = () => true;
      --- __snapshots__/a.test.ts.snap
      // Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html
      // Lost if this file is ever rewritten.

      exports[\`file 1\`] = \`2\`;

      exports[\`maybe 1\`] = \`1\`;
      --- a.test.ts
      import { expect, it } from 'vitest';
      import * as a from './src/a';
      it('file', () => expect(a.outline()).toMatchSnapshot());
      it('inline', () => expect(a.inline()).toMatchInlineSnapshot(\`6\`));
      it('maybe', () => { if (a.wanted()) expect(1).toMatchSnapshot(); });`,
      { vitest },
    );
    // Only from vitest 4 on does an obsolete snapshot fail a fresh run.
    const obsolete = Number(vitest) < 4 ? 'Survived' : 'Killed';
    await expectVerdicts(project, { '+ → -': 'Killed', '* → /': 'Killed', 'true → false': obsolete });
    const { stdout } = await expectVerdicts(
      project,
      { 'true → false': obsolete },
      'src/a.ts#wanted',
      '--verify',
    );
    assert.match(stdout, /Verified 2 verdicts in a fresh run: 0 disagreements/);
  });

  it('serves CommonJS that Node loads itself', async () => {
    const project = new Project(
      `
      --- package.json
      { "scripts": { "test": "vitest run --globals" } }
      --- lib/a.js
      const { twice } = require('./b.cjs');
      let calls = 0;
      module.exports = { next: (n) => twice(n) + ++calls, loose: (n) => n > 100 };
      --- lib/b.cjs
      exports.twice = (n) => n * 2;
      --- a.test.js
      const { next, loose } = require('./lib/a');
      it('counts', () => expect([next(3), loose(1)]).toEqual([7, false]));`,
      { vitest },
    );
    assertNoFreshRuns(
      await expectVerdicts(project, { '* → /': 'Killed', '++ → --': 'Killed', '> → >=': 'Survived' }),
    );
  });

  it('names a failing test, with a line that replays it when pasted', async () => {
    const project = new Project(
      `
      --- src/a.ts
      export const one = () => 1;
      --- it's [odd].test.ts
      import { describe, expect, it } from 'vitest';
      describe('a/b (c)', () => {
        it.each([1, 2])("[x]+? it's $HOME \`%i\`", (n) => expect(n).toBe(1));
      });`,
      { vitest },
    );
    const { code, stderr } = await project.run('gaps', '--fail-on-gaps');
    assert.equal(code, 2);
    assert.match(stderr, /FAIL it's \[odd\]\.test\.ts > a\/b \(c\) > \[x\]\+\? .*2.*expected 2 to be 1/);
    const replay = /Replay: (.*)/.exec(stderr)![1];
    const env = { ...process.env, NO_COLOR: '1' };
    assert.throws(
      () => execSync(replay, { cwd: project.root, env, stdio: 'pipe' }),
      (error: { stdout: Buffer }) => /1 failed \| 1 skipped/.test(String(error.stdout)),
    );
  });
});
