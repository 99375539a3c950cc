import assert from 'node:assert/strict';
import { closed } from '../support/closing';
import { judged } from '../support/gaps';
import { Project } from '../support/project';
import { install } from '../support/runners';
import { assertNoFreshRuns, expectVerdicts } from '../support/verdicts';
import { describeEachVitest, describeVersion } from '../support/versions';
import { assertAsWrittenIn } from '../support/written-in';

/** The larger file runs first. Only the other one can tell that the lock was not released. */
const LOCK = `
  --- src/lock.js
  export const held = new Set();
  export const release = () => void held.clear();
  --- test/takes.test.js
  import { held, release } from '../src/lock.js';
  it('takes the lock, and releases it without looking whether that has worked', () => { held.add(1); release(); });
  --- test/free.test.js
  import { held } from '../src/lock.js';
  it('is free', () => expect(held.size).toBe(0));
  `;

const BY_NAME =
  'sequence: { sequencer: class { sort = (all) => all.toSorted((a, b) => a.moduleId.localeCompare(b.moduleId)) } }';

function withConfig(fixture: string, options: string, vitest: string) {
  const project = new Project(fixture, { vitest });
  project.write({ 'vitest.config.js': `export default { test: { globals: true, ${options} } };` });
  project.git('add', '.');
  return project;
}

describeEachVitest('what one test file leaves for the next', (vitest) => {
  const SERIAL = 'isolate: false, fileParallelism: false';
  const inProject = `fileParallelism: false, projects: [{ test: { name: 'a', globals: true, ${SERIAL} } }]`;
  const CASES: Record<string, [options: string, status: string][]> = {
    2: [['poolOptions: { forks: { singleFork: true } }', 'Survived']],
    3: [
      ['poolOptions: { forks: { isolate: false, singleFork: true } }', 'Killed'],
      [
        "pool: 'threads', poolOptions: { threads: { isolate: false, maxThreads: 1, minThreads: 1 } }",
        'Killed',
      ],
      ['poolOptions: { forks: { singleFork: true } }', 'Survived'],
      [inProject, 'Survived'],
    ],
    4.1: [
      [`${SERIAL}, ${BY_NAME}`, 'Survived'],
      ['isolate: false, maxWorkers: 2', 'Survived'],
      [inProject, 'Killed'],
    ],
    5: [[inProject, 'Killed']],
  };
  for (const [options, status] of [[SERIAL, 'Killed'], ...(CASES[vitest] ?? [])])
    it(`is ${status === 'Killed' ? 'seen' : 'not seen'} with ${options}`, async () => {
      const project = withConfig(LOCK, options, vitest);
      const run = await judged(project, 'src');
      assertNoFreshRuns(run);
      assert.deepEqual([...new Set(run.mutants.map((mutant) => mutant.status))], [status]);
      assertAsWrittenIn(project, run.mutants.slice(0, 1));
    });
});

describeVersion('vitest 3.0', { isMatrix: true }, () => {
  it('stops a file at its first failure, and names that test', async () => {
    const project = new Project(
      LOCK.replace(
        '=> { held.add(1); release(); }',
        '=> { held.add(1); release(); expect(held.size).toBe(0); }',
      ),
      { vitest: null },
    );
    install(project, ['vitest'], 'vitest-3.0');
    project.write({ 'vitest.config.js': 'export default { test: { globals: true } };' });
    const run = await judged(project, 'src');
    assertNoFreshRuns(run);
    assert.match(run.mutants[0].statusReason!, /expected 1 to be \+?0/);
  });
});

