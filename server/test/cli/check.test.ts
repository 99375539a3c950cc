import assert from 'node:assert/strict';
import Ajv from 'ajv';
import type { Log } from 'sarif';
import { parseCheckConfig } from '../../src/checks';
import { Refusal } from '../../src/refusal';
import { checkJson, listed } from '../support/checks';
import { tsconfig, typedProject } from '../support/compilers';
import { Project } from '../support/project';

const FILES = `
  --- src/tax.ts
  export const rateOf = (zone: string): number => (zone === 'home' ? 0.2 : 0);
  export let legacy: any;
  --- src/cart.ts
  import { rateOf } from './tax';
  export const total: number = 100 * (1 + rateOf('home'));
  --- src/main.ts
  import './cart';
`;

function committed(project = new Project(FILES, { vitest: null })) {
  project.commit();
  return project;
}

describe('ts-oracle check', () => {
  it('shows the code of what is introduced, exits with 1, and gives the impact in JSON', async () => {
    const project = committed();
    assert.deepEqual(await project.run('check'), {
      code: 0,
      stdout: 'Nothing introduced; 0 files checked.\n',
      stderr: '',
    });
    project.write({
      'src/tax.ts': `import './main';\n${project.read('src/tax.ts')}\tlog('\u001b[2J', legacy!);\n`,
      'tool.rb': '',
    });
    const { code, stdout } = await project.run('check');
    assert.equal(code, 1);
    assert.deepEqual(stdout.split('\n'), [
      'src/tax.ts',
      '  1:8  warning  The new import of src/main.ts in src/tax.ts closes a cycle: src/tax.ts → src/main.ts → src/cart.ts → src/tax.ts.  graph/cycle',
      "    │ import './main';",
      '    │        ^^^^^^^^',
      '    Move what both need to a module of its own, or import only types.',
      '  4:14  warning  `!` claims that `legacy` is never null or undefined, and nothing checks it.  unsafe/non-null',
      "    │ log('\\u001b[2J', legacy!);",
      '    │                  ^^^^^^^',
      '    Handle the missing case, with an `if`, or with `?.` and `??`.',
      '',
      'Not covered',
      '  tool.rb: No rule reads its language.',
      '',
      '2 findings introduced; 1 file checked.',
      '',
    ]);
    const result = await checkJson(project, 'check', '--all');
    assert.deepEqual(listed(result), [
      'graph/cycle src/tax.ts:1',
      'old unsafe/any src/tax.ts:3',
      'unsafe/non-null src/tax.ts:4',
    ]);
    assert.deepEqual(
      [result.status, result.view, result.impact],
      ['findings', 'worktree', [{ path: 'src/tax.ts', importers: ['src/cart.ts'], affected: 2 }]],
    );
  });

  it('checks proposed edits from standard input, and makes none', async () => {
    const project = committed();
    const propose = (edits: string) => {
      const { child, done } = project.start(['check', '--hypothetical', '-', '--json']);
      child.stdin.end(edits);
      return done;
    };
    const edits = { 'src/tax.ts': null, 'src\\rates.ts': `${project.read('src/tax.ts')}let more: any;` };
    assert.deepEqual(listed(JSON.parse((await propose(`\uFEFF${JSON.stringify(edits)}`)).stdout)), [
      'unsafe/any src/rates.ts:3',
    ]);
    assert.equal(project.git('status', '--short'), '');
    const { code, stderr } = await propose('{\n"../a.ts": "" }');
    assert.deepEqual([code, stderr.startsWith('Standard input:2:1: "../a.ts" is not a file in')], [2, true]);
  });

  it('reports only on the paths that it is given, and refuses one that names nothing', async () => {
    const project = committed();
    project.write({ 'src/-a.ts': 'a!;', 'src/b.ts': 'b!;' });
    assert.deepEqual(
      listed(JSON.parse((await project.start(['check', '--json', '--', '-a.ts'], 'src').done).stdout)),
      ['unsafe/non-null src/-a.ts:1'],
    );
    const { code, stderr } = await project.run('check', 'scr');
    assert.deepEqual([code, stderr.startsWith('There is no file or folder scr in')], [2, true]);
  });

  it('leads with the hot spots past 50 findings, and exits with 2 when it is incomplete', async () => {
    const project = committed();
    project.write({
      'a.ts': 'a!;\n',
      'b.ts': Array.from({ length: 50 }, (_, n) => `b${n}!;\n`).join(''),
      'deep.ts': '['.repeat(300),
    });
    const { code, stdout } = await project.run('check');
    assert.match(
      stdout,
      /^Hot spots among 51 findings\n {4}50 {2}b\.ts {2}50 unsafe\/non-null\n {5}1 {2}a\.ts/,
    );
    assert.match(
      stdout,
      /\nIncomplete: 1 file could not be checked\. 51 findings introduced; 2 files checked\.\n$/,
    );
    assert.equal(code, 2);
  });

  it('writes SARIF and GitHub annotations, with paths from the top of the repository', async () => {
    const project = committed();
    project.write({ 'app/[id], é.ts': "f(a['%']!);" });
    const run = async (format: string) =>
      (await project.run('check', '--root', 'app', '--format', format)).stdout;
    assert.match(
      await run('github'),
      /^::warning file=app\/\[id\]%2C é\.ts,line=1,endLine=1,col=3,endColumn=10,title=unsafe\/non-null::`!` claims that `a\['%25'\]`/,
    );
    const [{ tool, results: [result] = [] }] = (JSON.parse(await run('sarif')) as Log).runs;
    assert.deepEqual(result.locations?.[0].physicalLocation, {
      artifactLocation: { uri: 'app/%5Bid%5D%2C%20%C3%A9.ts', uriBaseId: '%SRCROOT%' },
      region: { startLine: 1, startColumn: 3, endLine: 1, endColumn: 10 },
    });
    assert.deepEqual(
      [tool.driver.rules?.[result.ruleIndex!].id, result.level, result.baselineState],
      ['unsafe/non-null', 'warning', 'new'],
    );
    assert.ok(result.message.text?.includes("a\\['%'\\]"));
    const { stdout } = await project.run('check', '--format', 'github', '--json');
    assert.equal(JSON.parse(stdout).findings.length, 1);
  });

  for (const version of ['5.9', '7.1']) {
    it(`with --types, finds what a change breaks in other files, in each view, on ${version}`, async () => {
      const project = committed(typedProject(version, `${FILES}  export const old: string = 1;`));
      project.git('mv', 'src/main.ts', 'src/start.ts');
      project.write({
        'src/tax.ts': project.read('src/tax.ts').replace('zone: string', 'zone: string, year: number'),
      });
      project.git('add', '.');
      project.write({ 'src/cart.ts': project.read('src/cart.ts').replace("'home'", "'home', 2020") });
      const found = async (...view: string[]) =>
        listed(await checkJson(project, 'check', '--types', ...view));
      assert.deepEqual([await found(), await found('--staged')], [[], ['types/error src/cart.ts:2']]);
    });
  }

  it('with --types, reads a commit with no checkout, blames a broken config, and needs a compiler', async () => {
    const project = committed(typedProject('7.1', FILES));
    project.write({
      'src/tax.ts': 'export const rateOf = JSON.parse("");\n',
      'tsconfig.json': tsconfig({ stict: true }),
    });
    project.commit();
    project.git('checkout', 'HEAD^');
    assert.deepEqual(listed(await checkJson(project, 'check', '--types', '--tree', '@{-1}')), [
      'unsafe/any-value src/cart.ts:2',
      'types/error tsconfig.json:1',
    ]);
    project.delete('node_modules');
    const { code, stderr } = await project.run('check', '--types', '--tree', '@{-1}');
    assert.deepEqual([code, stderr.startsWith('typescript-unresolvable: No typescript package')], [2, true]);
  });
});

