import assert from 'node:assert/strict';
import type { MutantCase } from '../../src/gaps/coverage/mutant-case';
import { conclude, concludeFresh } from '../../src/gaps/judge/conclude';
import type { Outcome } from '../../src/gaps/judge/outcome';
import type { BlockedAction } from '../../src/gaps/probe/core/effects';
import type { Failure, FileRun } from '../../src/gaps/probe/core/protocol';
import { pendingReason } from '../../src/gaps/run/messages';
import { agrees } from '../../src/gaps/run/verify';
import { SessionEnded } from '../../src/gaps/runners/runner';
import type { Quirks, RunRecord } from './memory-runner';
import { FEE as UNCHANGED, mutantOf, Scene } from './scene';

/** The survivor changes a value here, so its tests have to run. */
const FEE = `${UNCHANGED}  test('takes 100', () => fee(100));
`;
const SURVIVOR = '> → >=';
const failing = (kind: Failure['kind']) => ({ failure: { kind, message: kind } });

/** Judges the survivor alone, with `alter` applied to its runs. */
async function judged(
  alter: (record: RunRecord, count: number) => Partial<FileRun> | undefined,
  more: Quirks = {},
) {
  let count = 0;
  const scene = new Scene(FEE, {
    ...more,
    alter: (run, record) => (record.hasMutant && !run.failure ? alter(record, count++) : undefined),
  });
  const run = await scene.run();
  return { ...mutantOf(run, SURVIVOR), notes: run.notes };
}

