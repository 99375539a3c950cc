// Each change here closes one gap, and is the only thing that changes before its run.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, symlinkSync, unlinkSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { tsconfig, TYPESCRIPT } from '../support/compilers';
import { flags, gapsWith, surviving, TWO_DAYS_LATER } from '../support/fresh';
import { Project } from '../support/project';
import { describeEach, everyRunner, projectFor, SETUPS, type Setup } from '../support/runners';
import { describeVersion } from '../support/versions';
import { watching } from '../support/watch';

const RUNNERS = everyRunner(SETUPS.babelJest);

const OTHER_TERMINAL = {
  TERM: 'other',
  COLORTERM: 'other',
  SHLVL: '9',
  GITHUB_ACTIONS: 'true',
  GITHUB_RUN_ID: '7',
  SOME_TOKEN: 'unread',
  PATH: `${process.env.PATH}:/nowhere`,
};

function relink(project: Project, link: string, target: string) {
  if (project.has(link)) unlinkSync(project.path(link));
  symlinkSync(target, project.path(link));
}

interface Kind {
  /** An expression in the test. Once it is true, the test checks the flag of this name. */
  isStrict: string;
  variables?: NodeJS.ProcessEnv;
  change?: (project: Project) => void;
}

const writing =
  (file: string, text = '') =>
  (project: Project) =>
    project.write({ [file]: text });

const KINDS: Record<string, Kind> = {
  variable: { isStrict: 'process.env.LEVEL', variables: { LEVEL: 'a-secret-value' } },
  variableOfPackage: { isStrict: 'tool.level()', variables: { TOOL_LEVEL: '1' } },
  locale: { isStrict: "(1.5).toLocaleString() === '1,5'", variables: { LC_ALL: 'de_DE.UTF-8' } },
  linkText: {
    isStrict: "fs.readlinkSync('local/current') === 'two.txt'",
    change: (project) => relink(project, 'local/current', 'two.txt'),
  },
  linkedModule: {
    isStrict: 'linked.strict',
    change: (project) => relink(project, 'support/mode.cjs', 'on.cjs'),
  },
  failedRequire: { isStrict: "has('../local/extra/required')", change: writing('local/extra/required.js') },
  failedImport: {
    isStrict:
      "await import(['..', 'local', 'extra', 'imported.mjs'].join('/')).then(() => true, () => false)",
    change: writing('local/extra/imported.mjs'),
  },
  missingPackage: { isStrict: "has('optional')", change: writing('node_modules/optional/index.js') },
  recursiveListing: {
    isStrict: "fs.readdirSync('local/cases', { recursive: true }).length > 2",
    change: writing('local/cases/deep/two.txt'),
  },
  generatedCommonJs: {
    isStrict: "load('.generated').strict",
    change: writing('node_modules/.generated/index.js', 'exports.strict = true;'),
  },
  editedModule: {
    isStrict: 'edited.strict',
    change: writing('node_modules/edited/index.js', 'export const strict = true;'),
  },
};

function projectWith(setup: Setup, kinds: Record<string, Kind>) {
  const checks = Object.entries(kinds).map(
    ([name, { isStrict }]) => `a.${name}(); if (${isStrict}) assert.ok(a.${name}());`,
  );
  const project = projectFor(
    setup,
    `
    --- .gitignore
    node_modules
    local
    --- src/a.x
    ${flags(Object.keys(kinds))}
    --- test/a.test.x
    import fs from 'node:fs';
    import { createRequire } from 'node:module';
    import * as edited from 'edited';
    const load = createRequire(import.meta.url);
    const [tool, linked] = [load('tool'), load('../support/mode.cjs')];
    const has = (name) => { try { return Boolean(load(name)); } catch { return false; } };
    it('checks what it is asked to', async () => { ${checks.join(' ')} });`,
  );
  project.write({
    'support/off.cjs': 'exports.strict = false;',
    'support/on.cjs': 'exports.strict = true;',
    'local/one.txt': '',
    'local/two.txt': '',
    'local/cases/deep/one.txt': '',
    'local/extra/package.json': '{}',
    'node_modules/tool/index.js': 'exports.level = () => (process.env.TERM, process.env.TOOL_LEVEL);',
    'node_modules/.generated/index.js': '',
    'node_modules/edited/package.json': '{ "type": "module", "main": "index.js" }',
    'node_modules/edited/index.js': 'export const strict = false;',
  });
  relink(project, 'local/current', 'one.txt');
  relink(project, 'support/mode.cjs', 'off.cjs');
  return project;
}

