import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { plan } from '../support/faithful';
import { describeEach, everyRunner, projectFor } from '../support/runners';
import { assertNoFreshRuns, expectVerdicts } from '../support/verdicts';

describeEach('an overdue loop', everyRunner(), (setup) => {
  it('is ended early only if it cannot end', async () => {
    // Under mocha, a test can set its timeout while it runs.
    const isMocha = setup.runner === 'mocha';
    const project = projectFor(
      { ...setup, script: setup.script.replace('1500', isMocha ? '300' : '30000') },
      `
      --- src/a.x
      export function long(n, work) { for (let left = n / 500; left > 0; left = work(left)); }
      export function drain(queue) { while (queue.length) { queue.pop(); } }
      --- test/a.test.x
      // One of the 250,000 turns takes half a second of CPU time, on any machine.
      function work(left) {
        const start = left === 100000 && process.cpuUsage();
        while (start && process.cpuUsage(start).user < 5e5);
        return left > 0 ? left - 1 : assert.fail();
      }
      it('ends', function () { ${isMocha ? 'this.timeout(30000);' : ''} a.long(500, work); a.drain([1]); });`,
    );
    const run = await expectVerdicts(project, { '/ → *': 'Survived', 'skip queue.pop()': 'Timeout' });
    assertNoFreshRuns(run);
    const endless = run.mutants.find(({ description }) => description === 'skip queue.pop()');
    assert.match(endless!.statusReason!, /cannot end/);
  });
});

describe('a run that the switchboard ends', () => {
  const ROWS: [name: string, text: string, reason: RegExp, loopMayBeFinite: boolean][] = [
    ['a proof', 'for (let i = 0; i < 1; i--);', /cannot end/, false],
    [
      'a proof, and memory',
      'for (const all = []; all.length >= 0; ) all.push(Array(1e5).fill(0));',
      /cannot end/,
      false,
    ],
    ['time', 'for (let i = 0; i < 1e15; i++);', /test timeout/, true],
    [
      'time, while calls make progress',
      'let i = 0; const f = () => i++; while (i < 1e15) f();',
      /test timeout/,
      true,
    ],
    [
      'time, while calls change nothing',
      'const o = { on: 1, f() {} }; while (o.on) o.f();',
      /test timeout/,
      false,
    ],
    ['memory', 'for (const all = []; all.length < 1e3; ) all.push(Array(1e5).fill(0));', /memory/, true],
    [
      "the runner's timeout",
      'for (let i = 0; i < 9; i++); __tsOracle.switchboard.noteTimeout();',
      /^$/,
      true,
    ],
  ];

  for (const [name, text, reason, loopMayBeFinite] of ROWS)
    it(`${loopMayBeFinite ? 'may' : 'would not'} have ended, after ${name}`, () => {
      // A process has one switchboard for good.
      const script = `
        const board = require(${JSON.stringify(require.resolve('../../src/gaps/probe/core/switchboard'))}).Switchboard.shared();
        board.begin({ switch: 1e6, baselineSteps: 0, testTimeoutMs: ${name.includes('memory') ? 60_000 : 300} }, false);
        try { ${plan(text, 'a.js').instrumented} } catch {}
        const seen = [board.endless ?? '', board.loopMayBeFinite];
        board.begin(undefined, false);
        console.log(JSON.stringify([...seen, board.loopMayBeFinite]));`;
      const args = ['--max-old-space-size=600', '-r', require.resolve('tsx/cjs')];
      const [endless, ...flags] = JSON.parse(
        execFileSync(process.execPath, args, { input: script, encoding: 'utf8' }),
      );
      assert.match(endless, reason);
      assert.deepEqual(flags, [loopMayBeFinite, false]);
    });
});