describe('the judge', () => {
  it('does not count a kill that is due to state left in a warm worker', async () => {
    const leaky = `
      --- src/a.js
      exports.on = () => { globalThis.isBroken ||= false; };
      --- test/a.js
      test('starts clean', () => equal(globalThis.isBroken ?? false, false));
      test('runs', () => require('../src/a.js').on());`;
    const scene = new Scene(
      `${leaky}\n      --- src/z.js\n      exports.z = 1 + 1;\n      --- test/z.js\n      test('z', () => { require('../src/z.js'); equal(globalThis.isBroken ?? false, false); });`,
    );
    const run = await scene.run();
    assert.deepEqual(
      [mutantOf(run, 'false → true').status, mutantOf(run, '+ → -').status],
      ['Survived', 'Survived'],
    );
  });

  for (const kind of ['timeout', 'starved', 'hang', 'crash', 'unhandled'] as const)
    it(`repeats a run that ends in "${kind}" in a new worker`, async () => {
      const { status } = await judged(({ where }) => (where === 'warm worker' ? failing(kind) : undefined));
      assert.equal(status, 'Survived');
    });

  const always: [string, Partial<FileRun>, string, RegExp][] = [
    ['times out', failing('timeout'), 'Timeout', /^timeout$/],
    ['crashes', { ...failing('crash'), executed: false }, 'Killed', /^crash$/],
    ['is starved of CPU', failing('starved'), 'Pending', /machine was too busy/],
    [
      'fails before the mutant',
      { ...failing('error'), executed: false },
      'Pending',
      /before the mutant.*: error$/,
    ],
    ['does not reach the mutant', { executed: false }, 'Pending', /but not with it/],
    ['runs no test', { testsRun: 0 }, 'Pending', /^No test ran/],
  ];
  for (const [name, run, status, reason] of always)
    it(`says ${status} of a mutant whose every run ${name}`, async () => {
      const verdict = await judged(() => run);
      assert.equal(verdict.status, status);
      assert.match(verdict.reason!, reason);
    });

  it('does not count a failure by chance that it cannot repeat', async () => {
    const { status, reason } = await judged((_, count) =>
      count === 0 ? { ...failing('error'), nondeterminism: 'clock' } : undefined,
    );
    assert.deepEqual([status, reason], ['Pending', 'With this mutant a test fails only on some runs: error']);
  });

  it('leaves a loop that may have ended to a fresh run', async () => {
    const { status, notes } = await judged(({ where }) =>
      where === 'fresh run' ? undefined : { ...failing('endless'), loopMayBeFinite: true },
    );
    assert.equal(status, 'Survived');
    assert.deepEqual(notes, [
      'A fresh run of the tests is needed for 1 mutant, which is slow: a mutant makes a loop very long.',
    ]);
  });

  for (const [status, failsIn] of [
    ['Timeout', 'test/fee.js'],
    ['Timeout', 'test/other.js'],
    ['Survived', undefined],
  ])
    it(`first runs the file of a long loop alone, and says ${status} if ${failsIn ?? 'none'} hangs`, async () => {
      const scene = new Scene(
        `${FEE}  --- test/other.js\n  test('is 100', () => require('../src/fee.js').fee(100));`,
        {
          alter(run, { file, where, hasMutant }) {
            if (!hasMutant || run.failure) return undefined;
            if (where === 'fresh run') return file === failsIn ? failing('hang') : undefined;
            return file === 'test/fee.js' ? { ...failing('endless'), loopMayBeFinite: true } : undefined;
          },
        },
      );
      assert.equal(mutantOf(await scene.run(), SURVIVOR).status, status);
      const fresh = scene.runner.runs.filter(({ where, hasMutant }) => where === 'fresh run' && hasMutant);
      assert.equal(
        fresh.some(({ file }) => file === 'test/other.js'),
        failsIn !== 'test/fee.js',
      );
    });

  for (const [status, lastCheck] of [
    ['Survived', 'true'],
    ['Killed', '!due'],
  ])
    it(`shares the slow files of the last mutant among the workers, and says ${status} once`, async () => {
      const files = ['true', 'true', 'true', 'true', 'true', lastCheck].map(
        (check, index) => `
        --- test/${index}.js
        test('is 100', () => { const due = require('../src/fee.js').fee(100); equal(${check}, true); });`,
      );
      const workers = new Set();
      const scene = new Scene(
        `\n        --- src/fee.js\n        exports.fee = (total) => total > 100;${files.join('')}`,
        {
          alter: (_, { hasMutant, worker }) => (hasMutant && workers.add(worker), { ms: 1000 }),
        },
      );
      const { id } = mutantOf(await scene.run(), SURVIVOR);
      workers.clear();
      const run = await scene.run({ mutantId: id, workers: 2 });
      workers.delete(undefined);
      assert.deepEqual([mutantOf(run, SURVIVOR).status, workers.size], [status, 2]);
      assert.equal(scene.events.filter(({ kind }) => kind === 'verdict').length, 1);
    });

  it("takes no error of the worker's own code for a kill", async () => {
    const { status, notes } = await judged(({ where }) =>
      where === 'fresh run' ? undefined : { ...failing('crash'), workerError: 'the test worker failed' },
    );
    assert.equal(status, 'Survived');
    assert.match(notes.join(), /the test worker failed/);
  });

  it('gives a new worker the time that the first one took to load its compiler', async () => {
    const scene = new Scene(FEE, {
      alter(_, { isFirstRun, limitMs = Infinity, hasMutant }) {
        const ms = isFirstRun ? 60_000 : 1;
        return ms > limitMs ? failing('hang') : { ms, needsNewWorker: hasMutant };
      },
    });
    assert.equal(mutantOf(await scene.run(), SURVIVOR).status, 'Survived');
  });

  it('goes on in fresh runs when the runner dies', async () => {
    const { status, notes } = await judged(({ where }) => {
      if (where !== 'fresh run') throw new SessionEnded();
      return undefined;
    });
    assert.equal(status, 'Survived');
    assert.match(notes.join(), /for each of \d mutants, .*main process of memory died/);
  });

  it('uses fresh runs for tests that cannot run in a worker', async () => {
    const browser = "  --- test/page.js\n  test('a', () => equal(require('../src/fee.js').fee(100), false));";
    const run = await new Scene(FEE + browser, { freshOnly: ['test/page.js'] }).run();
    assert.equal(mutantOf(run, SURVIVOR).killedBy?.file, 'test/page.js');
    assert.match(run.notes.join(), /which is slow: it needs a browser\.$/);
  });

  it('takes the word of a fresh run when it verifies, and caches that', async () => {
    const scene = new Scene(FEE, {
      alter: (_, { where, hasMutant }) => (hasMutant && where !== 'fresh run' ? failing('error') : undefined),
    });
    const run = await scene.run({ verify: true });
    const { checked, disagreements } = run.verification!;
    const found = disagreements.map(({ mutant, plain }) => [mutant.label, mutant.status, plain.status]);
    assert.deepEqual([checked, found], [5, [[SURVIVOR, 'Killed', 'Survived']]]);
    assert.deepEqual(scene.events.at(-1), { kind: 'progress', phase: 'verify', done: 5, total: 5 });
    for (const one of [run, await scene.run()]) assert.equal(mutantOf(one, SURVIVOR).status, 'Survived');
  });
});

