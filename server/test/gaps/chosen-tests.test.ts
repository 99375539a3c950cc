import assert from 'node:assert/strict';
import { flags } from '../support/fresh';
import { Project } from '../support/project';
import { describeEach, EVERY_RUNNER_AND_NODE, inMatrix, projectFor, SETUPS } from '../support/runners';
import { expectVerdicts } from '../support/verdicts';

const passed = (stderr: string) =>
  [...new Set(Array.from(stderr.matchAll(/^pass \S*?(\w+)\.test/gm), ([, name]) => name))].toSorted();
const statuses = (expected: Record<string, string>) =>
  Object.fromEntries(Object.entries(expected).map(([name, status]) => [`${name}: true → false`, status]));

const NAMES = ['near', 'alias', 'helper', 'computed', 'packaged', 'plugin', 'mocked', 'none'];
const REACH = {
  'src/a.ts': flags(NAMES),
  'src/barrel.ts': "export * from './a';",
  'src/other.ts': 'export const other = 1;',
  'src/real.ts': 'export const value = () => true;',
  'src/__mocks__/real.ts': "export { mocked as value } from '../a';",
  'node_modules/loader/package.json': '{ "name": "loader" }',
  'node_modules/loader/index.js':
    "exports.text = (name) => require('fs').readFileSync(process.cwd() + name, 'utf8');",
  'node_modules/plugin/package.json': '{ "name": "plugin" }',
  'node_modules/plugin/index.js': "export { plugin } from '~/a';",
  'test/plugin.test.ts': "import { plugin } from 'plugin'; it('a', () => expect(plugin()).toBe(true));",
  'node_modules/plain/package.json': '{ "name": "plain" }',
  'node_modules/plain/index.js': 'exports.one = 1;',
  'test/a.test.ts': "import { near } from '../src/a'; it('a', () => expect(near()).toBe(true));",
  'test/alias.test.ts': "import { alias } from '~/a'; it('a', () => expect(alias()).toBe(true));",
  'test/helper.test.ts':
    "import { helper } from '../src/barrel'; it('a', () => expect(helper()).toBe(true));",
  'test/computed.test.ts':
    "const name = String('a'); it('a', async () => expect((await import(`../src/${name}.ts`)).computed()).toBe(true));",
  'test/packaged.test.ts':
    "import { text } from 'loader'; it('a', () => expect(text('/package.json')).toContain('test'));",
  'test/other.test.ts':
    "import { one } from 'plain'; import { other } from '../src/other'; it('a', () => expect(other).toBe(one));",
};
const mockTest = (api: string) =>
  `import { value } from '../src/real'; ${api}.mock('../src/real'); it('a', () => expect(value()).toBe(true));`;
const REACHED = statuses({
  near: 'Killed',
  alias: 'Killed',
  helper: 'Killed',
  computed: 'Killed',
  mocked: 'Killed',
  plugin: 'Killed',
  none: 'NoCoverage',
});

