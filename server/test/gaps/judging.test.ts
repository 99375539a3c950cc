import assert from 'node:assert/strict';
import { freePort } from '../support/ports';
import { Project } from '../support/project';
import { expectVerdicts } from '../support/verdicts';

describe('a mutant that does not end', () => {
  it('is stopped: loops, recursion, memory and promises', async () => {
    const project = new Project(`
      --- vitest.config.js
      export default { test: { testTimeout: 1500 } };
      --- src/a.ts
      export function spin() { for (let i = 0; i < 3; i++) try { JSON.parse(1) } catch {} }
      export const recurse = (n) => (n === 0 ? 0 : 1 + recurse(n - 1));
      export function hoard(n) { const all = []; while (all.length !== n) all.push(new Array(1e5).fill(0), 0); }
      export const wait = () => new Promise((resolve) => { resolve(); });
      export function long(step) { let n = 0; for (let i = 0; i < 3e5; i += step * 1000) n = 1; return n; }
      --- a.test.ts
      import { expect, it } from 'vitest';
      import * as a from './src/a';
      it('ends', async () => { a.spin(); a.recurse(2); a.hoard(2); await a.wait(); expect(a.long(1000)).toBe(1); });`);
    project.withVariables({ NODE_OPTIONS: '--max-old-space-size=768' });
    const expected = {
      '++ → --': 'Timeout',
      'recurse: - → +': 'Killed',
      'hoard: skip all.push(new Array(1e5).fill(0), 0)': 'Timeout',
      'skip resolve()': 'Timeout',
      // 300,000 turns in place of one, but it ends.
      'long: * → /': 'Survived',
    };
    const run = await expectVerdicts(project, expected);
    assert.match(
      run.mutants.find(({ description }) => description === '++ → --')!.statusReason!,
      /times the steps/,
    );
  });

  it('is stopped by the clock where no step is counted, and the run goes on', async () => {
    const project = new Project(`
      --- vitest.config.js
      export default { test: { testTimeout: 200 } };
      --- src/a.ts
      export const blowsUp = (text) => /^(a+)+b|^a/.test(text.slice(0, 3));
      --- a.test.ts
      import { expect, it } from 'vitest';
      import { blowsUp } from './src/a';
      it('matches', () => expect(blowsUp('a'.repeat(60))).toBe(true));`);
    await expectVerdicts(project, { 'drop .slice()': 'Timeout', 'regex a+ → a': 'Survived' });
  });
});

describe('a verdict', () => {
  it('is no timeout for a lost cache that the tests can afford', async () => {
    const project = new Project(`
      --- src/a.ts
      const known = new Map([[0, 0], [1, 1]]);
      export function fib(n) {
        const value = known.get(n) ?? fib(n - 1) + fib(n - 2);
        known.set(n, value);
        return value;
      }
      --- a.test.ts
      import { expect, it } from 'vitest';
      import { fib } from './src/a';
      it('is right', { timeout: 100_000 }, () => expect(fib(35)).toBe(9227465));`);
    await expectVerdicts(project, { 'skip known.set(n, value)': 'Survived' }, 'src/a.ts:4');
  });

  it('tells tests apart by their place, also concurrent and retried ones', async () => {
    const project = new Project(`
      --- src/a.ts
      export const one = () => 1 + 0;
      export const two = () => 1 * 2;
      --- a.test.ts
      import { describe, expect, it } from 'vitest';
      import { one, two } from './src/a';
      let tries = 0;
      it('same', { retry: 2 }, () => expect(++tries).toBe(one() + 1));
      it('same', () => expect(two()).toBe(2));
      describe.concurrent('together', () => it.each([1, 2])('same', async () => { await null; one(); }));`);
    const { mutants } = await expectVerdicts(project, { '+ → -': 'Survived', '* → /': 'Killed' });
    const { tests } = JSON.parse(project.read('.ts-oracle/gaps/results.json')).testFiles['a.test.ts'];
    const places = (ids: string[]) =>
      ids.map((id) => tests.find((test: { id: string }) => test.id === id).position);
    assert.deepEqual(places(mutants.find(({ description }) => description === '+ → -')!.coveredBy), [
      '0',
      '2.0',
      '2.1',
    ]);
    assert.deepEqual(places(mutants.find(({ description }) => description === '* → /')!.killedBy!), ['1']);
  });

  it('is not a kill when an earlier mutant spoilt the test worker in a way that cannot be seen', async () => {
    const project = new Project(`
      --- src/a.ts
      export const sum = (a, b) => a + b;
      export const loose = (n) => n > 100 || n < -100;
      --- a.test.ts
      import { inspect } from 'node:util';
      import { expect, it } from 'vitest';
      import { loose, sum } from './src/a';
      it('prints', () => { loose(1); expect(inspect([[1]])).toBe('[ [ 1 ] ]'); });
      it('sums', () => { inspect.defaultOptions.depth = 0; expect(sum(1, 2)).toBe(3); inspect.defaultOptions.depth = 2; });`);
    await expectVerdicts(project, { '+ → -': 'Killed', '> → >=': 'Survived', '|| → &&': 'Survived' });
  });

  it('is true for a file that cannot run twice in one process', async () => {
    const project = new Project(`
      --- src/a.ts
      export const big = (n) => n > 100;
      --- a.test.ts
      import { inspect } from 'node:util';
      import { expect, it } from 'vitest';
      import { big } from './src/a';
      it('counts', () => expect([++inspect.defaultOptions.depth, big(1)]).toEqual([3, false]));`);
    const { stderr } = await expectVerdicts(project, { '> → >=': 'Survived', '> → <=': 'Killed' });
    assert.match(stderr, /1 test file cannot run twice in one process, such as a\.test\.ts/);
  });

  it('is not a kill when two workers want one port or one path', async () => {
    const port = await freePort();
    const project = new Project(`
      --- .gitignore
      node_modules
      out
      --- src/a.ts
      export const loose = (n) => n > 100 || n < -100;
      --- port.test.ts
      import { once } from 'node:events';
      import { createServer } from 'node:net';
      import { it } from 'vitest';
      import { loose } from './src/a';
      it('listens', async () => {
        loose(1);
        const server = createServer().listen(${port}, '127.0.0.1');
        await once(server, 'listening');
        await new Promise((resolve) => setTimeout(resolve, 60));
        await once(server.close(), 'close');
      });
      --- path.test.ts
      import fs from 'node:fs';
      import { it } from 'vitest';
      import { loose } from './src/a';
      it('locks', async () => {
        loose(1);
        fs.mkdirSync('out');
        await new Promise((resolve) => setTimeout(resolve, 60));
        fs.rmdirSync('out');
      });`);
    const { mutants } = await expectVerdicts(project, { '> → >=': 'Survived' }, '--workers', '2');
    assert.deepEqual([...new Set(mutants.map(({ status }) => status))], ['Survived']);
  });
});