describe("the judge's rules", () => {
  const baseline = { file: { path: '/p/a.test.js' }, recordings: [] };
  const caseWith = (more: Partial<MutantCase>) =>
    ({ mutant: {}, plan: {}, covering: [{ baseline, tests: [] }], ...more }) as MutantCase;
  const blindSpot = {
    cause: { kind: 'read-by-test', test: 'b' },
    files: ['/p/b.test.js'],
  } as MutantCase['blindSpot'];
  const erasedImport = { cause: { kind: 'erases-import', module: 'm' } } as const;
  const kill = { kind: 'failed', baseline, ...failing('error') };
  const blocked = (kind: BlockedAction['kind']) => ({ kind: 'blocked', action: { kind, subject: '/p/x' } });
  const summary = (item: MutantCase, evidence?: object) => {
    const result = conclude('/p', item, evidence as never);
    if ('outcome' in result) return result.outcome.status;
    const passing = concludeFresh(result, { status: 'Survived' }).outcome.status;
    const first = result.likelyKillers ? `${result.likelyKillers.join()} and then ` : '';
    return `${result.outcomeIfNoSandbox ? 'sandbox' : 'fresh run'} of ${first}${result.stages[0]?.join() ?? 'all'}, else ${passing}`;
  };

  const rules: [string, Partial<MutantCase>, object | undefined, string][] = [
    ['unreached', { covering: [] }, undefined, 'NoCoverage'],
    [
      'unreached, as the tests load a build',
      { covering: [], builtOutput: 'dist/a.js' },
      undefined,
      'Pending',
    ],
    [
      'unreached, but a test reads the source',
      { covering: [], blindSpot },
      undefined,
      'fresh run of /p/b.test.js, else Survived',
    ],
    [
      'unreached, and erases an import',
      { covering: [], erasedImport },
      undefined,
      'fresh run of all, else NoCoverage',
    ],
    ['killed, though a test reads the source', { blindSpot }, kill, 'Killed'],
    [
      'killed, but erases an import',
      { erasedImport },
      kill,
      'fresh run of /p/a.test.js and then all, else Survived',
    ],
    [
      'read by a bundler',
      { covering: [], blindSpot: { cause: { kind: 'read-by-program' } } },
      undefined,
      'sandbox of all, else Survived',
    ],
    [
      'blocked from writing',
      { blindSpot },
      blocked('write'),
      'sandbox of /p/a.test.js,/p/b.test.js, else Survived',
    ],
    ['blocked from connecting', { blindSpot }, blocked('address'), 'Pending'],
  ];
  for (const [name, item, evidence, expected] of rules)
    it(`${name}: ${expected}`, () => assert.equal(summary(caseWith(item), evidence), expected));

  it('compares a fresh run with a worker by whether the mutant is detected', () => {
    const notServed: Outcome = { status: 'Pending', cause: { kind: 'not-served' } };
    assert.ok(agrees({ status: 'Killed', message: '' }, { status: 'Timeout', message: '' }));
    assert.ok(agrees({ status: 'NoCoverage' }, notServed));
    assert.ok(!agrees({ status: 'Survived' }, notServed));
    assert.ok(!agrees({ status: 'NoCoverage' }, { status: 'Pending', cause: { kind: 'no-test-ran' } }));
  });

  it('says what a blocked mutant tried to do', () => {
    const tried = (action: BlockedAction) =>
      /from (.*?), /.exec(pendingReason('/p', { kind: 'blocked', action }))?.[1];
    assert.equal(tried({ kind: 'write', subject: '/p' }), 'changing the project folder');
    assert.equal(tried({ kind: 'write', subject: '/etc/hosts' }), 'changing `/etc/hosts`');
    assert.equal(
      tried({ kind: 'program', subject: 'git clean', folder: '/p/a' }),
      'running `git clean` in `a`',
    );
    assert.equal(tried({ kind: 'irreversible', subject: 'git push' }), 'running `git push`');
    assert.equal(tried({ kind: 'address', subject: 'localhost:5432' }), 'connecting to `localhost:5432`');
  });
});
