import assert from 'node:assert/strict';
import path from 'node:path';
import { PackagePool } from '../../src/gaps';
import { withTimeLeft } from '../../src/gaps/run/time-left';
import type { Quirks } from './memory-runner';
import { mutantOf, mutantsOf, Scene, statusesOf } from './scene';

const SHOP = `
  --- src/fee.js
  exports.fee = function fee(total) {
    return total > 100 ? total - 1 : 0;
  };
  exports.free = function free() {
    return true;
  };
  --- src/cart.js
  exports.due = (total) => require('./fee.js').fee(total);
  --- src/other.js
  exports.other = () => 1;
  --- test/fee.js
  const { fee } = require('../src/fee.js');
  test('is due above 100', () => equal(fee(200) > 0, true));
  --- test/cart.js
  const { due } = require('../src/cart.js');
  test('is free below', () => equal(due(50), 0));
  test('is due', () => equal(due(300) > 0, true));
  --- test/other.js
  test('is 1', () => equal(require('../src/other.js').other(), 1));
`;
const FEE = { targets: [{ path: 'src/fee.js' }] };
const WITH_IMPORTS: Quirks = { resolvesImports: true };

const filesRun = (scene: Scene, hasMutant?: boolean) =>
  [
    ...new Set(
      scene.runner.runs
        .filter((run) => run.hasMutant === (hasMutant ?? run.hasMutant))
        .map(({ file }) => path.parse(file).name),
    ),
  ].toSorted();
const append = ({ project }: Scene, file: string, text: string) =>
  project.write({ [file]: project.read(file) + text });

describe('the choice of test files', () => {
  it('leaves out those that cannot import the target, and gives the verdicts of the whole suite', async () => {
    const scene = new Scene(SHOP, WITH_IMPORTS);
    const [some, all] = [await scene.run(FEE), await new Scene(SHOP).run(FEE)];
    assert.deepEqual(filesRun(scene), ['cart', 'fee']);
    assert.deepEqual(mutantsOf(some), mutantsOf(all));
  });

  it('takes all for a gate, also after a run that has left some out', async () => {
    const scene = new Scene(SHOP, WITH_IMPORTS);
    await scene.run(FEE);
    await scene.run({ ...FEE, runsAllTests: true });
    assert.deepEqual(filesRun(scene), ['other']);
  });

  it('takes all once a test has loaded what no import names', async () => {
    const scene = new Scene(SHOP, WITH_IMPORTS);
    append(scene, 'test/fee.js', "arguments[1]('../src/other.js');");
    await scene.run(FEE);
    assert.deepEqual(filesRun(scene), ['cart', 'fee', 'other']);
  });

  it('takes a test that loads by a computed name, until its run shows what it reaches', async () => {
    const scene = new Scene(SHOP, WITH_IMPORTS);
    scene.project.write({
      'test/named.js':
        "const name = 'fee'; test('a', () => equal(require(`../src/${name}.js`).free(), true));",
    });
    assert.equal(mutantOf(await scene.run(FEE), 'true → false').killedBy?.file, 'test/named.js');
    await scene.run({ targets: [{ path: 'src/other.js' }] });
    assert.deepEqual(filesRun(scene), ['other']);
  });

  it('takes a test that was left out as soon as a helper leads it to the target', async () => {
    const scene = new Scene(SHOP, WITH_IMPORTS);
    assert.equal(mutantOf(await scene.run(FEE), 'true → false').status, 'NoCoverage');
    scene.project.write({ 'src/other.js': "exports.other = () => Number(require('./fee.js').free());" });
    assert.equal(mutantOf(await scene.run(FEE), 'true → false').killedBy?.file, 'test/other.js');
  });

  it('runs only an edited file, and no mutant again in a file that it has passed', async () => {
    const scene = new Scene(SHOP);
    await scene.run();
    append(scene, 'test/cart.js', "test('is exact', () => equal(due(300) > 1, true));");
    const run = await scene.run();
    assert.deepEqual(filesRun(scene), ['cart']);
    assert.deepEqual(mutantsOf(run), mutantsOf(await scene.run({ fresh: true })));
  });

  it('runs only a new test file', async () => {
    const scene = new Scene(SHOP);
    await scene.run();
    scene.project.write({
      'test/exact.js': "test('a', () => equal(require('../src/fee.js').fee(200), 199));",
    });
    assert.equal(mutantOf(await scene.run(), '- → +').killedBy?.file, 'test/exact.js');
    assert.deepEqual(filesRun(scene), ['exact']);
  });

  it('needs no runner for a target that is unchanged, after a run on another', async () => {
    const scene = new Scene(SHOP, WITH_IMPORTS);
    await scene.run(FEE);
    await scene.run({ targets: [{ path: 'src/other.js' }] });
    const { opened } = scene.runner.sessions;
    await scene.run(FEE);
    assert.equal(scene.runner.sessions.opened, opened);
  });

  it('gives the verdicts of a cold run on another function, in a warm suite and from the cache', async () => {
    for (const pool of [new PackagePool(1), undefined]) {
      const scene = new Scene(SHOP, WITH_IMPORTS);
      await scene.run({ targets: [{ path: 'src/fee.js', symbol: 'free' }] }, { pool });
      const request = { targets: [{ path: 'src/fee.js', symbol: 'fee' }] };
      assert.deepEqual(
        mutantsOf(await scene.run(request, { pool })),
        mutantsOf(await new Scene(SHOP).run(request)),
      );
      await pool?.close();
    }
  });

  it('runs no file in which a comparison or a plain condition always had the value of its mutant', async () => {
    const scene = new Scene(`
      --- src/a.js
      // Stryker disable ArrowFunction
      exports.isLarge = (n) => n > 100;
      exports.sign = (isOn) => (isOn ? 1 : 0);
      --- test/a.js
      const { isLarge, sign } = require('../src/a.js');
      test('a', () => equal(isLarge(200) && sign(true), 1));`);
    const run = await scene.run();
    assert.deepEqual(
      mutantsOf(run).flatMap(({ label, gap }) => (gap ? `${label}: ${gap.class}` : [])),
      ['> → >=: not-infected', 'isOn → true: branch-never-taken'],
    );
    assert.equal(scene.runner.runs.filter(({ hasMutant }) => hasMutant).length, 2);
  });

  it('runs a file where the condition that a mutant replaces has a side effect', async () => {
    const run = await new Scene(`
      --- src/a.js
      exports.take = (list) => (list.pop() ? 1 : 0);
      --- test/a.js
      test('a', () => { const list = [1]; require('../src/a.js').take(list); equal(list.length, 0); });`).run();
    assert.equal(mutantOf(run, 'list.pop() → true').status, 'Killed');
  });
});