describeVersion('vitest 2.0', { isMatrix: true }, () => {
  it('forgets the mocks of a run, and gives the verdicts of a fresh run of the chosen files', async () => {
    const project = new Project(
      `
      --- src/a.js
      export const sum = (x, y) => x + y;
      --- src/dep.js
      export const name = 'real';
      --- test/a.test.js
      import { expect, it, vi } from 'vitest';
      import { sum } from '../src/a.js';
      it('finds the real module, and mocks it', async () => {
        expect((await import('../src/dep.js')).name).toBe('real');
        vi.doMock('../src/dep.js', () => ({ name: 'left' }));
        await import('../src/dep.js');
        expect(sum(1, 0)).toBe(1);
      });
      --- test/other.test.js
      import { expect, it } from 'vitest';
      import { sum } from '../src/a.js';
      it('is not chosen', () => expect(sum(1, 2)).toBe(3));`,
      { vitest: null },
    );
    install(project, ['vitest'], 'vitest-2.0');
    const expected = { '+ → -': 'Survived', 'x + y → undefined': 'Killed' };
    const run = await expectVerdicts(project, expected, 'src/a.js', '--tests', 'test/a.*', '--verify');
    assert.doesNotMatch(run.stderr, /fresh run, which|cannot run twice/);
    assert.equal(run.mutants.find(({ status }) => status === 'Survived')!.coveredBy.length, 1);
    assert.match(run.stdout, /Verified 2 verdicts in a fresh run: 0 disagreements/);
  });
});

