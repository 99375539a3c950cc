// What holds whichever runner a project uses. The first suite takes each way to compile; the others each runner.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { judged, type Judged } from '../support/gaps';
import { freePort } from '../support/ports';
import type { Project } from '../support/project';
import {
  alsoOnNode22,
  describeEach,
  EVERY_RUNNER_AND_NODE,
  FURTHER_RUNNERS,
  projectFor,
  SETUPS,
  type Runner,
} from '../support/runners';
import { assertNoFreshRuns, expectVerdicts } from '../support/verdicts';

function testsBehind(project: Project, ids: string[] = []): { titles: string[]; position: string }[] {
  const files = Object.values<{ tests: { id: string; titles: string[]; position: string }[] }>(
    JSON.parse(project.read('.ts-oracle/gaps/results.json')).testFiles,
  );
  return files.flatMap(({ tests }) => tests.filter(({ id }) => ids.includes(id)));
}

// Node 22 has other hooks for loading modules. vitest has a loader of its own, and version 5 is tested there.
const { vitest, vitest2, tsJest, tsNodeMocha, jasmine, ava, bun, reactScripts, ...others } = SETUPS;
const EVERY_SETUP = [
  vitest,
  vitest2,
  tsJest,
  tsNodeMocha,
  jasmine,
  ava,
  bun,
  reactScripts,
  ...Object.values(others).map(alsoOnNode22),
];

describeEach('every set-up', EVERY_SETUP, (setup) => {
  let project: Project;
  let run: Judged;
  const typed = setup.extension === 'ts' ? ': number' : '';

  before(async () => {
    project = projectFor(
      setup,
      `
      --- src/a.x
      import { memo } from 'memo';
      export const LIMIT${typed} = 2 + 3;
      const cache = new Map();
      export function fill(key) { cache.set(key, 9); }
      export const cached = (key) => cache.get(key);
      export const remembered = () => memo(4 * 2);
      export const over = (total${typed}) => total > 100;
      export const label = (n) => 'n=' + n;
      export const unused = () => true;
      --- node_modules/memo/package.json
      { "main": "index.js" }
      --- node_modules/memo/index.js
      let first;
      exports.memo = (value) => (first ??= value);
      --- test/a.test.x
      describe('a/b (c)', () => {
        const limit = a.LIMIT;
        it('sees the describe body', () => assert.equal(limit, 5));
        it('fills', () => a.fill('k'));
        it('same', () => assert.equal(a.cached('k'), 9));
        it('same', () => assert.equal(a.remembered(), 8));
      });
      --- test/b.test.x
      it('compares', () => assert.equal(a.over(20), false));
      it('labels', () => assert.match(a.label(3), /3/));`,
    );
    run = await judged(project);
  });

  it('has the mutant on from the import, and runs the tests in order on new modules and packages', () => {
    assertNoFreshRuns(run);
    for (const name of [': + → -', 'fill: skip cache.set(key, 9)', 'remembered: * → /'])
      assert.equal(run.named(name).status, 'Killed', name);
  });

  it('tells tests of one name apart', () => {
    const [first, second] = ['fill: body → {}', 'remembered: * → /'].map(
      (name) => testsBehind(project, run.named(name).killedBy)[0],
    );
    for (const { titles } of [first, second])
      assert.deepEqual(
        titles.map((title) => title.replace(/·+$/, '')),
        setup === ava ? ['same'] : ['a/b (c)', 'same'],
      );
    assert.notEqual(first.position, second.position);
  });

  it('gives classes, with values and places', () => {
    run.expectGap('over: > → >=', 'not-infected', '`total 20`');
    // Bun leaves a call that ends a function out of the stack.
    const place = `\`test/b.test.${setup.extension}${setup === bun ? '' : ':3'}\``;
    run.expectGap("label: 'n=' → ''", 'not-judged', place, '`"3"` instead of `"n=3"`', '`labels`');
    run.expectGap('unused: true → false', 'unreached');
  });

  it('gets the same verdict from a fresh run', async () => {
    const { stdout, stderr } = await project.run('gaps', '--mutant', run.named('remembered: * → /').id);
    assert.match(stdout, /Verified \d verdicts? .* 0 disagreements/, stderr);
  });
});

