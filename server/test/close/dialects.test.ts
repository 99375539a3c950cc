// The runners whose assertions are neither jest's, chai's nor Node's.
import assert from 'node:assert/strict';
import { closed, plainRun } from '../support/closing';
import { Project } from '../support/project';
import { describeEach, install, SETUPS } from '../support/runners';

const SOURCE = `
  --- src/a.js
  export const fee = (total) => (total > 100 ? 0 : 5);
  export function half(count) {
    if (count % 2 === 1) throw new RangeError('It is odd.');
    return count / 2;
  }
  export async function share(total, people) {
    if (people === 0) throw new RangeError('Nobody pays.');
    return total / people;
  }
  --- src/rate.js
  export const net = (gross) => gross - 7;`;

const DIALECTS = {
  ava: {
    script: 'ava',
    test: `
  import test from 'ava';
  import { fee, half, share } from '../src/a.js';
  test.beforeEach((t) => {
    t.context.large = 200;
  });
  test('waives the fee', (t) => {
    t.is(fee(200), 0);
    t.is(fee(20), 5);
  });
  test('halves', (t) => {
    t.is(half(4), 2);
  });
  test('shares', async (t) => {
    t.is(await share(12, 3), 4);
  });`,
    written: [
      /^t\.is\(fee\(100\), 5\);$/,
      /^t\.throws\(\(\) => half\(\d\), \{ message: 'It is odd\.' \}\);$/,
      /^await t\.throwsAsync\(share\(12, 0\), \{ message: 'Nobody pays\.' \}\);$/,
    ],
  },
  jasmine: {
    script: "jasmine 'test/*.test.js'",
    test: `
  import { fee, half, share } from '../src/a.js';
  it('waives the fee', () => {
    expect(fee(200)).toBe(0);
    expect(fee(20)).withContext('small').toBe(5);
  });
  it('halves', () => {
    expect(half(4)).toBe(2);
    expect(() => half(4)).not.toThrow();
  });
  it('shares', async () => {
    expect(await share(12, 3)).toBe(4);
  });`,
    written: [
      /^expect\(fee\(100\)\)\.toBe\(5\);$/,
      /^expect\(\(\) => half\(\d\)\)\.toThrowError\('It is odd\.'\);$/,
      /^await expectAsync\(share\(12, 0\)\)\.toBeRejectedWithError\('Nobody pays\.'\);$/,
    ],
  },
};

describeEach('close', [SETUPS.ava, SETUPS.jasmine], ({ runner, packages, toolchain }) => {
  it("writes tests with the runner's own assertions, which pass, and fail on their mutants", async () => {
    const { script, test, written } = DIALECTS[runner as keyof typeof DIALECTS];
    const project = new Project(`${SOURCE}\n  --- test/a.test.js${test}`, { vitest: null });
    project.write({ 'package.json': JSON.stringify({ type: 'module', scripts: { test: script } }) });
    install(project, packages, toolchain);
    const run = await closed(project, '--write');
    const names = ['fee: > → >=', 'half: count % 2 === 1 → false', 'share: people === 0 → false'];
    for (const [at, name] of names.entries()) assert.match(run.testFor(name).body.join(), written[at]);
    assert.equal(run.testFor('net: - → +').file, 'test/rate.test.js');
    const plain = plainRun(project);
    assert.ok(plain.passes, plain.output);
    for (const name of [names[2], 'net: - → +']) assert.ok(!plainRun(project, run.named(name)).passes, name);
  });
});