describe('ts-oracle run', () => {
  it('gives each workflow its view and its settings, which doctor explains', async () => {
    const project = committed();
    const rules = { 'unsafe/non-null': 'hint', 'size/line': { limit: 200 } };
    const workflows = {
      ci: { base: 'stable', rules: { 'unsafe/non-null': 'error' } },
      'post-edit': { exclude: ['draft'] },
    };
    project.git('branch', 'stable');
    project.write({ 'ts-oracle.json': JSON.stringify({ checks: { rules }, workflows }), 'a.ts': 'a!;' });
    project.commit();
    project.write({ 'b.ts': 'b!;' });
    project.git('add', '.');
    project.write({ 'c.ts': 'c!;', 'draft/d.ts': 'd!;' });
    const run = async (workflow: string) => {
      const { code, findings } = await checkJson(project, 'run', workflow);
      return [code, ...findings.map(({ severity, path }) => `${severity} ${path}`)];
    };
    assert.deepEqual(await run('post-edit'), [0, 'hint b.ts', 'hint c.ts']);
    assert.deepEqual(await run('pre-commit'), [0, 'hint b.ts']);
    assert.deepEqual(await run('ci'), [1, 'error a.ts']);
    const { stdout } = await project.run('doctor');
    assert.match(stdout, /size\/line +warning \(default\), limit 200 \(checks\)\n/);
    assert.match(
      stdout,
      /\nci +base +stable \(workflows\.ci\)\n +unsafe\/non-null +error \(workflows\.ci\)\n/,
    );
  });
});

describe('the config of the checks', () => {
  const BAD = [
    [{ 'unsafe/anny': 'off' }, /unknown key "unsafe\/anny".*"unsafe\/any"/],
    [{ 'unsafe/any': 'of' }, /unsafe\/any: expected "off", "hint"/],
    [{ 'unsafe/any': { limit: 1 } }, /unknown key "limit"/],
    [{ 'size/file': { limt: 1 } }, /unknown key "limt".*"limit"/],
    [{ 'duplicate/body': { limit: 5 } }, /duplicate\/body\.limit: .*>=32/],
  ] as const;

  it('is refused with its place and the nearest key, as the printed schema refuses it', async () => {
    const fits = new Ajv({ strict: false }).compile(
      JSON.parse((await committed().run('rules', '--schema')).stdout),
    );
    assert.ok(
      fits({
        workflows: { ci: { rules: { 'size/file': { limit: 9, severity: 'hint' }, 'unsafe/any': 'off' } } },
      }),
    );
    for (const [rules, said] of BAD) {
      assert.equal(fits({ checks: { rules } }), false);
      assert.throws(
        () => parseCheckConfig(JSON.stringify({ checks: { rules } })),
        (error) =>
          error instanceof Refusal &&
          /^ts-oracle\.json:1:\d\d/.test(error.message) &&
          said.test(`${error.message} ${error.fix}`),
      );
    }
  });
});
