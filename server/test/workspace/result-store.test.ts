import assert from 'node:assert/strict';
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import {
  ChangeFinder,
  countsOf,
  findMutants,
  type GapResults,
  type JudgedMutant,
  type ResultsUpdate,
} from '../../src/gaps';
import { parseSource } from '../../src/syntax';
import { digest } from '../../src/text';
import { layOut } from '../../src/workspace/results/layout';
import { ResultStore } from '../../src/workspace/results/result-store';
import { Project, REPOSITORY } from '../support/project';

const SOURCE = 'export const f = (a) => a + 1;\nexport const g = (a) => a + 2;\n';
const SURVIVED = {
  status: 'Survived',
  gap: { class: 'not-observed', directive: 'Assert on it.', step: 'assert on it', evidence: {} },
} as const;
const KILLED = { status: 'Killed' } as const;
const UNJUDGED = { status: 'Pending', isUnjudged: true } as const;

describe('the result store', () => {
  let project: Project;
  let store: ResultStore;

  const layoutOf = async (file: string, text: string) => layOut({ file, text, withMutants: true });
  const open = () =>
    new ResultStore({
      root: project.root,
      assets: path.join(REPOSITORY, 'dist'),
      layouts: { ofText: layoutOf, ofJudged: ({ file, source }) => layoutOf(file, source) },
    });

  /** A run that gives this verdict to the `+` of each named function, in the project as it is now. */
  function run(
    file: string,
    verdicts: Record<string, Pick<JudgedMutant, 'status'>>,
    rest?: Partial<ResultsUpdate>,
  ): ResultsUpdate {
    const source = project.read(file);
    const all = findMutants(parseSource(file, source));
    const mutants = all
      .filter(({ symbol, label }) => symbol in verdicts && label === '+ → -')
      .map((mutant) => ({ ...mutant, coveredBy: [], ...verdicts[mutant.symbol] }));
    const inputs = Object.fromEntries(
      ['data.txt', 'ts-oracle.json'].map((name) => [name, digest(project.read(name))]),
    );
    const symbols = [...new Set(all.map(({ symbol }) => symbol))];
    const fresh: GapResults = {
      files: {
        [file]: { source, mutants, symbols, mutantCounts: symbols.map((symbol) => [symbol, 1]), inputs },
      },
      leftOut: [],
      testFiles: {},
      ownerships: [],
      sourceFiles: ['a.js', 'b.js'].filter((name) => existsSync(project.path(name))),
    };
    return {
      fresh,
      strict: false,
      isOnEverything: false,
      exists: () => true,
      isSource: () => true,
      inputsOf: () => undefined,
      ...rest,
    };
  }

  /** What this store shows, which a new one must show too. */
  async function shown() {
    const [own, reloaded] = await Promise.all(
      [store, open()].map(async (one) => {
        await one.refresh();
        const { files } = (await one.placed(new ChangeFinder(project.root)))!;
        return Object.values(files)
          .flatMap(({ mutants }) => mutants)
          .map(({ file, symbol, status, stale }) =>
            [`${file}#${symbol}`, status, stale?.kind].join(' ').trim(),
          )
          .toSorted();
      }),
    );
    assert.deepEqual(reloaded, own);
    return own;
  }
  const inSchema = () => project.stored().map(({ file, symbol }) => `${file}#${symbol}`);

  beforeEach(async () => {
    project = new Project({ 'a.js': SOURCE, 'b.js': SOURCE, 'data.txt': '1', 'ts-oracle.json': '{}' });
    store = open();
    await store.save(run('a.js', { f: SURVIVED, g: SURVIVED }));
  });

  it('replaces the verdicts that a run judged, and keeps the others', async () => {
    const { since } = await store.save(run('a.js', { f: KILLED }));
    assert.deepEqual(await shown(), ['a.js#f Killed', 'a.js#g Survived']);
    assert.deepEqual([since!.closed.length, inSchema()], [1, ['a.js#f', 'a.js#g']]);
  });

  it('keeps a verdict that a stopped run did not get to', async () => {
    await store.save(run('a.js', { f: KILLED, g: UNJUDGED }));
    assert.deepEqual(await shown(), ['a.js#f Killed', 'a.js#g Survived']);
  });

  it('keeps stale verdicts apart from the standard members, until they hold again', async () => {
    project.write({ 'data.txt': '2' });
    await store.save(run('b.js', { f: KILLED }));
    assert.deepEqual(await shown(), ['a.js#f Survived input', 'a.js#g Survived input', 'b.js#f Killed']);
    assert.deepEqual(inSchema(), ['b.js#f']);
    assert.match(
      project.read('.ts-oracle/gaps/summary.md'),
      /2 gaps in .* Stale: 2 gaps\.[^]*Stale \(data\.txt changed\)/,
    );

    project.write({ 'data.txt': '1' });
    await store.save(run('b.js', { f: KILLED }));
    assert.deepEqual(inSchema(), ['a.js#f', 'a.js#g', 'b.js#f']);
    assert.deepEqual(store.results!.earlier, []);
  });

  it('takes a result as stale once a baseline shows that a new test uses its file', async () => {
    await store.save(run('b.js', { f: KILLED }, { inputsOf: () => ({ 'new.test.js': 'x' }) }));
    assert.deepEqual(inSchema(), ['b.js#f']);
    assert.deepEqual(await shown(), ['a.js#f Survived input', 'a.js#g Survived input', 'b.js#f Killed']);
  });

  it('keeps a result that does not list a config or a snapshot, as format 1 allows', async () => {
    const inputsOf = () => ({ 'package.json': 'x', 'tsconfig.app.json': 'x', 'a.test.js.snap': 'x' });
    await store.save(run('b.js', { f: KILLED }, { inputsOf }));
    assert.deepEqual(inSchema(), ['a.js#f', 'a.js#g', 'b.js#f']);
  });

  it('stores a mutant that was not judged in the members of format 1', async () => {
    await store.save(run('b.js', { f: UNJUDGED }));
    assert.doesNotMatch(project.read('.ts-oracle/gaps/results.json'), /isUnjudged/);
    const reloaded = open();
    await reloaded.refresh();
    assert.equal(reloaded.results!.files['b.js']!.mutants[0]!.isUnjudged, true);
  });

  it('gives the page no stale verdict as a true one', async () => {
    project.write({ 'data.txt': '2' });
    await store.renderAgain();
    const page = project.read('.ts-oracle/gaps/index.html');
    assert.match(page, /Stale: data\.txt changed/);
    assert.doesNotMatch(page, /"status":"Survived"/);
  });

  it('moves the verdicts of other functions to an edited text', async () => {
    project.write({ 'a.js': `\n${SOURCE.replace('a + 1', 'a + 10')}` });
    assert.deepEqual(await shown(), ['a.js#g Survived']);
    await store.save(run('a.js', { f: KILLED }));
    assert.deepEqual(await shown(), ['a.js#f Killed', 'a.js#g Survived']);
    assert.match(project.read('.ts-oracle/gaps/summary.md'), /### \[Line 3\]/);
  });

  const drops: [what: string, change: () => ResultsUpdate, left: string][] = [
    ['a file that is gone', () => (project.delete('a.js'), run('b.js', { f: KILLED })), 'b.js#f Killed'],
    [
      'a function that is gone',
      () => (project.write({ 'a.js': SOURCE.split('\n')[0] }), run('a.js', { f: KILLED })),
      'a.js#f Killed',
    ],
    [
      'a function that has no mutant left',
      () => {
        project.write({ 'a.js': SOURCE.replace('a + 2', 'a') });
        const update = run('a.js', { f: KILLED });
        update.fresh.files['a.js']!.mutantCounts = [['f', 1]];
        return update;
      },
      'a.js#f Killed',
    ],
    [
      'another config',
      () => (project.write({ 'ts-oracle.json': '{ }' }), run('a.js', { f: KILLED })),
      'a.js#f Killed',
    ],
    [
      'code that a run on everything did not take',
      () => (project.write({ 'data.txt': '2' }), run('b.js', { f: KILLED }, { isOnEverything: true })),
      'b.js#f Killed',
    ],
  ];
  for (const [what, change, left] of drops)
    it(`drops the stale results of ${what}`, async () => {
      await store.save(change());
      assert.deepEqual([await shown(), store.results!.earlier], [[left], []]);
    });

  it('loses nothing when two stores save at once', async () => {
    await Promise.all([open().save(run('b.js', { f: SURVIVED })), store.save(run('a.js', { f: KILLED }))]);
    assert.deepEqual(await shown(), ['a.js#f Killed', 'a.js#g Survived', 'b.js#f Survived']);
    assert.equal(countsOf(Object.values(store.results!.files)).gaps, 2);
  });

  it('writes nothing for an unchanged run, unless the summary was rendered for other code', async () => {
    const inode = () => statSync(store.paths.summary).ino;
    const before = inode();
    await open().save(run('a.js', { f: SURVIVED, g: SURVIVED }));
    assert.equal(inode(), before);

    project.write({ 'data.txt': '2' });
    await store.renderAgain();
    assert.match(project.read('.ts-oracle/gaps/summary.md'), /Stale/);
    project.write({ 'data.txt': '1' });
    await open().save(run('a.js', { f: SURVIVED, g: SURVIVED }));
    assert.doesNotMatch(project.read('.ts-oracle/gaps/summary.md'), /Stale/);
  });
});