describeEach('what a cached verdict depends on', RUNNERS, (setup) => {
  let project: Project;
  let variables: NodeJS.ProcessEnv = { LC_ALL: 'C' };
  before(async () => {
    project = projectWith(setup, KINDS);
    assert.deepEqual((await gapsWith(project, variables)).open, Object.keys(KINDS));
  });

  it('is neither the terminal, nor a variable or a clock that no test reads', async () => {
    const { judged, ranTests } = await gapsWith(
      project,
      { ...variables, ...OTHER_TERMINAL },
      { nodeArgs: TWO_DAYS_LATER },
    );
    assert.deepEqual({ judged, ranTests }, { judged: 0, ranTests: false });
  });

  for (const [name, kind] of Object.entries(KINDS)) {
    it(`includes: ${name}`, async () => {
      assert.ok(surviving(project).includes(name));
      variables = { ...variables, ...kind.variables };
      kind.change?.(project);
      assert.ok(!(await gapsWith(project, variables)).open.includes(name));
    });
  }

  it('is not stored in clear', () => {
    const [file] = readdirSync(project.path('.ts-oracle/cache')).filter((name) => name.endsWith('.gz'));
    const content = gunzipSync(readFileSync(project.path(`.ts-oracle/cache/${file}`))).toString('latin1');
    assert.deepEqual([content.includes('LEVEL'), content.includes('a-secret-value')], [true, false]);
  });
});

describeEach('a warm test worker', RUNNERS, (setup) => {
  it('follows a link, a failed import, a recursive listing and a package', async () => {
    const { linkedModule, failedRequire, recursiveListing, editedModule } = KINDS;
    const kinds = { linkedModule, failedRequire, recursiveListing, editedModule };
    const project = projectWith(setup, kinds);
    const watch = await watching(project);
    try {
      for (const [name, { change }] of Object.entries(kinds)) {
        assert.ok(surviving(project).includes(name), name);
        await watch.after(() => {
          change!(project);
          // Packages are not watched, so the next save finds that change.
          if (name === 'editedModule') project.write({ 'support/off.cjs': '' });
        });
        assert.ok(!surviving(project).includes(name), name);
      }
    } finally {
      await watch.stop();
    }
  });
});

describeEach('the verdicts of tests that read the clock or list the variables', RUNNERS, (setup) => {
  const projectThat = (body: string) =>
    projectFor(
      setup,
      `
      --- src/a.x
      ${flags(['flag'])}
      --- test/a.test.x
      it('runs', () => { a.flag(); ${body} });`,
    );

  it('hold for a day, and Date works as usual', async () => {
    const project = projectThat(
      `class Day extends Date {}
      assert.ok(new Date().constructor === Date && new Day(0) instanceof Day && new Day(0) instanceof Date);`,
    );
    assert.doesNotMatch((await gapsWith(project)).stderr, /fresh run/);
    assert.equal((await gapsWith(project, OTHER_TERMINAL)).judged, 0);
    assert.equal((await gapsWith(project, {}, { nodeArgs: TWO_DAYS_LATER })).cached, 0);
  });

  it('hold for a day after Date.now()', async () => {
    const project = projectThat('Date.now();');
    await gapsWith(project);
    assert.equal((await gapsWith(project, {}, { nodeArgs: TWO_DAYS_LATER })).cached, 0);
  });

  it('hold while only volatile variables change, and process.env works as usual', async () => {
    const project = projectThat(
      `process.env.OWN = 'a'; process.env.OWN = 'b'; assert.equal({ ...process.env }.OWN, 'b');
      assert.equal(structuredClone(process.env).OWN, 'b');
      delete process.env.OWN; assert.ok(!('OWN' in process.env));`,
    );
    assert.doesNotMatch((await gapsWith(project)).stderr, /fresh run/);
    assert.equal((await gapsWith(project, { SHLVL: '9', TERM: 'other', GITHUB_RUN_ID: '7' })).judged, 0);
    assert.equal((await gapsWith(project, { SOME_TOKEN: '1' })).cached, 0);
  });
});

