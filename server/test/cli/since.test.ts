import assert from 'node:assert/strict';
import { Project } from '../support/project';

const SHOP = `
  --- shop/package.json
  { "type": "module", "scripts": { "test": "vitest run" } }
  --- shop/src/tax é.ts
  export function isFree(total) {
    const limit = 50 * 2;
    console.assert(total);
    return total > limit;
  }
  export const half = (n) => n / 2;
  export const twice = (n) => n * 2;
  --- shop/src/sum.ts
  export const sum = (a, b) => a + b;
  --- shop/test/data.json
  [1, 2]
  --- shop/test/tax.test.ts
  import { expect, it } from 'vitest';
  import { isFree } from '../src/tax é';
  it('is not free', () => expect(isFree(20)).toBe(false));
  --- shop/test/half.test.ts
  import { expect, it } from 'vitest';
  import { half } from '../src/tax é';
  it('halves', () => expect(half(4)).toBe(2));
  --- shop/test/sum.test.ts
  import fs from 'node:fs';
  import { expect, it } from 'vitest';
  import { sum } from '../src/sum';
  it('adds', () => expect(sum(...JSON.parse(fs.readFileSync('test/data.json', 'utf8')))).toBe(3));`;
const TAX = 'shop/src/tax é.ts';

describe('gaps --since, in a project below the top of its repository', () => {
  let project: Project;
  const edit = (file: string, from: string | RegExp, to: string) =>
    project.write({ [file]: project.read(file).replace(from, to) });
  const run = (revision: string) => project.start(['gaps', `--since=${revision}`, '--json'], 'shop').done;
  const judged = async (revision = 'HEAD') => {
    const { stdout, stderr, code } = await run(revision);
    assert.equal(code, 0, stderr);
    return JSON.parse(stdout).mutants as { symbol: string; label: string; status: string }[];
  };
  const functions = async (revision?: string) => [
    ...new Set((await judged(revision)).map(({ symbol }) => symbol)),
  ];

  beforeEach(() => {
    project = new Project(SHOP);
    project.commit();
  });

  it('runs no test where only line ends have changed', async () => {
    edit(TAX, /\n/g, '\r\n');
    const { stdout, stderr } = await run('HEAD');
    assert.deepEqual([JSON.parse(stdout).mutants, stderr], [[], '']);
  });

  it('judges a changed line, and what is around a deleted one', async () => {
    edit(TAX, '50 * 2', '200 / 2');
    assert.deepEqual(
      (await judged()).map(({ label }) => label),
      ['body → {}', '/ → *'],
    );
    project.commit();
    edit(TAX, /.*console.*\n/, '');
    assert.deepEqual(
      (await judged()).map(({ label }) => label),
      ['body → {}'],
    );
  });

  it('takes a new file whole, and nothing of one that was renamed', async () => {
    project.git('mv', TAX, 'shop/src/moved.ts');
    project.link(TAX, 'moved.ts');
    project.write({ 'shop/src/new.ts': 'export const fresh = () => true;' });
    assert.deepEqual(await functions(), ['fresh']);
  });

  it('judges nothing for a new test file, and all that is run with a changed data file', async () => {
    project.write({ 'shop/test/again.test.ts': project.read('shop/test/tax.test.ts') });
    edit('shop/test/data.json', '1, 2', '2, 1');
    assert.deepEqual(await functions(), ['sum']);
  });

  it('reports the gaps that a weakened test opened, and not those that it had before', async () => {
    edit('shop/test/tax.test.ts', 'toBe(false)', 'toBeDefined()');
    assert.deepEqual(
      (await judged()).flatMap(({ label, status }) => (status === 'Survived' ? label : [])),
      ['> → <='],
    );
  });

  it('judges what a removed line named, where the earlier test fails before it gets there', async () => {
    const test = (value: number, more = '') =>
      `import { expect, it } from 'vitest'; import { half, twice } from '../src/tax é';\nit('a', () => {\n  expect(half(4)).toBe(${value});\n${more}});`;
    project.write({ 'shop/test/half.test.ts': test(2, '  expect(twice(4)).toBe(8);\n') });
    project.commit();
    edit(TAX, 'n / 2', 'n / 4');
    project.write({ 'shop/test/half.test.ts': test(1) });
    assert.deepEqual(await functions(), ['half', 'twice']);
  });

  it('judges what a deleted test detected, also through a function that it did not name', async () => {
    project.write({ 'shop/src/split.ts': "import { half } from './tax é'; export const split = half;" });
    edit('shop/test/half.test.ts', /half(?=[ (])/g, 'split');
    edit('shop/test/half.test.ts', 'tax é', 'split');
    project.commit();
    project.delete('shop/test/half.test.ts');
    assert.deepEqual(await functions(), ['half']);
  });

  it('does not let the earlier text of a test do what the present tests do not', async () => {
    edit(
      'shop/test/half.test.ts',
      /^/,
      "import fs from 'node:fs'; fs.rmSync('notes.txt', { force: true });\n",
    );
    project.commit();
    edit('shop/test/half.test.ts', /^.*\n/, '');
    project.write({ 'shop/notes.txt': 'mine' });
    assert.deepEqual([await functions(), project.read('shop/notes.txt')], [['half'], 'mine']);
  });

  it('counts from where the branches parted', async () => {
    project.git('switch', '--quiet', '--create', 'trunk');
    edit(TAX, 'n / 2', 'n * 0.5');
    project.commit();
    project.git('switch', '--quiet', '--create', 'feature', 'HEAD~');
    edit(TAX, 'n * 2', 'n + n');
    project.commit();
    assert.deepEqual(await functions('trunk'), ['twice']);
  });

  it('refuses an unknown revision, one with no common commit, and a project with no commit', async () => {
    const causeFor = async (revision: string) => JSON.parse((await run(revision)).stdout).cause;
    assert.match(await causeFor('--all'), /knows no commit "--all"/);
    project.git('tag', 'old');
    project.git('checkout', '--quiet', '--orphan', 'alone');
    assert.match(await causeFor('old'), /not in a git repository with a commit/);
    edit(TAX, '50', '60');
    project.commit();
    assert.match(await causeFor('old'), /no commit in common, as in a shallow clone/);
  });
});