describe('a run on one file leaves out the test files that cannot reach it', () => {
  const RUN = ['a', 'alias', 'computed', 'helper', 'mocked', 'packaged', 'plugin'];
  const viteConfig = (more = '', test = '') =>
    `export default { ${more} resolve: { alias: { '~': '/src' } }, test: { globals: true, server: { deps: { inline: ['plugin'] } }, ${test} } };`;

  it('by the aliases and mocks of vitest', async () => {
    const project = new Project({
      ...REACH,
      'vitest.config.js': viteConfig(),
      'test/mocked.test.ts': mockTest('vi'),
    });
    assert.deepEqual(passed((await expectVerdicts(project, REACHED, 'src/a.ts')).stderr), RUN);
  });

  it('by those of jest', async () => {
    const project = projectFor(SETUPS.swcJest, '\n--- src/a.ts\n');
    project.delete('jest.config.json');
    const config = {
      transform: { '\\.[jt]s$': '@swc/jest' },
      transformIgnorePatterns: ['node_modules/(?!plugin)'],
      moduleNameMapper: { '^~/(.*)': '<rootDir>/src/$1' },
    };
    project.write({
      ...REACH,
      'jest.config.js': `module.exports = ${JSON.stringify(config)};`,
      'test/mocked.test.ts': mockTest('jest'),
    });
    assert.deepEqual(passed((await expectVerdicts(project, REACHED, 'src/a.ts')).stderr), RUN);
  });

  it('but none where a set-up file or a plugin brings in the source', async () => {
    const plugin = `plugins: [{ name: 'auto', transform: (code, id) => id.includes('global.test') ? "import { near } from '../src/a';" + code : code }],`;
    for (const config of [viteConfig(plugin), viteConfig('', "setupFiles: ['test/set-up.ts']")]) {
      const project = new Project({
        'vitest.config.js': config,
        'src/a.ts': flags(['near']),
        'test/set-up.ts': "import { near } from '../src/a'; globalThis.near = near;",
        'test/global.test.ts': "it('a', () => expect(near()).toBe(true));",
      });
      await expectVerdicts(project, statuses({ near: 'Killed' }), 'src/a.ts');
    }
  });

  it('and still counts, in a later run, a test that reaches it through a server of the global setup', async () => {
    const project = new Project({
      'vitest.config.js': viteConfig('', "globalSetup: ['test/server.ts']"),
      'src/a.ts': flags(['near']),
      'test/server.ts': `import { createServer } from 'node:http'; import { near } from '../src/a';
        export default async ({ provide }) => {
          const server = createServer((_, response) => response.end(String(near())));
          await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
          provide('port', server.address().port);
          return () => void server.close();
        };`,
      'test/api.test.ts': `import { inject } from 'vitest';
        it('a', async () => expect(await (await fetch('http://127.0.0.1:' + inject('port'))).text()).toBe('true'));`,
    });
    for (const text of ['', '// edited']) {
      project.write({ 'test/other.test.ts': `it('a', () => {}); ${text}` });
      await expectVerdicts(project, statuses({ near: 'Killed' }), 'src/a.ts');
    }
  });

  it("by Node's own rules for node:test, and not one that starts a process", async () => {
    const test = (body: string) =>
      `import assert from 'node:assert'; import { it } from 'node:test'; ${body}`;
    const project = projectFor(SETUPS.nodeTest, '\n--- src/a.js\n');
    project.write({
      'src/a.js': flags(['child']),
      'bin.js': "import { child } from './src/a.js'; console.log(String(child()));",
      'test/child.test.js': test(
        "import { execSync } from 'node:child_process'; it('a', () => assert.match(String(execSync('node bin.js')), /true/));",
      ),
      'test/other.test.js': test("it('a', () => {});"),
    });
    const { stderr } = await expectVerdicts(project, statuses({ child: 'Killed' }), 'src/a.js');
    assert.deepEqual(passed(stderr), ['child']);
  });
});

describeEach('--tests', [...EVERY_RUNNER_AND_NODE, inMatrix(SETUPS.tsJest)], (setup) => {
  it('keeps the other test files from running, in workers and in fresh runs', async () => {
    const project = projectFor(
      setup,
      `
      --- src/a.x
      ${flags(['unit', 'slow']).replaceAll('\n', '\n      ')}
      --- test/unit.test.x
      it('a', () => assert.ok(a.unit()));
      --- test/slow.test.x
      import fs from 'node:fs';
      fs.writeFileSync('has-run', '');
      it('a', () => assert.ok(a.slow()));`,
    );
    // Its path holds that of the chosen file.
    project.write({ [`slow/test/unit.test.${setup.extension}`]: "throw new Error('has run');" });
    const expected = statuses({ unit: 'Killed', slow: 'NoCoverage' });
    const { stdout } = await expectVerdicts(project, expected, '--tests', 'test/u*', '--verify');
    assert.match(stdout, /Only the tests in test\/u\* counted\.[^]*0 disagreements/);
    assert.equal(project.has('has-run'), false);
  });
});

describe('the choice of tests in the config', () => {
  it('is named in the reports, gives way to the flag, and is refused where it matches nothing', async () => {
    const project = new Project({
      'ts-oracle.json': '{ "gaps": { "tests": ["a.test.ts"] } }',
      'src/a.ts': flags(['one']),
      'a.test.ts': "import { it } from 'vitest'; import { one } from './src/a'; it('a', () => one());",
      'b.test.ts':
        "import { expect, it } from 'vitest'; import { one } from './src/a'; it('a', () => expect(one()).toBe(true));",
    });
    await expectVerdicts(project, statuses({ one: 'Survived' }));
    assert.match(project.read('.ts-oracle/gaps/summary.md'), /Only the tests in `a\.test\.ts` counted/);
    await expectVerdicts(project, statuses({ one: 'Killed' }), '--tests', 'b.*');
    assert.match(
      (await project.run('gaps', '--tests', 'none')).stderr,
      /No test that vitest runs in .* matches `none`/,
    );
    assert.match((await project.run('gaps', '--command', 'true')).stderr, /cannot be chosen for a command/);
  });
});
