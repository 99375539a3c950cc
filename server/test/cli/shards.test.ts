import assert from 'node:assert/strict';
import { Project } from '../support/project';

const SHOP = `
  --- src/tax.ts
  export const isFree = (total) => (total > 100 ? 'yes, 100%' : 'no');
  export function unused(n) {
    return n * 2;
  }
  export const praise = () => 'yes, 100%';
  --- src/sum, too.ts
  export const sum = (a, b) => (a < 0 ? b : a + b);
  --- a.test.ts
  import { expect, it } from 'vitest';
  import { isFree } from './src/tax';
  import { sum } from './src/sum, too';
  it('is not free', () => expect(isFree(20)).toBe('no'));
  it('adds', () => expect(sum(1, 2)).toBe(3));
  --- ts-oracle.json
  { "gaps": { "mutants": [{ "name": "lost", "file": "src/gone.ts", "find": "a", "replace": "b" }] } }`;

describe('shards', () => {
  let project: Project;
  let elsewhere: Project;
  let whole: string;
  const shard = (index: number) => (index === 3 ? elsewhere : project).path(`../${index}/results.json`);
  const all = () => [shard(3), shard(1), shard(2)];

  before(async () => {
    [project, elsewhere] = [new Project(SHOP), new Project(SHOP, { name: 'another path' })];
    whole = (await project.run('gaps', '--out', 'whole')).stdout;
    for (const index of [1, 2, 3])
      await (index === 3 ? elsewhere : project).run('gaps', '--shard', `${index}/3`, '--out', `../${index}`);
  });

  it('share out the mutants of each file evenly', () => {
    const counts = [project.stored('../1'), project.stored('../2'), elsewhere.stored('../3')].map(
      (mutants) => mutants.filter(({ file }) => file === 'src/tax.ts').length,
    );
    assert.ok(Math.min(...counts) >= 3 && Math.max(...counts) - Math.min(...counts) <= 1, String(counts));
  });

  it('merge into the very reports of one run, also from another path', async () => {
    const { code, stdout } = await project.run('merge', ...all(), '--out', 'joined');
    assert.deepEqual([code, stdout], [0, whole.replaceAll('whole/', 'joined/')]);
    for (const name of ['results.json', 'summary.md', 'index.html'])
      assert.equal(project.read(`joined/${name}`), project.read(`whole/${name}`));
  });

  it('annotate a pull request from the top of the repository, the worthiest gap first, and can fail it', async () => {
    project.write({ 'packages/shop/package.json': '{}' });
    const { code, stdout } = await project.run(
      'merge',
      ...all(),
      '--root',
      'packages/shop',
      '--format',
      'github',
      '--fail-on-gaps',
    );
    const lines = stdout.trimEnd().split('\n');
    assert.equal(code, 1);
    assert.equal(lines.length - 1, Number.parseInt(whole));
    assert.match(lines[0], /^::warning file=packages\/shop\/src\/gone\.ts,.*title=does-not-apply%3A lost::/);
    for (const part of [
      'file=packages/shop/src/sum%2C too.ts,line=1,endLine=1,col=31,endColumn=36,title=branch-never-taken%3A a < 0 → false::The condition `a < 0`',
      'line=2,endLine=4,title=unreached',
      "title=unreached%3A 'yes%2C 100%25'::",
    ])
      assert.ok(stdout.includes(part), `${part}\n${stdout}`);
  });

  const refuses = (title: string, args: () => string[] | Promise<string[]>, pattern: RegExp) =>
    it(`refuse ${title}`, async () => {
      const { code, stdout, stderr } = await project.run(...(await args()));
      assert.deepEqual([code, stdout], [2, '']);
      assert.match(stderr, pattern);
      assert.ok(!project.has('.ts-oracle/gaps/results.json'));
    });
  const edited = (from: string, to: string) => () => {
    project.write({ '../edited.json': project.read('../2/results.json').replace(from, to) });
    return ['merge', shard(1), '../edited.json', shard(3)];
  };
  refuses('a missing one', () => ['merge', shard(1), shard(3)], /^Shard 2\/3 is missing/);
  refuses('one that is given twice', () => ['merge', ...all(), shard(1)], /are both shard 1\/3/);
  refuses('the results of a whole run', () => ['merge', 'whole/results.json'], /is not from a shard/);
  refuses('a file that is not there', () => ['merge', 'none.json'], /none\.json is not a file/);
  refuses('a damaged one', edited('{', ''), /edited\.json is damaged/);
  refuses(
    'one that was stopped',
    edited('"complete":true', '"complete":false'),
    /did not end.*\n.*--shard 2\/3/,
  );
  refuses('one of another split', edited('"count":3', '"count":4'), /splits into 3 and 4/);
  refuses('a bad number', () => ['gaps', '--shard', '0/3'], /counted from 1/);
  refuses(
    'one whose tests differ',
    async () => {
      elsewhere.write({ 'a.test.ts': elsewhere.read('a.test.ts').replace('20', '30') });
      await elsewhere.run('gaps', '--shard', '3/3', '--out', '../3');
      return ['merge', ...all()];
    },
    /other content: they differ in a\.test\.ts/,
  );
});
