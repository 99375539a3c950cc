import assert from 'node:assert/strict';
import { assignRunners } from '../../src/gaps/runners/detect';
import { readJestConfig } from '../../src/gaps/runners/jest/config';
import { judged } from '../support/gaps';
import { Project } from '../support/project';
import { install } from '../support/runners';

const manifest = (test: string, more = {}) => JSON.stringify({ scripts: { test }, ...more });
const check = (total: number | string) =>
  `require('node:assert').equal(require('../src/free.js').isFree(${total}), false);`;
const test = (total: number | string) => `it('is not free', () => { ${check(total)} });`;
const boundary = async (project: Project) =>
  (await judged(project, 'src')).named('exports.isFree: > → >=').status;

function projectWith(files: Record<string, string>, packages: string[], toolchain?: string) {
  const source = { 'src/free.js': 'exports.isFree = (total) => total > 100;' };
  const project = new Project({ ...source, ...files }, { vitest: null });
  install(project, packages, toolchain);
  return project;
}

describe('no cached verdict outlives a change to', () => {
  const tests = { 'test/loose.js': test(20), 'test/tight.js': test(100) };

  it('a config that jest is given by name', async () => {
    const config = (name: string) => ({ 'test/unit.json': `{ "testRegex": "${name}.js$" }` });
    const script = manifest('jest --config test/unit.json');
    const project = projectWith(
      { 'package.json': script, ...tests, ...config('loose') },
      ['jest'],
      'jest-30',
    );
    assert.equal(await boundary(project), 'Survived');
    project.write(config('tight'));
    assert.equal(await boundary(project), 'Killed');
  });

  it('a config that mocha is given by name', async () => {
    const config = (name: string) => ({ 'test/unit.yml': `spec: test/${name}.js` });
    const script = manifest('mocha --config test/unit.yml');
    const project = projectWith({ 'package.json': script, ...tests, ...config('loose') }, ['mocha']);
    assert.equal(await boundary(project), 'Survived');
    project.write(config('tight'));
    assert.equal(await boundary(project), 'Killed');
  });

  const ofNode = `const { it } = require('node:test'); ${test('+process.env.TOTAL')}`;
  for (const [script, file, setting] of [
    ['mocha --require ./set/up.mjs', 'set/up.mjs', 'process.env.TOTAL = '],
    ['mocha --import=./set/up.mjs', 'set/up.mjs', 'process.env.TOTAL = '],
    ['node --import ./set/up.mjs --test', 'set/up.mjs', 'process.env.TOTAL = '],
    ['node --env-file=set/test.env --test', 'set/test.env', 'TOTAL='],
  ])
    it(`the set-up of ${script}`, async () => {
      const project = projectWith(
        {
          'package.json': manifest(script),
          'test/free.js': script.startsWith('node') ? ofNode : test('+process.env.TOTAL'),
          [file]: `${setting}20`,
        },
        ['mocha'],
      );
      assert.equal(await boundary(project), 'Survived');
      project.write({ [file]: `${setting}100` });
      assert.equal(await boundary(project), 'Killed');
    });
});

describe('failing tests', () => {
  it('name their Node where the project asks for another', async () => {
    const files = { 'package.json': manifest('mocha'), 'test/free.js': test(120), '.nvmrc': 'v18.20\n' };
    const project = projectWith(files, ['mocha']);
    const { stderr } = await project.run('gaps');
    assert.ok(stderr.includes(`They ran on Node ${process.version}, and .nvmrc asks for 18.20.`), stderr);
    project.write({ '.nvmrc': String(Number.parseInt(process.versions.node)) });
    assert.doesNotMatch((await project.run('gaps')).stderr, /\.nvmrc/);
  });
});

describe('nyc', () => {
  it('has what its config requires loaded first', async () => {
    const files = {
      'package.json': manifest('nyc mocha', { nyc: { require: ['./total.js'] } }),
      'total.js': 'globalThis.total = 100;',
      'test/free.js': test('total'),
    };
    assert.equal(await boundary(projectWith(files, ['mocha'])), 'Killed');
  });
});

describe("what jest's config says", () => {
  const CASES: [string, Record<string, string>, string][] = [
    ['', { 'jest.config.js': 'module.exports = { maxWorkers: 1 };' }, 'hasOneWorker'],
    ['', { 'jest.config.js': "module.exports = {\n// projects: ['a'],\nmaxWorkers: '100%' };" }, ''],
    ['-w 1', {}, 'hasOneWorker'],
    ['--run-in-band --projects a b', {}, 'listsProjects hasOneWorker'],
    ['-c e2e.json', { 'e2e.json': '{ "maxWorkers": 1 }' }, 'hasOneWorker'],
    ['-c unit.json', { 'unit.json': '{}', 'jest.config.json': '{ "maxWorkers": 1 }' }, ''],
    ['', { 'package.json': '{ "jest": "./a.json" }', 'a.json': '{ "maxWorkers": 1 }' }, 'hasOneWorker'],
    ['', { 'package.json': '{ "jest": { "projects": ["a"] } }' }, 'listsProjects'],
    ['', { 'package.json': '{ "scripts": { "start:runner": "a" }, "nx": { "projects": [] } }' }, ''],
  ];
  for (const [args, files, expected] of CASES)
    it(`${args} ${JSON.stringify(files)}`, async () => {
      const call = { args: args.split(' '), variables: {}, nodeArgs: [] };
      const config = await readJestConfig(new Project(files, { vitest: null }).root, [call]);
      const holding = Object.entries(config).flatMap(([name, value]) => (value === true ? name : []));
      assert.equal(holding.join(' '), expected);
    });
});

describe("whether vitest's config lists projects", () => {
  for (const [script, file, text, expected] of [
    ['vitest', 'vite.config.ts', "{ plugins: [paths({ projects: ['./tsconfig.json'] })] }", false],
    ['vitest -c all.ts', 'all.ts', "{ test: { projects: ['packages/*'] } }", true],
  ] as const)
    it(`${script}: ${text}`, async () => {
      const { root } = new Project({ 'package.json': manifest(script), [file]: `export default ${text};` });
      const [runner] = (await assignRunners(root, ['a.ts'], {})).runners.keys();
      assert.equal(runner.capabilities.runsSubpackages, expected);
    });
});
