import assert from 'node:assert/strict';
import { rmSync, utimesSync } from 'node:fs';
import type { QueueEntry, Review } from '../../../shared/health';
import { tsconfig } from '../support/compilers';
import { AGE, ageTest, AT_THE_BOUNDARY, ReviewedProject, TYPE_ERROR } from '../support/health';
import { Project } from '../support/project';

const gapOf = (review: Review, id: string) => review.gaps.find((gap) => gap.id === id)!;
const kindsOf = (actions: { kind: string }[]) => actions.map(({ kind }) => kind);

describe('a health review, as a project changes', () => {
  let project: ReviewedProject;
  before(() => (project = new ReviewedProject()));

  it('writes nothing in a dry run, and gives the verdict all the same', async () => {
    project.write({ 'src/years.ts': TYPE_ERROR });
    const before = project.files();
    const { verdict, executed, queued, recommendedActions } = await project.review('--dry-run');
    assert.deepEqual([verdict, executed, queued], ['degraded', [], []]);
    assert.deepEqual(kindsOf(recommendedActions), ['write-brief', 'run-gaps']);
    assert.equal((await project.run('health', 'gaps', '--fail-on', 'degraded')).code, 1);
    assert.deepEqual(project.files(), before);
    project.delete('src/years.ts');
  });

  it('does the chores, and asks before it runs the tests', async () => {
    const review = await project.review();
    assert.deepEqual([review.verdict, review.gaps.map(({ id }) => id)], ['attention', ['gaps-missing']]);
    assert.deepEqual(kindsOf(review.executed), ['validate-config', 'refresh-checks', 'refresh-types']);
    assert.deepEqual([kindsOf(review.queued), review.items], [['run-gaps'], []]);
    assert.ok(!project.has('.ts-oracle/gaps'));
  });

  it('measures nothing again that is fresh, and queues nothing twice', async () => {
    const review = await project.review();
    assert.deepEqual(
      [kindsOf(review.executed), review.queued, review.pending.length],
      [['validate-config'], [], 1],
    );
    const [day] = review.time.split('T');
    assert.match(project.read(`.ts-oracle/health/log/${day}.jsonl`), /"verdict":"attention".*\n$/);
  });

  it('runs an approved action once', async () => {
    const [{ id }] = await project.pending();
    const entry = await project.health<QueueEntry>('approve', id);
    assert.deepEqual([entry.status, entry.outcome?.split(':')[0]], ['done', '1 gap in 3 mutants']);
    const again = await project.run('health', 'approve', id);
    assert.deepEqual(
      [again.code, again.stderr.split('\n')[0]],
      [2, `The action ${id} is done, so there is nothing to decide.`],
    );
  });

  it('lists the gaps with their places and directives, in a few lines', async () => {
    const review = await project.review();
    const [place] = gapOf(review, 'surviving-mutants').places;
    assert.deepEqual([place.path, place.line], ['src/age.ts', 1]);
    assert.match(place.text, /^not-infected: .*Add a test where `age` equals `18`/);
    assert.deepEqual(review.hotFiles, [{ path: 'src/age.ts', line: 1, gaps: 1, commits: 1, importers: 1 }]);
    const { stdout } = await project.run('health', 'review');
    assert.match(
      stdout,
      /^attention: The tests leave 1 gap in 1 file\.\n\nmedium surviving-mutants: .*\n +src\/age\.ts:1:\d+ not-infected/,
    );
  });

  it('says what is stale after an edit, and is healthy once that is judged and closed', async () => {
    project.write({ 'test/age.test.ts': ageTest(AT_THE_BOUNDARY) });
    const review = await project.review();
    assert.equal(gapOf(review, 'gaps-stale').places[0].text, '`test/age.test.ts` has changed.');
    assert.match(gapOf(review, 'surviving-mutants').places[0].text, /^Stale/);
    await project.health('approve', review.pending.find(({ gap }) => gap === 'gaps-stale')!.id);
    const after = await project.review();
    assert.deepEqual([after.verdict, after.why, after.pending], ['healthy', 'Nothing needs attention.', []]);
    assert.deepEqual(
      after.trend.map(({ figures }) => figures.gaps),
      [undefined, 1, 0],
    );
    project.commit();
  });

  it('holds a regression, with one tracked item, for as long as it stands', async () => {
    project.write({ 'test/age.test.ts': ageTest() });
    await project.run('gaps');
    const first = await project.review();
    assert.equal(
      gapOf(first, 'gap-regression').places[0].text,
      '`isAdult` had 0 undetected mutants, and now has 1.',
    );
    const second = await project.review();
    assert.deepEqual([second.verdict, second.items], ['degraded', first.items]);
    assert.deepEqual(
      second.items.map(({ gap, firstSeen }) => [gap, firstSeen]),
      [['gap-regression', first.time]],
    );

    project.git('checkout', '.');
    await project.run('gaps');
    const third = await project.review();
    assert.deepEqual(
      [third.verdict, third.items[0].resolvedAt, third.items.length],
      ['healthy', third.time, 1],
    );
  });

  it('reports what the change introduced until it is committed, and ignore comments that grow', async () => {
    project.write({
      'src/types.ts':
        'export type Loose = any;\n// ts-oracle-ignore unsafe/any: parsed later\nexport type Raw = any;\n',
    });
    const review = await project.review();
    assert.match(gapOf(review, 'introduced-findings').places[0].text, /^unsafe\/any: /);
    assert.equal(gapOf(review, 'ignores-growing').detail, 'Ignore comments have grown from 0 to 1.');
    project.commit();
    assert.deepEqual(await project.gapIds(), ['gaps-stale', 'ignores-growing']);
    project.delete('src/types.ts');
    assert.deepEqual(await project.gapIds(), []);
  });

  it('reports failing tests, escalates when they keep a run from ending, and clears both by an approved run', async () => {
    project.write({ 'test/age.test.ts': ageTest('expect(1).toBe(2);') });
    assert.equal((await project.run('gaps')).code, 2);
    assert.deepEqual((await project.gapIds()).slice(0, 2), ['baseline-failing', 'gaps-stale']);
    await Promise.all([project.run('gaps'), project.run('gaps')]);
    const review = await project.review();
    assert.match(gapOf(review, 'doctor-escalation').detail, /^`gaps` has failed 3 times .*knows adults/);
    assert.equal(gapOf(review, 'baseline-failing').places[0].path, 'test/age.test.ts');

    const failed = await project.run('health', 'approve', (await project.entryFor('baseline-failing')).id);
    assert.deepEqual(
      [failed.code, /\(failed\)\nThe tests fail with no mutant/.test(failed.stdout)],
      [2, true],
    );
    project.git('checkout', 'test');
    await project.health('approve', (await project.entryFor('baseline-failing')).id);
    assert.deepEqual(await project.gapIds(), []);
  });

  it('takes a damaged signal for a fact, and prunes what nothing will read', async () => {
    const litter = ['.ts-oracle/cache/verdicts-0123.gz', '.ts-oracle/gaps/results.json.4242'];
    for (const file of [
      'gaps/results.json',
      'health/signals/types.json',
      'health/signals/baseline.json',
      'health/floors.json',
    ])
      project.write({ [`.ts-oracle/${file}`]: project.read(`.ts-oracle/${file}`).slice(0, -5) });
    for (const file of litter) project.write({ [file]: '' });
    utimesSync(project.path(litter[1]), 0, 0);
    const review = await project.review();
    assert.equal(gapOf(review, 'gaps-missing').detail, 'The stored gap report is damaged.');
    assert.deepEqual(
      review.signals.slice(0, 4).map(({ state }) => state),
      ['fresh', 'fresh', 'damaged', 'damaged'],
    );
    assert.deepEqual(
      [review.executed.at(-1)?.outcome, litter.filter((file) => project.has(file))],
      ['Removed 2 files.', []],
    );
    assert.match((await project.run('gaps')).stdout, /came from the cache/);
  });
});

