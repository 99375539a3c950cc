import assert from 'node:assert/strict';
import { judged } from '../support/gaps';
import { Project } from '../support/project';
import { install } from '../support/runners';

const manifest = (test: string, more = {}) => JSON.stringify({ scripts: { test }, ...more });
const SOURCE = 'exports.isFree = (total) => total > 100;';
const check = (total: number) =>
  `require('node:assert').equal(require('../src/free.js').isFree(${total}), false)`;
const boundaries = ({ mutants }: Awaited<ReturnType<typeof judged>>) =>
  Object.fromEntries(
    mutants.filter(({ description }) => description === '> → >=').map(({ file, status }) => [file, status]),
  );

describe('a monorepo', () => {
  let project: Project;
  before(() => {
    const tests = {
      'by jest': ['jest', `it('is not free', () => ${check(100)});`],
      'by-mocha': ['mocha', `it('is not free', () => ${check(20)});`],
      'by-node': ['node --test', `require('node:test')('is not free', () => ${check(100)});`],
      'by-tap': ['tap', ''],
    };
    project = new Project(
      { 'package.json': manifest('npm test --workspaces', { workspaces: ['packages/*'] }) },
      { vitest: null },
    );
    for (const [name, [script, test]] of Object.entries(tests))
      project.write({
        [`packages/${name}/package.json`]: manifest(script),
        [`packages/${name}/src/free.js`]: SOURCE,
        [`packages/${name}/test/free.test.js`]: test,
      });
    install(project, ['mocha']);
    install(project, ['jest'], 'jest-30', 'packages/by jest/node_modules');
  });

  it('is judged from its root, each package by its own runner, and says what it left out', async () => {
    const run = await judged(project);
    assert.deepEqual(boundaries(run), {
      'packages/by jest/src/free.js': 'Killed',
      'packages/by-mocha/src/free.js': 'Survived',
      'packages/by-node/src/free.js': 'Killed',
    });
    assert.match(run.stderr, /Left out 1 file in packages with no supported test runner, .*by-tap/);
  });

  it("runs only one package's tests after one of them has changed", async () => {
    project.write({ 'packages/by-mocha/test/free.test.js': `it('is not free', () => ${check(100)});` });
    const run = await judged(project);
    assert.deepEqual(Object.values(boundaries(run)), ['Killed', 'Killed', 'Killed']);
    assert.deepEqual(run.stderr.match(/^pass \S+/gm), ['pass packages/by-mocha/test/free.test.js']);
  });

  it('has each runner named by the doctor', async () => {
    const { runners } = JSON.parse((await project.run('doctor', '--json')).stdout);
    assert.deepEqual(
      runners.map(({ name }: { name: string }) => name),
      ['jest', 'mocha', 'node:test'],
    );
  });
});

describe('--runner', () => {
  it('takes the place of the test script, and refuses a name that it does not know', async () => {
    const project = new Project(
      {
        'package.json': manifest('make test'),
        'src/free.js': SOURCE,
        'test/free.test.js': `it('is not free', () => ${check(100)});`,
      },
      { vitest: null },
    );
    install(project, ['mocha']);
    assert.deepEqual(boundaries(await judged(project, '--runner', 'mocha')), { 'src/free.js': 'Killed' });
    const { code, stderr } = await project.run('gaps', '--runner', 'tap');
    assert.equal(code, 2);
    assert.match(stderr, /vitest, jest, mocha, node:test/);
  });
});

describe('--command', () => {
  const COMMAND = ['--command', 'node node_modules/uvu/bin.js test'];
  const test = (total: number) =>
    `const { test } = require('uvu'); test('is not free', () => ${check(total)}); test.run();`;
  let project: Project;
  before(() => {
    project = new Project(
      {
        'package.json': manifest('uvu test'),
        'src/free.js': SOURCE,
        'src/unused.js': 'exports.unused = () => true;',
        'test/free.js': test(20),
      },
      { vitest: null },
    );
    project.link('node_modules/uvu', require.resolve('uvu').replace(/dist.index\.js$/, ''));
  });

  it('gives true verdicts, and claims no class that it has not measured', async () => {
    const run = await judged(project, ...COMMAND);
    assert.equal(run.named('exports.isFree: > → <=').status, 'Killed');
    run.expectGap('exports.isFree: > → >=', 'not-distinguished', 'no values were recorded');
    run.expectGap('exports.unused: true → false', 'unreached');
    assert.match(run.stderr, /a command shows neither which tests reach a mutant nor what they see/);
  });

  it('leaves no stale survivor after a test is tightened', async () => {
    project.write({ 'test/free.js': test(100) });
    assert.deepEqual(boundaries(await judged(project, ...COMMAND)), { 'src/free.js': 'Killed' });
  });

  it('refuses a command that fails, and finds no survivor with one that tests nothing', async () => {
    const failing = await project.run('gaps', '--command', 'node missing.js');
    assert.equal(failing.code, 2);
    assert.match(failing.stderr, /Cannot find module.*\n.*Replay: node missing\.js/);
    const idle = await judged(project, '--command', 'node -e 0');
    assert.ok(idle.mutants.every(({ status }) => status !== 'Survived' && status !== 'Killed'));
  });

  it('may go through npm, which deletes an old log at each start', async () => {
    const own = new Project(
      {
        'package.json': manifest('node test.js'),
        'src/free.js': SOURCE,
        'test.js': check(20).replace('../', './'),
      },
      { vitest: null },
    ).onNewMachine();
    const logs = Array.from({ length: 10 }, (_, n) => `../npm/_logs/2020-01-01T00_00_0${n}_000Z-debug-0.log`);
    own.write(Object.fromEntries(logs.map((log) => [log, ''])));
    const run = await judged(own, 'src/free.js', '--command', 'npm --cache ../npm test');
    assert.equal(run.named('exports.isFree: > → <=').status, 'Killed');
    assert.equal(run.named('exports.isFree: > → >=').status, 'Survived');
    assert.ok(logs.every((log) => own.has(log)));
  });
});