describe('vitest', () => {
  it('names the file and the test that kill, where files are run as one', async () => {
    const project = withConfig(LOCK, 'isolate: false, maxWorkers: 1', '4.1');
    const [{ killedBy, coveredBy }] = (await judged(project, 'src')).mutants;
    const { testFiles } = JSON.parse(project.read('.ts-oracle/gaps/results.json'));
    const idsIn = (file: string) => testFiles[file].tests.map(({ id }: { id: string }) => id);
    assert.deepEqual([coveredBy, killedBy], [idsIn('test/takes.test.js'), idsIn('test/free.test.js')]);
  });

  describe('with many files that run as one', () => {
    const idle = Array.from(
      { length: 10 },
      (_, index) => `--- test/idle-${index}.test.js\n  it('idles', () => {});`,
    );
    /** `sign.test.js` passes alone, and `needs.test.js` only after the larger `takes.test.js`. */
    const MANY = `${LOCK}${idle.join('\n  ')}
  --- src/sign.js
  export const flip = (n) => -n;
  export const loose = (n) => n + 1;
  --- src/needs.js
  export const twice = (n) => n * 2;
  --- test/sign.test.js
  import { flip, loose } from '../src/sign.js';
  it('flips', () => expect([flip(1), !!loose(5)]).toEqual([-1, true]));
  --- test/needs.test.js
  import { twice } from '../src/needs.js';
  it('needs', () => void (twice(1), globalThis.isSetUp.valueOf()));
  --- test/large.test.js
  // ${'-'.repeat(200)}
  it('sets up', () => void (globalThis.isSetUp = true));`;
    const OPTIONS = 'isolate: false, maxWorkers: 1';

    it('gives the verdicts of the whole, also where a file cannot run alone', async () => {
      const run = await expectVerdicts(
        withConfig(MANY, OPTIONS, '4.1'),
        {
          '-n → +n': 'Killed',
          '+ → -': 'Survived',
          '* → /': 'Survived',
          'void held.clear() → undefined': 'Killed',
        },
        'src',
      );
      assertNoFreshRuns(run);
    });

    it('takes neither a kill nor a write from a file that runs alone', async () => {
      const project = withConfig(
        `${MANY}
  --- src/memo.js
  export const memo = (n) => (globalThis.known ??= -n);
  --- src/store.js
  import { writeFileSync } from 'node:fs';
  export const save = (n) => { if (!globalThis.isSetUp) writeFileSync('saved', ''); return -n; };
  --- test/first.test.js
  // ${'-'.repeat(400)}
  it('comes first', () => void (globalThis.known = -1));
  --- test/memo.test.js
  import { memo } from '../src/memo.js';
  it('knows', () => expect(memo(1)).toBe(-1));
  --- test/store.test.js
  import { save } from '../src/store.js';
  it('saves', () => expect(save(1)).toBe(-1));`,
        OPTIONS,
        '4.1',
      );
      await expectVerdicts(
        project,
        { 'memo: -n → +n': 'NoCoverage', 'save: -n → +n': 'Killed' },
        'src/memo.js',
        'src/store.js',
      );
      assert.ok(!project.has('saved'));
    });

    it('shows the survivors of the nearest file before the whole has run', async () => {
      const { stderr } = await judged(withConfig(MANY, OPTIONS, '4.1'), 'src/sign.js');
      assert.match(stderr, /sign\.js:2 provisional[^]*pass test \(15 tests/);
    });
  });

  it('keeps globals from file to file in the single fork of version 3', async () => {
    const fixture = LOCK.replace('held = new Set()', 'held = (globalThis.held ||= new Set())');
    const project = withConfig(fixture, 'poolOptions: { forks: { singleFork: true } }', '3');
    const { mutants } = await judged(project, 'src/lock.js:2');
    assert.equal(mutants[0].status, 'Killed');
    assertAsWrittenIn(project, mutants.slice(0, 1));
  });

  it("loads a module of Node's with a DOM, after a served text has done without it", async () => {
    const project = withConfig(
      `
      --- src/a.js
      export const over = (n) => n > 100;
      --- src/rate.js
      export const net = (gross) => gross - 7;
      --- test/a.test.js
      import assert from 'node:assert/strict';
      import { over } from '../src/a.js';
      it('is over', () => {
        assert.equal(over(200), true);
      });
      `,
      "environment: 'jsdom'",
      '4.1',
    );
    install(project, ['jsdom']);
    assert.deepEqual((await closed(project, 'src')).open, []);
  });

  it('counts a test file in each project that has it', async () => {
    const project = withConfig(
      `
      --- src/far.js
      export const km = (n) => n + 1;
      export const mi = (n) => n * 3;
      --- test/far.test.js
      import * as far from '../src/far.js';
      it('converts', () => expect(far[process.env.UNIT](2)).toBe({ km: 3, mi: 6 }[process.env.UNIT]));
      `,
      "projects: ['km', 'mi'].map((UNIT) => ({ test: { name: UNIT, globals: true, env: { UNIT } } }))",
      '4.1',
    );
    assertNoFreshRuns(await expectVerdicts(project, { '+ → -': 'Killed', '* → /': 'Killed' }, 'src'));
  });

  it('hoists the mocks of a mutated file, and runs its in-source tests', async () => {
    const project = withConfig(
      `
      --- src/mail.js
      import { writeFileSync } from 'node:fs';
      export const send = () => writeFileSync('sent', '');
      --- src/invite.js
      import { vi } from 'vitest';
      import { send } from './mail.js';
      const { reply } = vi.hoisted(() => ({ reply: 'queued' }));
      vi.mock('./mail.js', () => ({ send: () => reply }));
      export const invite = () => send();
      const { it, expect } = import.meta.vitest ?? {};
      it?.('invites', () => expect(invite()).toBe('queued'));
      `,
      "includeSource: ['src/*.js']",
      '4.1',
    );
    const run = await expectVerdicts(project, { 'send() → undefined': 'Killed' }, 'src/invite.js');
    assertNoFreshRuns(run);
    assert.equal(run.mutants.length, 1);
  });

  it('takes a timer for the same value in each run, a fake one too', async () => {
    const project = withConfig(
      `
      --- src/poll.js
      export function real(tick) { return setTimeout(tick); }
      export function fake(tick) { return setInterval(tick); }
      --- test/poll.test.js
      import { fake, real } from '../src/poll.js';
      it('polls', () => clearTimeout(real(() => {})));
      it('polls with fake timers', () => { vi.useFakeTimers(); fake(() => {}); });
      `,
      '',
      '4.1',
    );
    const { expectGap } = await judged(project, 'src');
    expectGap('real: setTimeout(tick) → undefined', 'not-observed', '[Timer]');
    expectGap('fake: setInterval(tick) → undefined', 'not-observed', '[Timer]');
  });
});
