import assert from 'node:assert/strict';
import { judged } from '../support/gaps';
import { Project } from '../support/project';
import { assertNoFreshRuns } from '../support/verdicts';
import { describeEachVitest } from '../support/versions';

const STYLES = [
  'matcher',
  'argument',
  'resolves',
  'rejects',
  'thrown',
  'mock',
  'chai',
  'node',
  'custom',
  'concurrent',
];

describeEachVitest('observations', (vitest) => {
  it('are taken from every style of assertion, with its place', async () => {
    const project = new Project(
      `
      --- src/a.ts
      ${STYLES.map((name) => `export const ${name} = () => 'a' + 1;`).join(' ')}
      export const twin = () => 'a' + 1;
      export const items = () => [1, 2];
      export const snapped = () => 'a' + 1;
      --- a (b).test.ts
      import assert from 'node:assert/strict';
      import { expect, it, vi } from 'vitest';
      import * as a from './src/a';
      interface Shifts { lines: 'when compiled' }
      expect.extend({ toEndWell: (text) => ({ pass: text.endsWith('1'), message: () => 'no' }) });
      it('skips itself', ({ skip }) => skip());
      it('matcher', () => expect(a.matcher()).not.toBeUndefined());
      it('argument', () => expect('a1').toContain(a.argument()));
      it('resolves', () => expect(Promise.resolve(a.resolves())).resolves.toBeTruthy());
      it('rejects', () => expect(Promise.reject(new Error(a.rejects()))).rejects.toThrow());
      it('thrown', () => expect(() => { throw new Error(a.thrown()); }).toThrow(Error));
      it('mock', () => { const spy = vi.fn(); spy(a.mock()); expect(spy).toHaveBeenCalled(); });
      it('chai', () => { expect(a.chai()).to.be.a('string'); });
      it('node', () => assert.match(a.node(), /1/));
      it('custom', () => expect(a.custom()).toEndWell());
      it.concurrent('concurrent', async ({ expect }) => { await null; expect(a.concurrent()).toMatch(/1/); });
      it.concurrent('beside it', async ({ expect }) => expect(1).toBe(1));
      it('twin', () => expect(a.twin()).toBe(a.twin()));
      it('items', () => { for (const item of a.items()) expect(item).toBeGreaterThan(0); });
      it('snapped', () => {
        expect(a.snapped()).toMatchInlineSnapshot('"a1"');
        expect(2).toMatchInlineSnapshot('2');
      });
    `,
      { vitest },
    );
    const run = await judged(project);
    assertNoFreshRuns(run);
    for (const [index, name] of STYLES.entries()) {
      const { evidence } = run.expectGap(`${name}: 'a' → ''`, 'not-judged', `\`a (b).test.ts:${7 + index}\``);
      assert.equal(evidence.before?.replace('a1', '1'), evidence.after);
      assert.deepEqual(evidence.test?.titles, [name]);
    }
    run.expectGap("thrown: 'a' → ''", 'not-judged', '`Error("1")` instead of `Error("a1")`', 'whole message');
    run.expectGap("twin: 'a' → ''", 'not-judged', 'both of its sides changed');
    run.expectGap('items: [1, 2] → []', 'not-judged', 'went from 2 to 0');
    assert.equal(run.named("snapped: 'a' → ''").status, 'Killed');
  });
});

describe('capture', () => {
  it('runs no getter, conversion or trap, and evaluates no operand twice', async () => {
    const project = new Project(`
      --- src/a.ts
      export function pass(value, next) { return value !== null && next() < 5 ? value : 'none'; }
      --- a.test.ts
      import { expect, it } from 'vitest';
      import { pass } from './src/a';
      it('touches nothing', () => {
        const touched = [];
        const trap = new Proxy({}, { get: (_, name) => () => void touched.push(name) });
        const value = {
          get secret() { touched.push('get'); },
          toString() { touched.push('toString'); },
          toJSON() { touched.push('toJSON'); },
          proxy: new Proxy({}, trap),
          child: Object.create(new Proxy({}, trap)),
        };
        const result = pass(value, () => (touched.push('next'), { valueOf: () => touched.push('valueOf') }));
        expect(result).toBeDefined();
        expect(touched.filter((name) => name !== 'next' && name !== 'valueOf')).toEqual([]);
        expect(touched.length).toBeLessThanOrEqual(2);
      });
    `);
    const run = await judged(project);
    assertNoFreshRuns(run);
    run.expectGap(
      'pass: < → >=',
      'not-judged',
      '`"none"` instead of `{ secret: [Getter], toString: [Function toString]',
    );
  });
});

describe('observations, where they could go wrong', () => {
  it("leave Node's messages and a test's own stack hook alone, and blame no other test or assertion", async () => {
    const project = new Project(`
      --- src/a.ts
      export const hooked = (n) => n * 2;
      export const early = (n) => n + 1;
      export const late = () => ({ size: 1 });
      export const returned = () => 'a' + 1;
      --- a.test.ts
      import assert from 'node:assert';
      import { expect, it, vi } from 'vitest';
      import * as a from './src/a';
      const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
      it('has its message', () => expect(() => assert.ok(0)).not.toThrow('Reflect'));
      it('counts stacks', () => {
        const hook = vi.spyOn(Error, 'prepareStackTrace');
        expect(a.hooked(3)).toBeTruthy();
        const { length } = hook.mock.calls;
        hook.mockRestore();
        expect(length).toBe(0);
      });
      it.concurrent('first', async () => { await wait(5); expect(a.early(5)).toBeGreaterThan(0); });
      it.concurrent('second', () => wait(40));
      it('waits', async () => {
        let tries = 0;
        await vi.waitFor(() => expect(++tries).toBe(2), { interval: 5 });
        a.late().size;
      });
      it('returns', () => { const spy = vi.fn(a.returned); spy(); expect(spy).toHaveReturned(); });
    `);
    const run = await judged(project, '--strict');
    assertNoFreshRuns(run);
    run.expectGap('hooked: * → /', 'not-judged', 'the test `counts stacks`');
    run.expectGap('early: + → -', 'not-judged', '`a.test.ts:13` got `4` instead of `6`, and still');
    assert.equal(run.named('early: n + 1 → undefined').gap, undefined);
    run.expectGap('late: ({ size: 1 }) → undefined', 'crashed');
    run.expectGap("returned: 'a' → ''", 'not-judged');
  });
});
