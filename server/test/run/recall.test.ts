import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { PackagePool, type Mutant } from '../../src/gaps';
import { FEE, mutantOf, Scene, statusesOf } from './scene';

const TAX = FEE.replaceAll('fee', 'tax').replace('total > 100', 'total >= 100');
const filesRun = (scene: Scene) => [...new Set(scene.runner.runs.map(({ file }) => file))];
const filesMutated = (scene: Scene) => [
  ...new Set(scene.runner.runs.filter((run) => run.hasMutant).map(({ file }) => file)),
];
const addTest = (scene: Scene, file: string, test: string) =>
  scene.project.write({ [file]: `${scene.project.read(file)}test('new', () => ${test});\n` });

describe('a second run', () => {
  it('starts no runner where nothing has changed', async () => {
    const scene = new Scene();
    const first = await scene.run();
    const second = await scene.run();
    assert.deepEqual(second.results, first.results);
    assert.deepEqual(
      [second.cached, scene.runner.sessions.opened, scene.baselines],
      [5, 1, [['', 'recalled']]],
    );
  });

  it('takes nothing from the cache when asked not to, or after an upgrade', async () => {
    const scene = new Scene();
    await scene.run();
    assert.equal((await scene.run({ fresh: true })).cached, 0);
    assert.equal((await scene.run({}, { build: 'newer' })).cached, 0);
  });

  it('judges only the mutants whose tests have changed', async () => {
    const scene = new Scene(FEE + TAX);
    await scene.run();
    addTest(scene, 'test/fee.js', 'equal(fee(100), false)');
    const run = await scene.run();
    assert.deepEqual(
      [mutantOf(run, '> → >=').status, run.cached, filesMutated(scene)],
      ['Killed', 3, ['test/fee.js']],
    );
  });

  it('judges what the first run was not asked for', async () => {
    const scene = new Scene(FEE + TAX);
    await scene.run({ targets: [{ path: 'src/fee.js', symbol: 'unused' }] });
    assert.equal((await scene.run({ targets: [{ path: 'src/fee.js' }] })).cached, 0);
    assert.equal(statusesOf(await scene.run()).length, 10);
    assert.deepEqual(filesMutated(scene), ['test/tax.js']);
  });

  it('examines cached kills once for a strict run, and reports weak ones only there', async () => {
    const owner = "  --- test/owner.js\n  // @owns src/fee.js\n  test('a', () => {});";
    const scene = new Scene(FEE + owner);
    const classOf = async (strict: boolean) => {
      const run = await scene.run({ strict });
      return [mutantOf(run, '> → <=').gap?.class, run.cached];
    };
    assert.deepEqual(await classOf(false), [undefined, 0]);
    assert.deepEqual(await classOf(true), ['unregistered-kill', 1]);
    assert.deepEqual(await classOf(true), ['unregistered-kill', 5]);
    assert.deepEqual(await classOf(false), [undefined, 5]);
  });

  it('judges former gaps first, and among them those on screen', async () => {
    const scene = new Scene(FEE + TAX);
    await scene.run();
    await scene.run({ fresh: true }, { isVisible: ({ file }: Mutant) => file === 'src/tax.js' });
    const tested = scene.events.flatMap((event) =>
      event.kind === 'verdict' && event.mutant.status !== 'NoCoverage' ? event.mutant.label : [],
    );
    assert.deepEqual(tested.slice(0, 2), ['>= → >', '> → >=']);
  });

  it('stores a module behind a link among the inputs of a result', async () => {
    const scene = new Scene(`${FEE}  require('../linked/rate.js');\n  --- real/rate.js\n  exports.rate = 1;`);
    symlinkSync('real', scene.project.path('linked'));
    const { inputs } = (await scene.run({ targets: [{ path: 'src/fee.js' }] })).results.files['src/fee.js']!;
    assert.ok('linked/rate.js' in inputs);
  });

  it('stores a snapshot that a test has read, and its config, among the inputs of a result', async () => {
    const scene = new Scene(`${FEE}  --- test/fee.snap\n  --- test/tsconfig.json\n  {}`, {
      alter: ({ used = [] }) => ({ used: [...used, scene.project.path('test/fee.snap')] }),
    });
    const { inputs } = (await scene.run()).results.files['src/fee.js']!;
    assert.deepEqual(
      Object.keys(inputs).filter((file) => file.startsWith('test/')),
      ['test/fee.js', 'test/fee.snap', 'test/tsconfig.json'],
    );
  });

  it('goes on without a cache that cannot be written', async () => {
    const scene = new Scene(`${FEE}  --- .ts-oracle/cache\n  a file`);
    const run = await scene.run();
    assert.equal(mutantOf(run, '> → >=').status, 'Survived');
    assert.match(run.notes.join(), /^Verdicts are not cached: /);
  });

  describe('with a warm runner', () => {
    let pool: PackagePool;
    beforeEach(() => (pool = new PackagePool(1)));
    afterEach(() => pool.close());

    it('runs only the changed test file, in the same session', async () => {
      const scene = new Scene(FEE + TAX);
      await scene.run({}, { pool });
      addTest(scene, 'test/fee.js', 'equal(fee(100), false)');
      assert.equal(mutantOf(await scene.run({}, { pool }), '> → >=').status, 'Killed');
      assert.deepEqual([filesRun(scene), scene.runner.sessions], [['test/fee.js'], { opened: 1, closed: 0 }]);
      await pool.close();
      assert.equal(scene.runner.sessions.closed, 1);
    });

    it('starts the runner anew after a new file, a changed config, or another number of workers', async () => {
      const scene = new Scene();
      await scene.run({}, { pool });
      const changes = [
        { 'test/new.js': "test('a', () => {});" },
        { 'package.json': `${scene.project.read('package.json')} ` },
      ];
      for (const [index, files] of changes.entries()) {
        scene.project.write(files as Record<string, string>);
        await scene.run({}, { pool });
        assert.deepEqual(scene.runner.sessions, { opened: index + 2, closed: index + 1 });
      }
      await scene.run({ workers: 2, fresh: true }, { pool });
      assert.deepEqual(scene.runner.sessions, { opened: 4, closed: 3 });
    });

    it('warms the runner up when asked, even if the cache has every result', async () => {
      const scene = new Scene();
      await scene.run();
      for (const opened of [2, 2]) {
        await scene.run({ warmUp: true }, { pool });
        assert.deepEqual([scene.runner.sessions.opened, filesMutated(scene)], [opened, []]);
      }
    });

    it('calls for a run only after a change that can matter', async () => {
      const scene = new Scene(`${FEE}  --- .gitignore\n  *.log`);
      const needsRun = (file: string) => {
        scene.project.write({ [file]: '// changed' });
        return pool.needsRun(scene.project.root, [file]);
      };
      assert.equal(await needsRun('debug.log'), true);
      await scene.run({}, { pool });
      assert.equal(await pool.needsRun(scene.project.root, ['src/fee.js']), false);
      assert.equal(await needsRun('debug.log'), false);
      assert.equal(await needsRun('src/fee.js'), true);
      assert.equal(await needsRun('src/new.js'), true);
    });
  });
});
