import assert from 'node:assert/strict';
import { judged, type Judged } from '../support/gaps';
import { Project } from '../support/project';
import { assertNoFreshRuns } from '../support/verdicts';

describe('the class of a gap', () => {
  let run: Judged;
  before(async () => {
    const project = new Project(`
      --- src/a.ts
      const LIMIT = 100;
      export const RATE = Math.PI > 3 ? 1 : 2;
      export const unused = (n) => n + 1;
      const helper = (n) => n * 2;
      export function viaHelper(n) { return helper(n); }
      export function guarded(n) { if (n < 0) throw new Error('negative'); return n; }
      export const dice = (n) => n > 1e9;
      export const stamp = (at) => at.getTime() > 0;
      export const label = (n) => 'n=' + n;
      export const both = (a) => a && a;
      export const getter = (o) => o.x && o.x;
      export function over(total, limit) { return total > limit; }
      export const loosely = (a, b) => a < b;
      export const least = (a, b) => (a < b ? a : b);
      export const clamp = (a) => (a > 10 ? 10 : a);
      export const capped = (a) => (a > LIMIT ? LIMIT : a);
      export const floored = (a) => (a < -1 ? -1 : a);
      export const shorter = (a, b) => (a.length < b.length ? a.length : b.length);
      export const positive = (a) => (a < 0 ? 0 : a);
      export const doubled = (n) => 2 * n;
      export const TABLE = [1, 2].map((n) => n * 3);
      function inner() { return true; }
      export { inner as outer };
      export const first = (a) => a && a?.[0];
      export const earlier = (a, b) => a < b;
      export const cheaper = (a, b) => a < b;
      export const either = (a, b) => (a || b ? 1 : 0);
      export const scaled = (n, by) => n * by;
      export const isYear = (text) => /y\\d{4}/.test(text);
      export const isPath = (text) => /^\\/+/.test(text);
      export function drain(list) { while (list.length > 5) list.pop(); return 1; }
      export function spin(n) { let i = 0; while (i < n) i++; return 1; }
      export function noted(log) { log('seen'); return 1; }
      export function pair(n) { return { kept: n, half: n / 2 }; }
      export const mixed = (n, limit) => n >= limit;
      export function fill(own, base) { if (base === null) return fill(own, {}); return { ...base, ...own }; }
      export function queue(a, b) { const all = [a]; all.push(b); return all.length; }
      --- src/never/loaded.ts
      export const never = () => 1 + 1;
      --- test/loaded.test.ts
      import { it } from 'vitest';
      it('is empty', () => {});
      --- test/a.test.ts
      import { expect, it } from 'vitest';
      import * as a from '../src/a';
      it('guards', () => expect(a.guarded(1)).toBe(1));
      it('rolls', () => { expect(a.dice(Math.random())).toBe(false); expect(a.mixed(5, 5)).toBeDefined(); });
      it('stamps', async () => {
        await new Promise((done) => setTimeout(done, 3));
        expect(a.stamp(new Date())).toBe(true);
      });
      it('labels', () => {
        expect(a.label(3)).toContain('3');
      });
      it('repeats', () => expect([a.both(2), a.getter({ x: 2 }), a.RATE]).toEqual([2, 2, 1]));
      it('compares', () => {
        expect([a.over(120, 100), a.over(20, 100), a.mixed(1, 5)]).toEqual([true, false, false]);
        expect([a.loosely('3', 4), a.loosely(-0, 3n), a.loosely(NaN, undefined)]).toEqual([true, true, false]);
        expect([a.least(1, 2), a.least(2, 1), a.clamp(11), a.clamp(1)]).toEqual([1, 1, 10, 1]);
        expect(a.earlier(new Date(0), new Date(1))).toBe(true);
        expect(a.cheaper({ valueOf: () => 2 }, 1)).toBe(false);
      });
      it('combines', () => {
        expect([a.either(1, 1), a.either(0, 0), a.scaled(3, 1), a.isPath('/a'), a.isPath('a')]).toEqual([1, 0, 3, true, false]);
        expect([a.isYear('y1999'), a.isYear('y')]).toEqual([true, false]);
        expect([a.drain([]), a.spin(2), a.noted(() => {})]).toEqual([1, 1, 1]);
      });
      it('bounds', () => {
        expect([a.capped(1), a.floored(1), a.shorter('a', 'bc'), a.positive(1), a.doubled(1), a.first([1])]).toEqual([1, 1, 1, 1, 2, 1]);
      });
      it('halves', () => expect(a.pair(8).kept).toBe(8));
      it('fills', () => {
        for (let n = 0; n < 9; n++) expect(a.fill({ n }, null)).toEqual({ n });
        expect(a.queue(1, 2)).toBe(2);
      });
    `);
    run = await judged(project);
    assertNoFreshRuns(run);
  });

  it('unreached names the function to call and the nearest test file', () => {
    run.expectGap(
      'unused: + → -',
      'unreached',
      'No test runs `unused`',
      'to `test/a.test.ts` that calls `unused`',
    );
    run.expectGap('inner: true → false', 'unreached', 'calls `outer`');
    run.expectGap('helper: * → /', 'unreached', 'calls `viaHelper` so that it runs `helper`');
    run.expectGap("guarded: 'negative' → ''", 'unreached', 'this part of `guarded`', 'where `n < 0` is true');
    run.expectGap(
      'never: + → -',
      'unreached',
      'No test loads `src/never/loaded.ts`',
      '`test/loaded.test.ts`',
    );
  });

  it('indeterminate names the test and its source of chance', () => {
    run.expectGap('dice: > → >=', 'indeterminate', '`rolls`', '`Math.random()`', 'deterministic');
    run.expectGap('stamp: > → >=', 'indeterminate', '`stamps`', '`new Date()`');
  });

  it('takes no evidence from a test that is not deterministic', () => {
    // That test has `n` equal to `limit`, and hands the changed result to an assertion.
    run.expectGap('mixed: >= → >', 'not-infected', '(`n 1, limit 5`)');
  });

  it('not-judged gives the place of the assertion and both values', () => {
    const { evidence } = run.expectGap(
      "label: 'n=' → ''",
      'not-judged',
      '`test/a.test.ts:10`',
      '`"3"` instead of `"n=3"`',
    );
    assert.deepEqual(evidence.assertion, {
      matcher: 'toContain',
      file: 'test/a.test.ts',
      line: 10,
      column: 22,
    });
  });

  it('takes no result for changed where a function only calls itself less often', () => {
    const { directive } = run.expectGap('fill: base === null → false', 'not-observed', 'took away `true`');
    assert.doesNotMatch(directive, /as the result of/);
  });

  it('asks for the order of a list, as its test may have filled it already', () => {
    run.expectGap('queue: push → unshift', 'not-distinguished', 'the order of the elements of `all` matters');
  });

  it('dead-code needs a proof', () => {
    run.expectGap('both: && → ||', 'dead-code', 'remove the second `a`');
    run.expectGap('first: drop ?. after a', 'dead-code', 'remove the `?.` after `a`');
    run.expectGap('getter: && → ||', 'not-distinguished');
  });

  it('branch-never-taken asks for the other outcome, also of code that runs at load', () => {
    run.expectGap('guarded: n < 0 → false', 'branch-never-taken', 'where `n < 0` is true');
    run.expectGap('drain: list.length > 5 → false', 'branch-never-taken');
    run.expectGap(': Math.PI > 3 → true', 'branch-never-taken', 'where `Math.PI > 3` is false');
  });

  it('not-infected prints the operands with their types', () => {
    const { directive } = run.expectGap('over: > → >=', 'not-infected');
    assert.equal(
      directive,
      '`> → >=` gave the same answer in every test (`total 120, limit 100`; `total 20, limit 100`). ' +
        'Add a test where `total` equals `limit`, and assert on the exact result.',
    );
    run.expectGap('loosely: < → <=', 'not-infected', '`a "3", b 4`; `a -0, b 3n`; `a NaN, b undefined`');
    run.expectGap('earlier: < → <=', 'not-infected', 'Date(1970-01-01T00:00:00.001Z)');
  });

  it('claims nothing of operands that only their own valueOf could compare', () => {
    run.expectGap('cheaper: < → <=', 'not-distinguished', 'where `a` equals `b`');
  });

  it('adds the case of -0 where nothing else tells', () => {
    run.expectGap('least: < → <=', 'not-infected', '`a` is `-0` and `b` is `0`');
    run.expectGap('positive: < → <=', 'not-infected', '`a` is `0`, and one where it is `-0`');
    for (const name of ['clamp: > → >=', 'capped: > → >=', 'floored: < → <=', 'shorter: < → <='])
      run.expectGap(name, 'not-infected', '`Math.min`');
  });

  it('not-distinguished names the input', () => {
    run.expectGap('either: || → &&', 'not-distinguished', 'only one of `a` and `b` holds');
    run.expectGap('scaled: * → /', 'not-distinguished', '`by` is more than 2');
    run.expectGap('doubled: * → /', 'not-distinguished', 'a test where `n` is more than 2');
    run.expectGap('isPath: regex without ^', 'not-distinguished', '`"x/"`', 'must not match');
    run.expectGap('isYear: regex \\d{4} → \\d', 'not-distinguished', '`"y1"`', 'must not match');
    run.expectGap('spin: i < n → false', 'not-distinguished');
    run.expectGap("noted: skip log('seen')", 'not-distinguished', "what `log('seen')` does");
  });

  it('not-observed names the test that changed the value', () => {
    run.expectGap(
      'pair: / → *',
      'not-observed',
      '`halves`',
      '`{ kept: 8, half: 4 }` into `{ kept: 8, half: 16 }`',
    );
    run.expectGap(': * → /', 'not-observed', 'a result that depends on');
    run.expectGap("noted: 'seen' → ''", 'not-observed', '`combines`', 'what `log` is given');
  });

  it('is there for every survivor and unreached mutant, and for no other', () => {
    for (const { status, gap } of run.mutants)
      assert.equal(gap !== undefined, status === 'Survived' || status === 'NoCoverage');
  });
});