describe('a cached verdict', () => {
  const vitestProject = (names: string[], body: string, files: Record<string, string> = {}) =>
    new Project({
      '.gitignore': 'node_modules\nlocal\n',
      'src/a.ts': flags(names),
      'a.test.ts': `import fs from 'node:fs';
        import { expect, inject, it, vi } from 'vitest';
        import * as a from './src/a';
        const check = (name, isStrict) => expect(a[name]() || !isStrict).toBe(true);
        it('runs', async () => { ${body} });`,
      ...files,
    });

  it('depends on the variables of import.meta.env, a config, a global setup and .env files', async () => {
    const names = ['meta', 'config', 'global', 'expanded', 'loaded'];
    const project = vitestProject(
      names,
      `check('meta', import.meta.env.OF_META);
      check('config', IN_CONFIG);
      check('global', inject('strict'));
      check('expanded', import.meta.env.VITE_STRICT);
      process.loadEnvFile('local/settings');
      check('loaded', process.env.OF_FILE);`,
      {
        'vitest.config.ts': `export default {
          define: { IN_CONFIG: Boolean(process.env.OF_CONFIG) }, test: { globalSetup: 'test/global.ts' } };`,
        'test/global.ts': `export default ({ provide }) => provide('strict', Boolean(process.env.OF_GLOBAL));`,
        '.env': 'VITE_STRICT=${OF_EXPANDED}',
        'local/settings': '',
      },
    );
    const variables: NodeJS.ProcessEnv = {};
    for (const [index, name] of names.entries()) {
      assert.deepEqual((await gapsWith(project, variables)).open, names.slice(index));
      if (name === 'loaded') project.write({ 'local/settings': 'OF_FILE=1' });
      else variables[`OF_${name.toUpperCase()}`] = '1';
    }
    assert.deepEqual((await gapsWith(project, variables)).open, []);
  });

  for (const [setup, files] of [
    [SETUPS.mocha, { '.mocharc.json': '{ "require": "./.set-up.cjs" }' }],
    [
      SETUPS.babelJest,
      { 'jest.config.js': `import './.set-up.cjs'; export default { extensionsToTreatAsEsm: ['.ts'] };` },
    ],
  ] as const) {
    it(`depends on what is read before ${setup.runner} runs any test`, async () => {
      const project = projectFor(
        setup,
        `
        --- .gitignore
        node_modules
        local
        --- src/a.x
        ${flags(['variable', 'file'])}
        --- test/a.test.x
        it('runs', () => assert.ok(['variable', 'file'].every((name) => a[name]() || !process.env.STRICT.includes(name))));
        --- .set-up.cjs
        process.env.STRICT = [process.env.EARLY, require('node:fs').existsSync('local/strict') && 'file'].join();`,
      );
      project.write(files);
      assert.deepEqual((await gapsWith(project)).open, ['variable', 'file']);
      assert.deepEqual((await gapsWith(project, { EARLY: 'variable' })).open, ['file']);
      project.write({ 'local/strict': '' });
      assert.deepEqual((await gapsWith(project, { EARLY: 'variable' })).open, []);
    });
  }

  for (const body of [
    'const { now } = Date; now()',
    'vi.useFakeTimers(); new Date()',
    'new Intl.DateTimeFormat().format()',
  ]) {
    it(`holds for a day after ${body}`, async () => {
      const project = vitestProject(['flag'], `check('flag'); ${body};`);
      await gapsWith(project);
      assert.equal((await gapsWith(project, {}, { nodeArgs: TWO_DAYS_LATER })).cached, 0);
    });
  }

  describeVersion('of a test that calls fs.globSync', { node22: 'only' }, () => {
    it('depends on the files that match', async () => {
      const project = vitestProject(['flag'], `check('flag', fs.globSync('local/**/*.case').length);`, {
        'local/deep/er/other.txt': '',
      });
      assert.deepEqual((await gapsWith(project)).open, ['flag']);
      project.write({ 'local/deep/er/one.case': '' });
      assert.deepEqual((await gapsWith(project)).open, []);
    });
  });

  it('gives way to a new test, or a new module that takes over an import, in an ignored folder', async () => {
    const project = vitestProject(
      ['tested', 'imported'],
      `check('tested'); check('imported', (await import('./local/mode')).strict);`,
      {
        'vitest.config.js': `export default { test: { include: ['*.test.ts', 'local/*.check.ts'] } };`,
        'local/mode/index.ts': 'export const strict = false;',
      },
    );
    assert.deepEqual((await gapsWith(project)).open, ['tested', 'imported']);
    project.write({
      'local/new.check.ts': `import { expect, it } from 'vitest';
        import { tested } from '../src/a';
        it('checks', () => expect(tested()).toBe(true));`,
    });
    assert.deepEqual((await gapsWith(project)).open, ['imported']);
    project.write({ 'local/mode.ts': 'export const strict = true;' });
    assert.deepEqual((await gapsWith(project)).open, []);
  });

  it('of a fresh run depends on every variable, and on the packages that it loads', async () => {
    const project = new Project(
      {
        'src/a.js': flags(['variable', 'edited']),
        'test/check.js': `import * as a from '../src/a.js';
          import { strict } from 'tool';
          if ((!a.variable() && process.env.LEVEL) || (!a.edited() && strict)) process.exit(1);`,
        'node_modules/tool/index.js': 'exports.strict = false;',
      },
      { vitest: null },
    );
    const run = (variables = {}) =>
      gapsWith(project, variables, { args: ['--command', 'node test/check.js'] });
    assert.deepEqual((await run()).open, ['variable', 'edited']);
    assert.equal((await run({ SHLVL: '9' })).judged, 0);
    assert.deepEqual((await run({ LEVEL: '1' })).open, ['edited']);
    project.write({ 'node_modules/tool/index.js': 'exports.strict = true;' });
    assert.deepEqual((await run({ LEVEL: '1' })).open, []);
  });

  for (const version of ['5.9', '7.1']) {
    it(`of TypeScript ${version} depends on generated types`, async () => {
      const shape = (name: string, mark: string) => `export interface Shape { ${name}${mark}: number }`;
      const project = vitestProject([], 'a.ignored(); a.installed();', {
        'tsconfig.json': tsconfig({}),
        'src/a.ts': `import type { Shape } from '../local/shape.js';
          import type { Shape as Row } from 'client';
          export const ignored = (): Shape => ({ id: 1 });
          export const installed = (): Row => ({ key: 1 });`,
        'local/shape.d.ts': shape('id', ''),
        'node_modules/client/index.d.ts': shape('key', ''),
      });
      project.link('node_modules/typescript', TYPESCRIPT[version]);
      const rejected = async () => {
        await gapsWith(project, {}, { args: ['--types'] });
        return project
          .stored()
          .filter(({ status, statusReason }) => status === 'CompileError' && /TS2741/.test(statusReason!))
          .map(({ symbol }) => symbol);
      };
      assert.deepEqual(await rejected(), ['ignored', 'installed']);
      project.write({ 'local/shape.d.ts': shape('id', '?') });
      assert.deepEqual(await rejected(), ['installed']);
      project.write({ 'node_modules/client/index.d.ts': shape('key', '?') });
      assert.deepEqual(await rejected(), []);
    });
  }
});