/** A test that fakes the clock and mocks a core module, and undoes neither if `check` throws. */
const BY_HAND = `const real = [setTimeout, os.arch]; globalThis.setTimeout = os.arch = () => 'mock'; check(); [globalThis.setTimeout, os.arch] = real;`;
const MOCKING: Record<Runner, string> = {
  jasmine: `jasmine.clock().install(); spyOn(os, 'arch').and.returnValue('mock'); check(); jasmine.clock().uninstall();`,
  ava: BY_HAND,
  bun: BY_HAND,
  vitest: `const { vi } = await import('vitest'); vi.useFakeTimers(); vi.spyOn(os, 'arch').mockReturnValue('mock');
    check(); vi.useRealTimers(); vi.restoreAllMocks();`,
  jest: `jest.useFakeTimers(); jest.spyOn(os, 'arch').mockReturnValue('mock'); check(); jest.useRealTimers(); jest.restoreAllMocks();`,
  mocha: BY_HAND,
  'node:test': `const { mock } = await import('node:test'); mock.timers.enable({ apis: ['setTimeout'] });
    mock.method(os, 'arch', () => 'mock'); check(); mock.reset();`,
};

/** A test that passes only at its second try, and two that run at once where the runner can do that. */
const NOT_RETRIED = `it('again', () => { tries++; a.one(); }); it('both', together); it('both', together);`;
const RETRIED: Record<Runner, string> = {
  jasmine: NOT_RETRIED,
  ava: NOT_RETRIED,
  bun: `it('again', () => void a.one()); it.concurrent.each([1, 2])('both', () => together());`,
  vitest: `it('again', { retry: 1 }, flaky); it.concurrent.each([1, 2])('both', together);`,
  jest: `jest.retryTimes(1); it('again', flaky); it.concurrent.each([1, 2])('both', () => together());`,
  mocha: `it('again', flaky).retries(1); it('both', together); it('both', together);`,
  'node:test': `it('again', { todo: true }, flaky);
    describe('all', { concurrency: true }, () => { it('both', together); it('both', together); });`,
};

