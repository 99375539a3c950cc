import assert from 'node:assert/strict';
import { baselineOf } from '../../src/gaps/baseline/examine';
import { compareWithBaseline } from '../../src/gaps/judge/evidence';

describe('a test that makes fewer assertions with a mutant on', () => {
  for (const [logs, named] of [
    [['0', '1'], ['first']],
    [['0', '0'], undefined],
  ] as const)
    it(named ? 'is named' : 'is not named if it ran beside another', () => {
      const tests = ['first', 'second'].map((title, index) => ({
        file: '/p/a.test.js',
        position: String(index),
        titles: [title],
        log: logs[index],
      }));
      const recording = { tests, sites: {}, nondeterminism: {}, observations: { 0: [null], 1: [null] } };
      const run = { recording, effects: [], ms: 1 } as never;
      const baseline = baselineOf({ path: '/p/a.test.js' } as never, [run, run], true);
      const trace = { sites: {}, assertions: { 0: 0, 1: 2 } };
      const { assertions } = compareWithBaseline(
        '/p',
        { mutant: {} } as never,
        { baseline, tests } as never,
        trace,
      );
      assert.deepEqual(assertions?.test.titles, named);
    });
});