describe('the nearest tests', () => {
  const shown = ({ events }: Scene, label: string) =>
    events.flatMap((event) => {
      if (event.kind === 'baseline') return event.file;
      return 'mutant' in event && event.mutant.label === label ? `${event.kind} ${event.mutant.status}` : [];
    });

  it('give kills that are final, and survivors that are provisional until the others have run', async () => {
    const scene = new Scene(SHOP, WITH_IMPORTS);
    const run = await scene.run(FEE);
    assert.deepEqual(shown(scene, 'total > 100 → true'), [
      'test/fee.js',
      'provisional Survived',
      'test/cart.js',
      'verdict Killed',
    ]);
    assert.deepEqual(shown(scene, '- → +'), [
      'test/fee.js',
      'provisional Survived',
      'test/cart.js',
      'verdict Survived',
    ]);
    assert.deepEqual(shown(scene, '> → <=').slice(0, 3), ['test/fee.js', 'verdict Killed', 'test/cart.js']);
    assert.equal(mutantOf(run, '> → <=').coveredBy.length, 3);
  });

  it('leave no provisional survivor in the results or the cache of a run that is stopped', async () => {
    const scene = new Scene(SHOP, WITH_IMPORTS);
    const stop = new AbortController();
    const stopped = await scene.run(FEE, {
      superseded: stop.signal,
      emit: (event) =>
        event.kind === 'provisional' && event.mutant.label === 'total > 100 → true' && stop.abort(),
    });
    assert.equal(mutantOf(stopped, 'total > 100 → true').status, 'Pending');
    assert.deepEqual(statusesOf(await scene.run(FEE)), statusesOf(await new Scene(SHOP).run(FEE)));
  });
});

describe('a test that fails with no mutant', () => {
  const judged = async (tests: string) =>
    mutantOf(
      await new Scene(`
        --- src/a.js
        exports.sizes = [1, 2];
        --- test/a.js
        const { sizes } = require('../src/a.js');
        ${tests}`).run(),
      '[1, 2] → []',
    );

  it('kills no mutant that moves it, and hides no test that takes its place', async () => {
    const each = "for (const size of sizes) test('size ' + size, () => {}); test('passes', () => {});";
    const red = "test('is red', () => equal(1, 2));";
    assert.equal((await judged(each + red)).status, 'Survived');
    const counting = "test('other', () => {}); test('counts', () => equal(sizes.length, 2));";
    assert.deepEqual((await judged(each + red + counting)).killedBy?.titles, ['counts']);
  });

  it('kills no mutant that renames it, and hides no other test of its name', async () => {
    const renamed = await judged("test('passes', () => {}); test('has ' + sizes.length, () => equal(1, 2));");
    assert.equal(renamed.status, 'Pending');
    const twice = await judged("test('a', () => equal(1, 2)); test('a', () => equal(sizes.length, 2));");
    assert.equal(twice.status, 'Killed');
  });
});

describe('the time that is left', () => {
  it('goes by the pace of the stage, without what was done at once', () => {
    let now = 0;
    const left: unknown[] = [];
    const emit = withTimeLeft(
      (event) => left.push(event.kind === 'progress' && event.secondsLeft),
      () => now,
    );
    for (const [time, done] of [
      [0, 1],
      [5, 50],
      [1000, 60],
      [2000, 70],
      [9000, 100],
    ] as const) {
      now = time;
      emit({ kind: 'progress', phase: 'mutants', done, total: 100 });
    }
    assert.deepEqual(left, [undefined, undefined, 4, 3, undefined]);
  });
});