describeEach('every runner', [...EVERY_RUNNER_AND_NODE, ...FURTHER_RUNNERS], (setup) => {
  const { runner, extension } = setup;

  it('detects what fails outside an assertion or does not end, and leaves nothing to the next mutant', async () => {
    const project = projectFor(
      setup,
      `
      --- src/a.x
      export const loads = [1][0].toFixed;
      export const ready = () => true;
      export function floats(isLost) { if (isLost) Promise.reject(new Error()); }
      export function exits(n) { if (n) process.exit(1); }
      export function spin(i) { while (i) i--; }
      export const recurse = (n) => n && recurse(n - 1);
      export function hoard(all) { for (let n = 2; n; n--) all.push(Array(1e5).fill(0)); }
      export const wait = (resolve) => resolve(void 0);
      export const sum = (x, y) => x + y;
      export const loose = (n) => n > 100;
      --- test/a.test.x
      import os from 'node:os';
      beforeEach(() => { if (!a.ready()) throw new Error('not ready'); });
      it('finds all as new', async () => {
        a.loose(1);
        assert.deepEqual([globalThis.left, process.env.LEFT, [].left], [undefined, undefined, undefined]);
        assert.deepEqual([process.listenerCount('left'), os.arch()], [0, process.arch]);
        await new Promise((done) => setTimeout(done, 2));
        assert.equal(globalThis.ticked, undefined);
      });
      it('calls', async () => {
        a.floats(false); a.exits(0); a.spin(3); a.recurse(2); a.hoard([]);
        await new Promise(a.wait);
        await new Promise((done) => setTimeout(done, 5));
      });
      it('leaves a mess when it fails', async () => {
        globalThis.left = process.env.LEFT = Array.prototype.left = 'yes';
        process.on('left', () => {});
        const timer = setInterval(() => (globalThis.ticked = true), 1);
        const check = () => assert.equal(a.sum(1, 2), 3);
        ${MOCKING[runner]}
        clearInterval(timer);
        process.removeAllListeners('left');
        delete globalThis.left; delete process.env.LEFT; delete Array.prototype.left;
      });`,
    );
    const expected = {
      '[1] → []': 'Killed',
      'ready: true → false': 'Killed',
      'isLost → true': 'Killed',
      'exits: n → true': 'Killed',
      'spin: -- → ++': 'Timeout',
      'recurse: - → +': 'Killed',
      'hoard: -- → ++': 'Timeout',
      // These fail a test that nothing is left to wake.
      'wait: resolve(void 0) → undefined': runner === 'node:test' || runner === 'ava' ? 'Killed' : 'Timeout',
      'sum: + → -': 'Killed',
      '> → >=': 'Survived',
      '> → <=': 'Survived',
    };
    assertNoFreshRuns(await expectVerdicts(project, expected, '--workers', '2'));
  });

  it('follows retried and concurrent tests, guards writes and ports, and knows built output', async () => {
    const project = projectFor(
      setup,
      `
      --- precious.txt
      keep
      --- src/a.x
      export const one = () => 1 + 0;
      export const target = (isReal) => (isReal ? 'precious.txt' : draft);
      export const loose = (n) => n > 100;
      const draft = 'out/draft.txt';
      --- src/built.x
      export const two = () => 1 * 2;
      --- dist/built.js
      globalThis.two = () => 1 * 2;
      --- out/.keep
      --- test/a.test.x
      import '../dist/built.js';
      let tries = 0;
      const flaky = () => assert.equal(++tries, a.one() + 1);
      const together = async () => { await null; a.one(); };
      ${RETRIED[runner]}
      --- test/b.test.x
      import { once } from 'node:events';
      import fs from 'node:fs';
      import { createServer } from 'node:net';
      it('writes', () => { fs.writeFileSync(a.target(false), ''); fs.rmSync(a.target(false)); });
      it('listens', async () => {
        a.loose(1);
        const server = createServer().listen(${await freePort()}, '127.0.0.1');
        await once(server, 'listening');
        await new Promise((resolve) => setTimeout(resolve, 40));
        await once(server.close(), 'close');
      });`,
    );
    const expected = {
      '+ → -': 'Survived',
      'isReal → true': 'Pending',
      '> → >=': 'Survived',
      '> → <=': 'Survived',
      '* → /': 'Pending',
    };
    project.withoutSandbox();
    const targets = [`src/a.${extension}:1-3`, `src/built.${extension}`];
    const run = await expectVerdicts(project, expected, ...targets, '--workers', '2');
    assertNoFreshRuns(run);
    assert.match(run.stderr, /The tests load the built dist\/built\.js/);
    assert.equal(project.read('precious.txt'), 'keep\n');
    const { coveredBy } = run.mutants.find(({ description }) => description === '+ → -')!;
    assert.deepEqual(
      testsBehind(project, coveredBy).map(({ titles }) => titles.at(-1)!.replace(/·+$/, '')),
      ['again', 'both', 'both'],
    );
  });

  it('is Pending where no test ran', async () => {
    const project = projectFor(
      setup,
      `
      --- src/a.x
      export const enabled = true;
      --- test/a.test.x
      (a.enabled ? it : ${runner === 'jasmine' ? 'xit' : 'it.skip'})('runs', () => {});`,
    );
    const { mutants } = await expectVerdicts(project, { 'true → false': 'Pending' });
    assert.equal(mutants[0].statusReason, 'No test ran with this mutant.');
  });

  it('names a failing test, with a line that replays it alone when pasted', async () => {
    const project = projectFor(
      setup,
      `
      --- src/a.x
      export const one = () => 1;
      --- test/a.test.x
      describe('a/b', () => {
        it("isn't (1) + [2]?", () => assert.equal(a.one(), 2));
        it('is another', () => console.log('ran', 'too'));
      });`,
    );
    const { code, stderr } = await project.run('gaps', '--fail-on-gaps');
    assert.equal(code, 2);
    assert.match(stderr, /^FAIL test\/a\.test\.\w+ > (?:a\/b > )?isn't \(1\) \+ \[2\]\?: /m);
    const replay = /Replay: (.*)/.exec(stderr)![1].replace('npx ', 'node_modules/.bin/');
    const replayed = spawnSync(replay, { shell: true, cwd: project.root, encoding: 'utf8' });
    assert.equal(replayed.status, runner === 'jasmine' ? 3 : 1);
    assert.match(replayed.stdout + replayed.stderr, /isn't \(1\) \+ \[2\]\?/);
    assert.doesNotMatch(replayed.stdout + replayed.stderr, /ran too/);
  });

  it('names a flaky test', async () => {
    const project = projectFor(
      setup,
      `
      --- src/a.x
      export const one = () => 1;
      --- test/a.test.x
      import fs from 'node:fs';
      it('flips', () => { fs.appendFileSync('runs', 'x'); assert.equal(fs.statSync('runs').size % 2, a.one()); });`,
    );
    assert.match(
      (await project.run('gaps')).stderr,
      /A test is flaky.*test\/a\.test\.\w+ > flips.*\n.*Replay: /,
    );
  });
});
