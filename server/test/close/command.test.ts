import assert from 'node:assert/strict';
import { writeEdits } from '../../src/gaps';
import { closed } from '../support/closing';
import { judged } from '../support/gaps';
import { Project } from '../support/project';

const SHOP = `
  --- src/shop.js
  export const fee = (total) => (total > 100 ? 0 : 5);
  export function isHeavy(grams) {
    console.debug('weighing');
    return grams >= 500;
  }
  --- test/shop.test.js
  import { expect, it } from 'vitest';
  import { fee, isHeavy } from '../src/shop.js';
  it('works', () => expect([fee(20), fee(200), isHeavy(1), isHeavy(900)]).toEqual([5, 0, false, true]));`;

describe('witnesses in a run', () => {
  it('are in the results and the summary, and come from the cache with their verdicts', async () => {
    const project = new Project(SHOP);
    const bare = await judged(project, '--no-witnesses');
    assert.equal(bare.named('fee: > → >=').gap?.witness, undefined);
    const first = await judged(project);
    assert.deepEqual(first.named('fee: > → >=').gap?.witness, {
      call: 'fee(100)',
      original: '5',
      mutated: '0',
    });
    assert.match(project.read('.ts-oracle/gaps/summary.md'), /`fee\(100\)` is `5`, but `0` with `>=`\./);
    const again = await judged(project);
    assert.doesNotMatch(again.stderr, /Starting the test runner/);
    assert.deepEqual(again.mutants, first.mutants);

    project.write({ 'src/shop.js': project.read('src/shop.js').replace('> 100', '> 50') });
    assert.equal((await judged(project)).named('fee: > → >=').gap?.witness?.call, 'fee(50)');
  });

  it('run no test that cannot reach the code, and follow what unreached code imports', async () => {
    const project = new Project(SHOP);
    project.write({
      'src/rate.js': 'export const RATE = 7;\n',
      'src/net.js': "import { RATE } from './rate.js';\nexport const net = () => 100 - RATE;\n",
    });
    const first = await judged(project, 'src/net.js');
    assert.doesNotMatch(first.stderr, /^pass /m);
    assert.deepEqual(first.named('net: - → +').gap?.witness, {
      call: 'net()',
      original: '93',
      mutated: '107',
    });
    project.write({ 'src/rate.js': 'export const RATE = 8;\n' });
    assert.equal((await judged(project, 'src/net.js')).named('net: - → +').gap?.witness?.original, '92');
  });
});

describe('ts-oracle close', () => {
  const project = new Project(SHOP);
  const titles = async (...args: string[]) => (await closed(project, ...args)).closed.map(({ test }) => test);

  it('closes the gaps of its targets, and leaves the minor ones alone', async () => {
    const run = await closed(project);
    assert.deepEqual(
      run.closed.map(({ test }) => test),
      ['fee returns 5 when total equals 100', 'isHeavy returns true when grams equals 500'],
    );
    assert.deepEqual(run.open, []);
    assert.deepEqual(await titles('src/shop.js#fee'), ['fee returns 5 when total equals 100']);
  });

  it('closes one gap by its id, also with no stored results', async () => {
    const { id } = project.stored().find(({ description }) => description === '>= → >')!;
    project.delete('.ts-oracle');
    assert.deepEqual(await titles('--mutant', id), ['isHeavy returns true when grams equals 500']);
  });

  it('closes only the gaps in changed lines', async () => {
    project.commit();
    project.write({ 'src/shop.js': project.read('src/shop.js').replace('> 100', '> 60') });
    assert.deepEqual(await titles('--since', 'HEAD'), ['fee returns 5 when total equals 60']);
  });

  it('names the cause and the fix of a slip', async () => {
    const slips: [string[], RegExp][] = [
      [['--mutant', 'nothing'], /No mutant has the id "nothing"/],
      [['src/shop.js', '--mutant', 'nothing'], /No mutant has the id "nothing"/],
      [['--budget', '0'], /whole number from 1 to 3600/],
    ];
    for (const [args, message] of slips) {
      const { code, stderr } = await project.run('close', ...args);
      assert.equal(code, 2);
      assert.match(stderr, message);
    }
  });

  it('writes no file if one has changed since its tests were proven', async () => {
    const edits = [
      { file: 'test/new.test.js', after: 'new' },
      { file: 'test/shop.test.js', before: 'an earlier text', after: 'lost' },
    ];
    await assert.rejects(writeEdits(project.root, edits), /test\/shop.test.js has changed/);
    assert.ok(!project.has('test/new.test.js'));
  });
});
