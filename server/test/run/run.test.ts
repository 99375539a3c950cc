import assert from 'node:assert/strict';
import { PackagePool } from '../../src/gaps';
import { Refusal } from '../../src/refusal';
import { FEE, mutantOf, mutantsOf, PACKAGE, Scene, statusesOf } from './scene';

const STATUSES = [
  'body → {}: Killed',
  '> → >=: Survived',
  '> → <=: Killed',
  'body → {}: NoCoverage',
  'true → false: NoCoverage',
];
const inPackage = (name: string, fixture = FEE) =>
  `${fixture.replaceAll('--- ', `--- ${name}/`)}  --- ${name}/package.json\n  ${PACKAGE}\n`;
const HALF_RED = FEE.replace('fee(50), false', 'fee(50), true');
const RED = HALF_RED.replace('fee(200), true', 'fee(200), false');

describe('a run', () => {
  it('gives each mutant a verdict, with its tests and its advice', async () => {
    const scene = new Scene();
    const run = await scene.run();
    assert.deepEqual(statusesOf(run), STATUSES);
    const [kill, survivor] = [mutantOf(run, '> → <='), mutantOf(run, '> → >=')];
    assert.deepEqual(kill.killedBy, { file: 'test/fee.js', position: '0', titles: ['is due above 100'] });
    assert.equal(kill.reason, 'false is not true');
    assert.deepEqual([survivor.coveredBy.length, survivor.gap?.class], [2, 'not-infected']);
    assert.equal(mutantOf(run, 'true → false').gap?.evidence.testFile, 'test/fee.js');
    assert.deepEqual([run.stopped, run.cached, run.notes, run.verification], [false, 0, [], undefined]);
    assert.deepEqual(scene.baselines, [['', 'passing']]);
    assert.deepEqual(scene.runner.sessions, { opened: 1, closed: 1 });
  });

  it('saves what the verdicts depend on', async () => {
    const scene = new Scene();
    const { results } = await scene.run();
    const { inputs, symbols, source } = results.files['src/fee.js'];
    assert.deepEqual(
      [symbols, source],
      [['exports.fee', 'exports.unused'], scene.project.read('src/fee.js')],
    );
    assert.ok(Object.hasOwn(inputs, 'test/fee.js'));
    assert.deepEqual(
      [results.sourceFiles, Object.keys(results.testFiles)],
      [['src/fee.js'], ['test/fee.js']],
    );
    assert.equal(scene.saved?.fresh, results);
  });

  it('announces the mutants first, and then shows each gap once', async () => {
    const scene = new Scene();
    await scene.run();
    const [read, start, first] = scene.events;
    assert.deepEqual(
      [read, start].map((event) => event.kind === 'progress' && event.phase),
      ['read', 'start'],
    );
    assert.equal(first.kind === 'planned' && first.mutants.length, 5);
    const gaps = scene.events.flatMap((event) => (event.kind === 'gap' ? event.gap : []));
    assert.deepEqual(
      gaps.map(({ kind, mutants }) => `${kind} ${mutants.length}`),
      ['unreached 2', 'survivor 1'],
    );
    const progress = scene.events.flatMap((event) =>
      event.kind === 'progress' && event.phase === 'mutants' ? `${event.done}/${event.total}` : [],
    );
    assert.deepEqual(progress, ['1/5', '2/5', '3/5', '4/5', '5/5']);
  });

  it('judges one mutant by its id, and verifies it', async () => {
    const scene = new Scene();
    const { id } = mutantOf(await scene.run(), '> → >=');
    const run = await scene.run({ mutantId: id });
    assert.deepEqual([statusesOf(run), run.cached], [['> → >=: Survived'], 0]);
    assert.deepEqual(run.verification, { checked: 1, disagreements: [] });
    await assert.rejects(scene.run({ mutantId: 'gone' }), /No mutant has the id "gone".*$/);
  });

  it('takes only the mutants that a change affects', async () => {
    const scene = new Scene(`${FEE}  --- src/other.js\n  exports.a = 1 + 1;`);
    scene.project.commit();
    scene.project.write({ 'src/fee.js': scene.project.read('src/fee.js').replace('true', 'false') });
    const run = await scene.run({ since: 'HEAD' });
    assert.deepEqual(statusesOf(run), ['body → {}: NoCoverage', 'false → true: NoCoverage']);
    assert.deepEqual([Object.keys(run.results.files), run.results.leftOut], [['src/fee.js'], []]);
  });

  it("reports the user's own mutant whose file is gone, in a run on everything only", async () => {
    const mutants = [{ name: 'gone', file: 'src/gone.js', find: 'a', replace: 'b' }];
    const scene = new Scene(`${FEE}  --- ts-oracle.json\n  ${JSON.stringify({ gaps: { mutants } })}`);
    for (const targets of [[], [{ path: 'src' }, { path: '' }]])
      assert.equal(mutantOf(await scene.run({ targets }), 'gone').gap?.class, 'does-not-apply');
    assert.deepEqual(statusesOf(await scene.run({ targets: [{ path: 'src' }] })), STATUSES);
  });

  it('leaves out a file that does not parse, unless it was named', async () => {
    const scene = new Scene(`${FEE}  --- src/bad.js\n  function (`);
    const run = await scene.run();
    assert.deepEqual(
      [statusesOf(run), run.results.leftOut.map(({ file }) => file)],
      [STATUSES, ['src/bad.js']],
    );
    assert.deepEqual(run.notes, [`Left out: ${run.results.leftOut[0].reason}`]);
    await assert.rejects(scene.run({ targets: [{ path: 'src/bad.js' }] }), Refusal);
  });

  it('notes comments that have no effect', async () => {
    const fixture = FEE.replace('const {', '// @owns src/fe.js\n  const {');
    const { notes } = await new Scene(fixture).run();
    assert.match(notes[0], /^test\/fee.js:1: this @owns has no effect/);
  });

  it('marks the verdicts as out of date when an input changes during the run', async () => {
    const scene = new Scene();
    const text = `${scene.project.read('test/fee.js')}\n`;
    const run = await scene.run(
      {},
      { emit: ({ kind }) => kind === 'gap' && scene.project.write({ 'test/fee.js': text }) },
    );
    assert.equal(run.results.files['src/fee.js'].inputs['test/fee.js'], '?');
    assert.match(run.notes.join(), /^Changed while mutants ran: test\/fee.js\. /);
  });

  describe('that cannot go on', () => {
    it('refuses tests of which none passes, and tells the health review', async () => {
      const scene = new Scene(RED);
      await assert.rejects(scene.run(), /The tests fail with no mutant: test\/fee.js > is due above 100/);
      assert.deepEqual([scene.baselines, scene.saved], [[['', 'failing']], undefined]);
      await assert.rejects(scene.run({ runner: 'node:test' }), Refusal);
      assert.deepEqual(scene.baselines, []);
    });

    it('is not one in which some tests pass, although the health review hears of the others', async () => {
      const scene = new Scene(HALF_RED);
      const { results, notes } = await scene.run();
      assert.deepEqual(
        [results.setAside!.map(({ titles }) => titles), scene.baselines],
        [[['is not due below']], [['', 'failing']]],
      );
      assert.match(
        notes.join(),
        /^Set aside 1 test that fails with no mutant: test\/fee.js > is not due below\./,
      );
    });

    it('saves the packages before the one that failed', async () => {
      const scene = new Scene(inPackage('a') + inPackage('b', RED));
      await assert.rejects(scene.run(), Refusal);
      assert.deepEqual(Object.keys(scene.saved!.fresh.files), ['a/src/fee.js']);
      assert.deepEqual(scene.saved!.fresh.leftOut, [
        { file: 'b/src/fee.js', reason: 'The run ended before this file was judged.' },
      ]);
    });

    it('leaves out a package with no tests, unless no package has any', async () => {
      const scene = new Scene(inPackage('a', FEE.slice(0, FEE.indexOf('  --- test'))) + inPackage('b'));
      const run = await scene.run();
      assert.deepEqual(statusesOf(run), STATUSES);
      assert.match(run.results.leftOut[0].reason, /^memory found no tests/);
      assert.match(run.notes.join(), /^Left out a package: memory found no tests/);
      await assert.rejects(scene.run({ targets: [{ path: 'a' }] }), /found no tests/);
    });

    it('leaves out a package with no runner, unless no package has one', async () => {
      const scene = new Scene(
        `${inPackage('a')}  --- package.json\n  {}\n  --- src/b.js\n  exports.b = 1 + 1;`,
      );
      const { results, notes } = await scene.run();
      assert.deepEqual(results.leftOut, [
        { file: 'src/b.js', reason: 'Its package has no supported test runner.' },
      ]);
      assert.match(notes.join(), /^Left out 1 file in .* such as src\/b.js\.$/);
      await assert.rejects(scene.run({ targets: [{ path: 'src' }] }), /No supported test runner/);
    });

    it('keeps its verdicts when it is stopped, and starts no further package', async () => {
      const scene = new Scene(inPackage('a') + inPackage('b'));
      const stop = new AbortController();
      const run = await scene.run(
        {},
        { signal: stop.signal, emit: ({ kind }) => kind === 'gap' && stop.abort() },
      );
      assert.deepEqual([run.stopped, Object.keys(scene.saved!.fresh.files)], [true, ['a/src/fee.js']]);
      assert.deepEqual(
        run.results.leftOut.map(({ file }) => file),
        ['b/src/fee.js'],
      );
    });

    it('saves nothing when it is stopped before its first verdict', async () => {
      const scene = new Scene();
      const run = await scene.run({}, { signal: AbortSignal.abort() });
      assert.deepEqual([run.stopped, mutantsOf(run), scene.saved], [true, [], undefined]);
    });

    it('begins no more mutants once a newer run waits, and saves nothing', async () => {
      const scene = new Scene();
      const newer = new AbortController();
      const run = await scene.run(
        {},
        { superseded: newer.signal, emit: ({ kind }) => kind === 'verdict' && newer.abort() },
      );
      assert.deepEqual(
        [run.stopped, mutantOf(run, '> → >=').status, scene.saved],
        [true, 'Pending', undefined],
      );
    });

    it('sees a change to an ignored file after a first run that was superseded', async () => {
      const scene = new Scene(`
        --- .gitignore
        made
        --- made/flag.js
        exports.on = false;
        --- src/flip.js
        exports.flip = (n) => -n;
        --- test/flip.js
        test('flips', () => require('../made/flag.js').on && equal(require('../src/flip.js').flip(1), -1));`);
      const [pool, newer] = [new PackagePool(1), new AbortController()];
      await scene.run(
        {},
        { pool, superseded: newer.signal, emit: ({ kind }) => kind === 'baseline' && newer.abort() },
      );
      scene.project.write({ 'made/flag.js': 'exports.on = true;' });
      assert.equal(mutantOf(await scene.run({}, { pool }), '-n → +n').status, 'Killed');
      await pool.close();
    });
  });

  describe('with the compiler', () => {
    const rejectsMutant = async (_: string, text: string) => [
      { code: 1, message: 'old' },
      ...(text.includes('>=') ? [{ code: 2365, message: 'new' }] : []),
    ];

    it('takes a survivor that does not compile for no gap, and asks only once', async () => {
      const scene = new Scene();
      for (const asked of [2, 0]) {
        const run = await scene.run({ types: 'expected' }, { compilerErrors: rejectsMutant });
        const { status, reason, gap } = mutantOf(run, '> → >=');
        assert.deepEqual(
          [status, reason, gap, scene.compiled.length],
          ['CompileError', 'TS2365: new', undefined, asked],
        );
      }
      assert.deepEqual(statusesOf(await scene.run({}, { compilerErrors: rejectsMutant })), STATUSES);
    });

    it('asks again after a change to anything that the compiler reads, and only then', async () => {
      const scene = new Scene(`${FEE}  --- .gitignore\n  types.d.ts\n  made.ts`);
      const asks = async (files: Record<string, string>, fresh = false) => {
        scene.project.write(files);
        await scene.run({ types: 'expected', fresh });
        return scene.compiled.length > 0;
      };
      assert.ok(await asks({}));
      for (const file of ['tsconfig.json', 'types.d.ts', 'types.d.ts', 'made.ts', 'test/globals.d.ts'])
        assert.ok(await asks({ [file]: `{}${' '.repeat(scene.project.has(file) ? 1 : 0)}` }), file);
      assert.ok(!(await asks({ 'README.md': '', 'test/other.js': "test('a', () => {});" })));
      assert.ok(await asks({}, true));
    });

    it('keeps a survivor that the compiler cannot check, and says so where a compiler is expected', async () => {
      const compilerErrors = () =>
        Promise.reject(new Refusal('None.', 'Install it.', 'typescript-unresolvable'));
      const run = await new Scene().run({ types: 'expected' }, { compilerErrors });
      assert.deepEqual(
        [statusesOf(run), run.notes],
        [STATUSES, ['Some survivors were not type-checked: None. Install it.']],
      );
      assert.deepEqual((await new Scene().run({ types: 'if-installed' }, { compilerErrors })).notes, []);
    });
  });
});
