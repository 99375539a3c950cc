import assert from 'node:assert/strict';
import { Project } from '../support/project';

const FILES = {
  'package.json': '{ "scripts": { "test": "node --test" } }',
  'src/a.js': 'exports.isFree = (total) => total > 100;',
  'a.test.js': `require('node:test')('is not free', () => require('node:assert').strictEqual(require('./src/a.js').isFree(20), false));`,
};

describe('--min-score', () => {
  let project: Project;
  const gate = (score: string, ...args: string[]) =>
    project.run('gaps', '--no-witnesses', '--min-score', score, ...args);
  before(() => void (project = new Project(FILES, { vitest: null })));

  it('fails under the share of judged mutants that are detected, and passes at it', async () => {
    const { code, stdout, stderr } = await gate('66.67', '--json');
    const { totals, score } = JSON.parse(stdout);
    assert.deepEqual([code, totals.detected, totals.total, score], [1, 2, 3, 200 / 3]);
    assert.match(stderr, /The score is 66\.66%, which is under --min-score 66\.67\./);
    assert.equal((await gate('66%')).code, 0);
    assert.equal((await gate('66', '--fail-on-gaps')).code, 1);
  });

  it('gates merged shards', async () => {
    await project.run('gaps', '--no-witnesses', '--shard', '1/1', '--out', '../shard');
    const merge = async (score: string) =>
      (await project.run('merge', '../shard/results.json', '--min-score', score)).code;
    assert.deepEqual([await merge('60'), await merge('70')], [0, 1]);
  });

  for (const score of ['101', '-1', 'high', ''])
    it(`refuses "${score}"`, async () => {
      const { code, stderr } = await gate(score);
      assert.equal(code, 2);
      assert.match(stderr, /Give a percentage from 0 to 100/);
    });

  it('does not pass where no mutant could be judged', async () => {
    project.write({ 'dist/a.js': FILES['src/a.js'], 'a.test.js': FILES['a.test.js'].replace('src', 'dist') });
    const { code, stderr } = await gate('0', 'src');
    assert.equal(code, 2);
    assert.match(stderr, /--min-score has no score with 3 mutants pending/);
  });
});