describe('the signals of a health review', () => {
  for (const version of ['5.9', '7.1']) {
    it(`follow all that TypeScript ${version} reads or looks for, also where git does not`, async () => {
      const project = new ReviewedProject(
        {
          '.gitignore': 'node_modules\ngenerated\n',
          'tsconfig.json': '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }] }',
          'tsconfig.app.json': tsconfig({}, { include: ['src'] }),
          'src/years.ts':
            "import { YEARS } from '../generated/years';\nexport const years: number = YEARS;\n",
          'test/fixtures/tsconfig.json': tsconfig(),
          'test/fixtures/broken.ts': TYPE_ERROR,
        },
        version,
      );
      const errors = async () =>
        gapOf(await project.review(), 'type-errors')?.places.map(
          ({ path, line, text }) => `${path}:${line} ${text.slice(0, 6)}`,
        );
      assert.deepEqual(await errors(), ['src/years.ts:1 TS2307']);
      project.write({ 'generated/years.ts': "export const YEARS = '';" });
      assert.deepEqual(await errors(), ['src/years.ts:2 TS2322']);
      project.write({ 'generated/years.ts': 'export const YEARS = 11;' });
      assert.equal(await errors(), undefined);
      project.write({ 'README.md': 'No compiler reads this.' });
      assert.deepEqual(kindsOf((await project.review()).executed), ['validate-config', 'refresh-checks']);
    });
  }

  it('name a compiler that is not the declared one, and leave the install to the user', async () => {
    const manifest = (range: string) =>
      `\uFEFF{\r\n"scripts": { "test": "vitest" },\r\n"devDependencies": { "typescript": "${range}" } }`;
    const project = new ReviewedProject({ 'package.json': manifest('^5.4.0') });
    const review = await project.review();
    const [place] = gapOf(review, 'compiler-drift').places;
    assert.match(
      `${place.path}:${place.line} ${place.text}`,
      /^package\.json:3 TypeScript `\^5\.4\.0` is declared, and `7\.1.*` is installed\.$/,
    );
    assert.equal(review.recommendedActions.find(({ kind }) => kind === 'install')?.policy, 'deny');
    assert.deepEqual(kindsOf(review.pending), ['run-gaps']);
    for (const range of ['>=7', 'catalog:']) {
      project.write({ 'package.json': manifest(range) });
      assert.deepEqual(await project.gapIds(), ['gaps-missing']);
    }
  });

  it('name a flaky test, code with no owner, and files that a run left out', async () => {
    const project = new ReviewedProject({
      'src/age.ts': `${AGE}export const isOld = (age: number) => age > 90;\n`,
      'src/other.ts': 'export const one = () => 1;\n',
      'test/age.test.ts': `// @owns src/age.ts#isAdult\n${ageTest(AT_THE_BOUNDARY)}`,
    });
    await project.run('gaps', 'src/age.ts');
    const review = await project.review();
    assert.deepEqual(
      gapOf(review, 'unowned-code').places.map(({ line, text }) => [line, text]),
      [[2, '`isOld` has no owner.']],
    );
    assert.deepEqual(
      gapOf(review, 'gaps-missing').places.map(({ path }) => path),
      ['src/other.ts'],
    );

    const count = JSON.stringify(project.path('../count'));
    project.write({
      'test/age.test.ts': `import fs from 'node:fs';\n${ageTest(`fs.appendFileSync(${count}, 'x'); expect(fs.readFileSync(${count}).length % 2).toBe(1);`)}`,
    });
    assert.match((await project.run('gaps')).stderr, /A test is flaky/);
    assert.equal(gapOf(await project.review(), 'flaky-tests').places[0].path, 'test/age.test.ts');
  });

  it('take a run on part of a file for no more than that', async () => {
    const project = new ReviewedProject({
      'src/age.ts': `${AGE}export const fee = (n: number) =>\n  (n + 1) *\n  (n - 2);\n`,
      'test/age.test.ts': ageTest(AT_THE_BOUNDARY),
    });
    await project.run('gaps', 'src/age.ts#isAdult');
    assert.match(
      gapOf(await project.review(), 'gaps-missing').places[0].text,
      /^No run has judged \d of its mutants\.$/,
    );
    await project.run('gaps', 'src/age.ts:3-3');
    assert.deepEqual(await project.gapIds(), ['surviving-mutants', 'gaps-missing']);
    project.write({ 'src/age.ts': `${project.read('src/age.ts')}// The end\n` });
    await project.run('gaps');
    assert.deepEqual(await project.gapIds(), ['surviving-mutants']);
  });

  it('outlast a compiler that is gone, and count neither a run with another command nor different typos', async () => {
    const project = new ReviewedProject({ 'src/years.ts': TYPE_ERROR });
    const { items } = await project.review();
    project.delete('node_modules/typescript');
    await project.run('gaps', '--command', 'exit 1');
    for (const number of [1, 2, 3]) await project.run('validate', `src/nope${number}.ts`);
    const review = await project.review();
    assert.deepEqual(
      [review.gaps.map(({ id }) => id), review.items],
      [['type-errors', 'gaps-missing'], items],
    );
    assert.match(review.why, /as far as is known\. No typescript package/);
  });

  it('say what could not be measured in an empty folder, and offer nothing', async () => {
    const project = new Project({}, { vitest: null });
    for (const name of ['.git', '.gitignore', 'package.json'])
      rmSync(project.path(name), { recursive: true });
    const { code, stdout } = await project.run('health', 'review', '--root', '.', '--json');
    const { verdict, why, pending, signals }: Review = JSON.parse(stdout);
    assert.deepEqual(
      [code, verdict, why, pending],
      [0, 'attention', 'There is no source file here, so nothing has been judged.', []],
    );
    assert.deepEqual(
      signals.slice(0, 4).map(({ state }) => state),
      ['unknown', 'unknown', 'missing', 'missing'],
    );
  });

  it("keep the project's text from steering the terminal", async () => {
    const project = new ReviewedProject({ 'src/\u001B[2Ja.ts': TYPE_ERROR });
    const { stdout } = await project.run('health', 'review');
    assert.ok(stdout.includes('src/\\u001b[2Ja.ts:1:14 TS2322') && !stdout.includes('\u001B'), stdout);
  });
});
