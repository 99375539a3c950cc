import assert from 'node:assert/strict';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { schema } from 'mutation-testing-report-schema';
import { TYPESCRIPT } from '../support/compilers';
import { Project } from '../support/project';

const SHOP = `
  --- src/tax.ts
  export const isFree = (total) => /* 😀 */ total > 100;
  export function unused(n) {
    return n * 2;
  }
  --- src/sum.ts
  export const sum = (a, b) => a + b;
  --- tax.test.ts
  import { expect, it } from 'vitest';
  import { isFree } from './src/tax';
  it('is not free', () => expect(isFree(20)).toBe(false));
  --- sum.test.ts
  import { expect, it } from 'vitest';
  import { sum } from './src/sum';
  it('adds', () => expect(sum(1, 2)).toBe(3));`;

describe('ts-oracle gaps', () => {
  let project: Project;
  let first: Awaited<ReturnType<Project['run']>>;
  before(async () => {
    project = new Project(SHOP);
    first = await project.run('gaps');
  });
  const survivor = () => project.stored().find(({ status }) => status === 'Survived')!;

  it('prints the gaps by rank and function, and exits 0', () => {
    assert.equal(first.code, 0);
    assert.deepEqual(first.stdout.replace(/\[\w{12}/g, '[id').split('\n'), [
      '2 gaps in 7 mutants: 4 detected, 1 survived, 2 unreached.',
      '',
      'unreached (1): no test runs this code',
      "not-infected (1): the mutated comparison had the original's value every time",
      '',
      'src/tax.ts#unused',
      '  2:27 unreached: lines 2-4 · add a test that calls unused [id +1]',
      'src/tax.ts#isFree (tax.test.ts)',
      '  1:43 not-infected: > → >= · add a test where total equals 100 [id]',
      '',
      '"ts-oracle close" writes tests for these gaps.',
      ...['results.json', 'summary.md', 'index.html'].map((name) => `Report: .ts-oracle/gaps/${name}`),
      '',
    ]);
  });

  it('streams each test file, each gap once, and a count', () => {
    const lines = first.stderr
      .replaceAll(/\d+ ms/g, 'N ms')
      .trimEnd()
      .split('\n');
    assert.deepEqual(lines.slice(0, 3).toSorted(), [
      'Starting the test runner',
      'pass sum.test.ts (1 test, N ms)',
      'pass tax.test.ts (1 test, N ms)',
    ]);
    assert.deepEqual(lines.slice(3).toSorted(), [
      'Judging mutants: 7/7, 1 survived',
      'src/tax.ts:1 not-infected: > → >= · add a test where total equals 100',
      'src/tax.ts:2 unreached: lines 2-4 · add a test that calls unused',
    ]);
  });

  it('writes a report that dashboards read, in a folder that git ignores', () => {
    const validate = addFormats(new Ajv({ strict: false })).compile(schema);
    assert.ok(
      validate(JSON.parse(project.read('.ts-oracle/gaps/results.json'))),
      JSON.stringify(validate.errors),
    );
    assert.deepEqual(survivor().location, { start: { line: 1, column: 43 }, end: { line: 1, column: 54 } });
    assert.equal(survivor().replacement, 'total >= 100');
    assert.ok(
      project
        .stored()
        .every(({ status, gap }) => ['Survived', 'NoCoverage'].includes(status) === Boolean(gap)),
    );
    assert.match(
      project.read('.ts-oracle/gaps/summary.md'),
      /```diff\n- .*total > 100;\n\+ .*total >= 100;\n```/,
    );
    assert.doesNotMatch(project.git('status', '--porcelain'), /ts-oracle/);
  });

  it('replays one mutant', async () => {
    const { stdout, stderr } = await project.run('gaps', '--mutant', survivor().id);
    assert.doesNotMatch(stderr, /Judging mutants|Verifying/);
    assert.match(
      stdout,
      /\+ .*total >= 100;\nSurvived\nnot-infected: .*\nisFree\(100\) is false, but true with >=\n {2}passed: tax\.test\.ts > is not free\nVerified 1 verdict .* 0 disagreements/,
    );
    assert.equal(project.stored().length, 7);
  });

  it('takes a path from the current folder, prints JSON, and can fail on gaps', async () => {
    const { code, stdout } = await project.start(
      ['gaps', 'tax.ts:1-1', '--json', '--fail-on-gaps', '--out', '../out'],
      'src',
    ).done;
    assert.equal(code, 1);
    assert.deepEqual(JSON.parse(stdout).totals, {
      total: 3,
      detected: 2,
      survived: 1,
      unreached: 0,
      pending: 0,
      ignored: 0,
      rejected: 0,
    });
    assert.equal(project.stored('out').length, 3);
  });

  it('gives the same result for CRLF, a BOM and an odd path', async () => {
    const odd = new Project(SHOP, { name: "-é [id] it's" });
    odd.write({ 'ts-oracle.json': '\uFEFF// nothing\r\n{}' });
    for (const file of ['src/tax.ts', 'src/sum.ts', 'tax.test.ts'])
      odd.write({ [file]: `\uFEFF${odd.read(file).replaceAll('\n', '\r\n')}` });
    assert.equal((await odd.run('gaps')).stdout, first.stdout);
  });
});

describe('a partial run', () => {
  it('keeps what is still true of the rest, and nothing else', async () => {
    const project = new Project(SHOP);
    const symbols = () => [...new Set(project.stored().map(({ symbol }) => symbol))];
    await project.run('gaps');
    project.write({ 'sum.test.ts': `${project.read('sum.test.ts')}it('more', () => {});` });
    await project.run('gaps', 'src/tax.ts#isFree');
    assert.deepEqual(symbols(), ['isFree', 'unused']);

    project.write({
      'new.test.ts':
        "import { it } from 'vitest'; import { unused } from './src/tax'; it('uses', () => { unused(1) });",
    });
    await project.run('gaps', 'src/sum.ts');
    assert.deepEqual(symbols(), ['sum']);

    project.write({
      '.ts-oracle/gaps/results.json': project.read('.ts-oracle/gaps/results.json').slice(0, 99),
    });
    await project.run('gaps', 'src/tax.ts#unused');
    assert.deepEqual(symbols(), ['unused']);
  });
});

describe('a later run', () => {
  it('tells what was closed and what is new, in the code that it judged', async () => {
    const project = new Project(SHOP);
    await project.run('gaps');
    project.write({
      'tax.test.ts': `${project.read('tax.test.ts')}it('is not free at 100', () => expect(isFree(100)).toBe(false));`,
      'src/sum.ts': 'export const sum = (a, b) => (a < 0 ? b : a + b);',
    });
    assert.match(
      (await project.run('gaps', 'src/tax.ts')).stdout,
      /^Since the last run: 1 closed, 0 new\.\n {2}closed: src\/tax\.ts:1 > → >=\nReport/m,
    );
    await project.run('gaps');
    project.write({ 'tax.test.ts': project.read('tax.test.ts').replace('isFree(100)', 'isFree(99)') });
    const { since, mutants } = JSON.parse((await project.run('gaps', '--json')).stdout);
    const { id } = mutants.find(({ label }: { label: string }) => label === '> → >=');
    assert.deepEqual(since, { closed: [], new: [id] });
  });

  it('counts new and deleted files and functions, and says what it could not compare', async () => {
    const project = new Project(SHOP);
    const since = async (...targets: string[]) =>
      /^Since the last run: (.*)/m.exec((await project.run('gaps', ...targets)).stdout)?.[1];
    assert.equal(await since('src/sum.ts'), undefined);
    assert.equal(await since(), '0 closed, 0 new; 1 file had no results to compare with.');
    project.write({
      'src/b.ts': 'export const b = true;',
      'src/sum.ts': `${project.read('src/sum.ts')}export const a = () => {  return 1; };`,
    });
    assert.equal(await since(), '0 closed, 2 new.');
    project.delete('src/b.ts');
    assert.equal(await since(), '1 closed, 0 new.');
  });
});

describe('text from the project', () => {
  it('stays text in the terminal and in the summary', async () => {
    const project = new Project(`
      --- src/a.ts
      export const text = () => '\u001b[2J\`\`\`<b>';
      --- a.test.ts
      import { it } from 'vitest';
      import { text } from './src/a';
      it('calls', () => { text(); });`);
    assert.match((await project.run('gaps')).stdout, /'\\u001b\[2J```<b>' → undefined/);
    assert.match(
      project.read('.ts-oracle/gaps/summary.md'),
      /```` '\\u001b\[2J```<b>' → undefined ````[^]*\n````diff\n/,
    );
  });
});

describe('a refusal', () => {
  const refuses = (title: string, arrange: (project: Project) => void, args: string[], pattern: RegExp) =>
    it(title, async () => {
      const project = new Project(SHOP);
      arrange(project);
      const { code, stdout, stderr } = await project.run('gaps', ...args);
      assert.deepEqual([code, stdout], [2, '']);
      assert.match(stderr, pattern);
      assert.doesNotMatch(stderr, /\n\s+at /);
      assert.ok(!project.has('.ts-oracle/gaps/results.json'));
    });
  const asIs = () => {};
  const write = (files: Record<string, string>) => (project: Project) => project.write(files);
  const remove =
    (...files: string[]) =>
    (project: Project) =>
      files.forEach((file) => project.delete(file));

  refuses(
    'a path that does not exist',
    asIs,
    ['src/tx.ts'],
    /^src\/tx\.ts does not exist\.\nThe nearest source file is src\/tax\.ts\.\n$/,
  );
  refuses('a path outside the project', asIs, ['..'], /outside the project/);
  refuses('a test file', asIs, ['tax.test.ts'], /part of the tests\.\nName a source file/);
  refuses('a backward range', asIs, ['src/tax.ts:3-1'], /"3-1" is not a range/);
  refuses('a range past the end', asIs, ['src/tax.ts:50-60'], /no line 50\.\n.*its 4 lines/);
  refuses('an unknown function', asIs, ['src/tax.ts#isfree'], /nearest name is "isFree"/);
  refuses('an unknown mutant', asIs, ['--mutant', 'abc'], /No mutant has the id "abc"/);
  refuses('a bad flag', asIs, ['--workers', '0'], /whole number from 1 to 64/);
  refuses(
    'a bad config',
    write({ 'ts-oracle.json': '{ "gap": {} }' }),
    [],
    /1:3: unknown key "gap"\.\n.*"gaps"/,
  );
  refuses(
    'a file that does not parse',
    write({ 'src/b.ts': 'let a = ;' }),
    ['src/b.ts'],
    /src\/b\.ts:1:9 does not parse/,
  );
  refuses(
    'a file past the size limit',
    write({ 'src/b.ts': 'a;'.repeat(600_000) }),
    ['src/b.ts'],
    /larger than 1 MiB/,
  );
  refuses(
    'another runner',
    write({ 'package.json': '{ "scripts": { "test": "tap" } }' }),
    [],
    /No supported test runner.*"tap".*\n.*--command/,
  );
  refuses(
    'a runner that is not installed',
    remove('node_modules'),
    [],
    /not in any node_modules folder\.\nRun "npm install"/,
  );
  refuses('no tests', remove('tax.test.ts', 'sum.test.ts'), [], /found no tests/);
  refuses(
    'a broken runner config',
    write({ 'vitest.config.js': 'throw new Error("bad config")' }),
    [],
    /fail with no mutant.*bad config/,
  );
  refuses(
    'only a flaky test',
    write({
      'package.json': '{ "type": "module", "scripts": { "test": "vitest run flaky" } }',
      'flaky.test.ts': `import fs from 'node:fs'; import { expect, it } from 'vitest'; import { sum } from './src/sum';
        it('alternates', () => { fs.appendFileSync('count', 'x'); expect(fs.statSync('count').size % 2).toBe(sum(0, 1)); });`,
    }),
    [],
    /flaky.*flaky\.test\.ts > alternates.*\n.*Replay: npx vitest run flaky\.test\.ts flaky -t/,
  );
});

describe('packages below a root', () => {
  it('are judged by their own runner', async () => {
    const project = new Project(SHOP.replaceAll('--- ', '--- packages/shop/'));
    project.write({
      'package.json': '{ "scripts": { "test": "turbo run test" } }',
      'packages/shop/package.json': '{ "scripts": { "test": "vitest" } }',
      'packages/empty/package.json': '{ "scripts": { "test": "vitest --passWithNoTests" } }',
      'packages/empty/a.ts': 'export const a = true;',
      'tools/a.ts': 'export const a = true;',
    });
    const { stdout, stderr } = await project.run('gaps');
    assert.match(stdout, /7 mutants: 4 detected[^]*packages\/shop\/src\/tax\.ts#isFree/);
    assert.match(stderr, /Left out 1 file .* such as tools\/a\.ts/);
    assert.match(stderr, /Left out a package: vitest found no tests .*empty/);

    project.write({ 'package.json': '{ "scripts": { "test": "vitest --dir tools" } }' });
    assert.match((await project.run('gaps', 'packages/shop')).stdout, /7 mutants: 4 detected/);
  });

  it('may be projects of Nx, as may the root', async () => {
    for (const folder of ['', 'apps/shop/']) {
      const project = new Project(SHOP.replaceAll('--- ', `--- ${folder}`));
      project.write({
        'package.json': '{ "scripts": { "test": "nx test" } }',
        [`${folder}project.json`]: '{}',
        [`${folder}vitest.config.mjs`]: 'export default {};',
      });
      assert.match((await project.run('gaps')).stdout, /7 mutants: 4 detected/, folder);
    }
  });
});

describe('ts-oracle doctor', () => {
  it('shows what was detected', async () => {
    const project = new Project(SHOP);
    project.write({
      'package.json': '{ "scripts": { "test": "tsc && TZ=UTC vitest --coverage --globals" } }',
    });
    const { code, stdout } = await project.run('doctor');
    assert.equal(code, 0);
    assert.match(
      stdout,
      /Files +2 source, 2 test[^]*Runner +vitest 4\.1\.\d+\n +may need +tsc\n +judged as TZ=UTC npx vitest run --globals\n/,
    );
  });

  it('does not say that all is well without a compiler', async () => {
    const project = new Project(SHOP);
    const without = await project.run('doctor');
    assert.equal(without.code, 0);
    assert.match(without.stdout, /^No problems found, but types are off /m);
    project.link('node_modules/typescript', TYPESCRIPT['5.9']);
    assert.match((await project.run('doctor')).stdout, /^No problems found\.$/m);
  });

  it('shows every problem with its fix', async () => {
    const project = new Project(SHOP, { vitest: null });
    project.write({ 'ts-oracle.json': '{ "exclude": 1 }' });
    const { code, stdout } = await project.run('doctor', '--json');
    assert.equal(code, 2);
    assert.deepEqual(
      JSON.parse(stdout).problems.map(({ fix }: { fix: string }) => fix),
      ['Correct that value.', 'Run "npm install".'],
    );
  });
});
