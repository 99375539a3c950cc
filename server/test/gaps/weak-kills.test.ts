import assert from 'node:assert/strict';
import { judged } from '../support/gaps';
import { Project } from '../support/project';
import { describeEachVitest } from '../support/versions';

const FIXTURE = `
  --- src/a.ts
  export const ALL = [[1]][0].length;
  export const user = () => ({ name: 'n' });
  export const laterJudged = () => ({ name: 'n' });
  export const open = () => [1];
  export const twice = (n) => n * 2;
  export const clean = (text) => text.trim();
  export const stored = (text) => text.trim();
  export const fixed = (text) => text.trim();
  export const reversed = (text) => text.trim();
  export const byHand = (text) => text.trim();
  export const foreign = (text) => text.trim();
  --- test/a.test.ts
  // @owns src/a.ts
  import { beforeEach, describe, expect, it } from 'vitest';
  import * as a from '../src/a';
  it('crashes', () => expect(a.user().name.length + a.laterJudged().name.length).toBe(2));
  it('judges later', () => expect(a.laterJudged()).toEqual({ name: 'n' }));
  describe('with a hook', () => {
    beforeEach(() => void a.open()[0].toFixed());
    it('is empty', () => {});
  });
  it('is random', () => { const n = 1 + Math.random(); expect(a.twice(n)).toBe(n + n); });
  it('agrees', () => expect(a.clean(' a')).toBe(a.clean('a')));
  it('agrees by name', () => {
    const plain = a.stored('a');
    expect(a.stored(' a')).toBe(plain);
  });
  it('is fixed', () => { expect(a.fixed(' a')).toBe('a'); expect('a').toBe(a.reversed(' a')); });
  it('is by hand', () => { if (a.byHand(' a') !== 'a') throw new Error('wrong'); });
  --- test/other.test.ts
  import { expect, it } from 'vitest';
  import { foreign } from '../src/a';
  it('trespasses', () => expect(foreign(' a')).toBe('a'));
`;

describeEachVitest('weak kills', (vitest) => {
  it('are gaps with --strict, and only where every failure is weak', async () => {
    const run = await judged(new Project(FIXTURE, { vitest }), '--strict');
    run.expectGap(
      'user: drop field name',
      'crashed',
      "`TypeError: Cannot read properties of undefined (reading 'length')`",
    );
    run.expectGap('open: [1] → []', 'framework-error', 'a hook');
    run.expectGap(': [[1]] → []', 'framework-error', 'the loading');
    run.expectGap('twice: * → /', 'random-only-kill', '`Math.random()`');
    run.expectGap('clean: drop .trim()', 'agreement-only-kill', '`test/a.test.ts:11`');
    run.expectGap('stored: drop .trim()', 'agreement-only-kill');
    run.expectGap('foreign: drop .trim()', 'unregistered-kill', '`trespasses`', 'to `test/a.test.ts`');
    assert.equal(run.named('user: drop field name').status, 'Killed');
    for (const sound of [
      'laterJudged: drop field name',
      ...['fixed', 'reversed', 'byHand'].map((name) => `${name}: drop .trim()`),
    ])
      assert.deepEqual([sound, run.named(sound).status, run.named(sound).gap], [sound, 'Killed', undefined]);
  });
});

describe('without --strict', () => {
  it('no kill is a gap, and only --strict makes --fail-on-gaps count one', async () => {
    const project = new Project(FIXTURE);
    const exitCode = async (...flags: string[]) =>
      (await project.run('gaps', 'src/a.ts#foreign', '--fail-on-gaps', ...flags)).code;
    assert.deepEqual([await exitCode(), await exitCode('--strict')], [0, 1]);
  });
});
