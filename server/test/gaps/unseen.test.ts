import assert from 'node:assert/strict';
import { failuresNeeded } from '../../src/gaps/judge/flakiness';
import { needsSandbox, outcomes, switches } from '../confine/belongings';
import {
  describeEach,
  EVERY_RUNNER_AND_NODE,
  everyRunner,
  install,
  projectFor,
  SETUPS,
} from '../support/runners';

describeEach('a test that fails by chance', everyRunner(), (setup) => {
  it('kills nothing by that, and still kills what it really detects', async () => {
    // A count of the runs stands in for luck: the harmless mutant fails twice, and the unmutated file once.
    const project = projectFor(
      setup,
      `
      --- .gitignore
      node_modules
      *.log
      --- src/a.x
      ${switches(['unlucky', 'detected'])}
      --- test/a.test.x
      import fs from 'node:fs';
      const count = (file, text) => { fs.appendFileSync(file, text); return fs.statSync(file).size; };
      it('is random', () => {
        Math.random();
        // The baseline must see this write, or the guard would stop the later ones.
        count('late.log', '');
        assert.equal(a.detected(), false);
        const unlucky = count('unlucky.log', a.unlucky() ? 'x' : '');
        assert.ok(a.unlucky() ? unlucky > 2 : count('runs.log', 'x') < 8 || count('late.log', 'x') !== 5);
      });`,
    );
    project.write({ 'late.log': '' });
    const run = await project.run('gaps', '--workers', '1');
    assert.equal(run.code, 0, run.stderr);
    assert.equal(outcomes(project).detected, 'Killed');
    assert.match(outcomes(project).unlucky, /^(?:Survived|With this mutant a test fails only on some runs)/);
  });
});

describe('the failures that prove a kill by a test that uses chance', () => {
  it('are fewer the more often its file has passed, and many once it has failed by itself', () => {
    const needed = (passes: number, isFlaky = false) => failuresNeeded('random', { passes, isFlaky });
    assert.deepEqual([needed(10), needed(40), needed(100), needed(100, true)], [5, 3, 2, 20]);
  });
});

describeEach('a mutant that ends the process with 0', EVERY_RUNNER_AND_NODE, (setup) => {
  it('gets the verdict of a fresh run', async () => {
    const project = projectFor(
      setup,
      `
      --- src/a.x
      ${switches(['exits'])}
      --- test/a.test.x
      it('goes on', () => { if (a.exits()) process.exit(0); });`,
    );
    await project.run('gaps');
    // Only vitest takes that for a failure.
    assert.equal(outcomes(project).exits, setup.runner === 'vitest' ? 'Killed' : 'Survived');
  });
});

describe('source that a bundler reads', () => {
  const bundled = () => {
    const project = projectFor(
      SETUPS.mocha,
      `
      --- src/a.x
      export * from './inner.js';
      --- src/inner.js
      ${switches(['tested', 'untested'])}
      --- src/apart.js
      ${switches(['apart'])}
      --- test/a.test.x
      import { buildSync } from 'esbuild';
      it('bundles', () => {
        const [{ text }] = buildSync({ entryPoints: ['src/a.js'], bundle: true, write: false, globalName: 'lib' }).outputFiles;
        assert.equal(new Function(text + 'return lib')().tested(), false);
      }).timeout(30000);`,
    );
    install(project, ['esbuild']);
    return project;
  };

  it('is pending where no mutant can be put on disk', async () => {
    const project = bundled().withoutSandbox();
    await project.run('gaps');
    const { tested, untested, apart } = outcomes(project);
    for (const reason of [tested, untested])
      assert.match(reason, /such as a bundler, reads this file from disk/);
    assert.equal(apart, 'NoCoverage');
  });

  describe('in a sandbox', () => {
    needsSandbox();

    it('is mutated on disk', async () => {
      const project = bundled();
      await project.run('gaps');
      assert.deepEqual(outcomes(project), { apart: 'NoCoverage', tested: 'Killed', untested: 'Survived' });
    });
  });
});

describe('a test that asks for a path that no system has', () => {
  it('gets its verdicts', async () => {
    const project = projectFor(
      SETUPS.mocha,
      `
      --- src/a.x
      ${switches(['found'])}
      --- test/a.test.x
      import fs from 'node:fs';
      it('finds nothing', () => assert.equal(fs.existsSync('a/'.repeat(20000)), a.found()));`,
    );
    const { code, stderr } = await project.run('gaps');
    assert.equal(code, 0, stderr);
    assert.equal(outcomes(project).found, 'Killed');
  });
});
