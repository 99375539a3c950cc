// Test scripts that do more than call their runner.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { judged } from '../support/gaps';
import { installedOnDemand } from '../support/on-demand';
import { freePort } from '../support/ports';
import { Project } from '../support/project';
import { install } from '../support/runners';
import { assertNoFreshRuns, expectVerdicts } from '../support/verdicts';

const VERDICTS = { '> → >=': 'Survived', '> → <=': 'Killed' };
const SOURCE = `
  --- src/a.js
  // Stryker disable ArrowFunction
  exports.isFree = (total) => total > 100;`;
const testOf = (check: string, from = '../src/a.js') => `
  --- test/a.test.js
  const assert = require('node:assert');
  const fs = require('node:fs');
  it('is not free', async () => { ${check}; assert.strictEqual(require('${from}').isFree(20), false); });`;

function projectWith(scripts: object, fixture: string) {
  const project = new Project(fixture, { vitest: null });
  project.write({
    'package.json': JSON.stringify({ name: 'shop', version: '1.2.3', config: { port: 1 }, scripts }),
    '.gitignore': 'node_modules\ndist\n*.log\n',
  });
  install(project, ['mocha', 'esbuild']);
  return project;
}

const judge = async (project: Project, ...args: string[]) => {
  const run = await expectVerdicts(project, VERDICTS, 'src', '--no-witnesses', ...args);
  assert.doesNotMatch(run.stderr, /Set aside|failed before/);
  return run;
};

describe('a test script that loads the package esm (matrix)', () => {
  it('gets verdicts, and leaves no mutant in the cache of that package', async function () {
    // The package does not work from Node 22 on.
    if (Number.parseInt(process.versions.node) > 20) this.skip();
    const project = new Project(
      {
        'package.json': '{ "scripts": { "test": "mocha --require esm" } }',
        'src/a.js': '// Stryker disable ArrowFunction\nexport const isFree = (total) => total > 100;\n',
        'test/a.js': `import assert from 'assert';\nimport { isFree } from '../src/a';\nit('is not free', () => assert.strictEqual(isFree(20), false));\n`,
      },
      { vitest: null },
    );
    install(project, ['mocha', 'esm'], installedOnDemand(['mocha@8', 'esm@3']));
    const { stderr } = await judge(project);
    assert.doesNotMatch(stderr, /its own fault/);
    assert.match(execSync('npm test', { cwd: project.root, encoding: 'utf8' }), /1 passing/);
  });
});

describe('a test script', () => {
  it("gets its package manager's variables, and runs in the folder that it moves to", async () => {
    const check = `const { npm_package_version: a, npm_package_config_port: b, npm_lifecycle_event: c } = process.env;
      assert.deepEqual([a, b, c, fs.existsSync('a.test.js')], ['1.2.3', '1', 'unit', true])`;
    const scripts = { test: 'npm run unit', unit: 'cd test && mocha a.test.js' };
    assertNoFreshRuns(await judge(projectWith(scripts, SOURCE + testOf(check))));
  });

  it('does not run the steps that its tests do not need', async () => {
    const project = projectWith(
      { test: "node -e \"fs.writeFileSync('ran.log', '')\" && mocha" },
      SOURCE + testOf(''),
    );
    await judge(project);
    assert.equal(project.has('ran.log'), false);
  });

  it('runs the step that its tests need, and no check', async () => {
    const project = projectWith(
      {
        pretest: 'npm run lint && node make.js',
        test: 'mocha',
        lint: "node -e \"fs.writeFileSync('lint.log', '')\"",
      },
      `${SOURCE}${testOf("fs.readFileSync('made.log')")}
  --- make.js
  require('fs').writeFileSync('made.log', '');`,
    );
    assertNoFreshRuns(await judge(project));
    assert.equal(project.has('lint.log'), false);
  });

  it('runs its steps as the shell does: with their arguments, behind their guards, and to their end', async () => {
    const project = projectWith(
      {
        test: 'cp kept.log saved.log && npm run make -- kept.log && mocha; mv saved.log kept.log; node guard.js && rm kept.log',
        make: 'node make.js',
      },
      `${SOURCE}${testOf("assert.equal(fs.readFileSync('kept.log', 'utf8'), 'for tests')")}
  --- kept.log
  mine
  --- guard.js
  process.exit(1);
  --- make.js
  require('fs').writeFileSync(process.argv[2], 'for tests');`,
    );
    assertNoFreshRuns(await judge(project));
    assert.deepEqual([project.read('kept.log'), project.has('saved.log')], ['mine\n', false]);
  });

  it('keeps no steps for a test that fails with them too', async () => {
    const project = projectWith(
      { test: "node -e \"fs.appendFileSync('ran.log', 'x')\" && mocha" },
      `${SOURCE}${testOf('')}\n  it('fails', () => assert.fail());`,
    );
    await project.run('gaps', 'src', '--no-witnesses');
    project.write({ 'test/a.test.js': project.read('test/a.test.js').replace('assert.fail()', '0') });
    await judge(project);
    assert.equal(project.read('ran.log'), 'x');
  });

  it('does not let the tests read what their last run has left', async () => {
    const project = projectWith(
      { test: 'rm -rf dist && mocha' },
      `
  --- src/a.js
  exports.save = (write) => {
    write('dist/saved', '');
  };
  --- test/a.test.js
  const fs = require('node:fs');
  it('saves', () => { fs.mkdirSync('dist', { recursive: true }); require('../src/a.js').save(fs.writeFileSync); fs.statSync('dist/saved'); });
  --- dist/saved`.concat('\n'),
    );
    project.git('rm', '-q', '--cached', 'dist/saved');
    await expectVerdicts(project, { 'body → {}': 'Killed' }, 'src', '--no-witnesses');
  });

  it('gives each run the clean state that its clean-up does', async () => {
    const project = projectWith({ test: 'rm -rf dist && mocha' }, SOURCE + testOf("fs.mkdirSync('dist')"));
    project.write({ 'dist/left': '' });
    assertNoFreshRuns(await judge(project, '--verify'));
  });

  it("keeps a wrapper's server up, ends it afterwards, and never shows the variables that it sets", async () => {
    const port = await freePort();
    const project = projectWith(
      { test: 'node with-server.js mocha $(ls test/a.*)' },
      `${SOURCE}${testOf(`assert.equal(await (await fetch('http://127.0.0.1:${port}')).text(), process.env.TOKEN)`)}
  --- test/b.test.js
  throw new Error('not named');
  --- with-server.js
  const TOKEN = ['hush', 'hush'].join('-');
  const server = require('http').createServer((_, reply) => reply.setHeader('connection', 'close').end(TOKEN)).listen(${port}, () =>
    require('child_process')
      .spawn(process.argv[2], process.argv.slice(3), { env: { ...process.env, TOKEN }, stdio: 'inherit' })
      .on('exit', () => server.close(() => require('fs').writeFileSync('stopped.log', ''))));`,
    );
    const run = await judge(project);
    assertNoFreshRuns(run);
    assert.ok(project.has('stopped.log'));
    assert.doesNotMatch(run.stdout + run.stderr + project.read('.ts-oracle/gaps/results.json'), /hush-hush/);
  });

  it('is run whole where its tests pass only so, and that is called our fault', async () => {
    const project = projectWith(
      {
        test: 'npm run lint && node run.js',
        lint: 'node -e "process.exit(+/>=/.test(fs.readFileSync(\'src/a.js\')))"',
      },
      `${SOURCE}${testOf('assert.ok(globalThis.isSetUp)')}
  --- .mocharc.json
  {}
  --- run.js
  globalThis.isSetUp = true;
  const Mocha = require('mocha');
  new (Mocha.Mocha ?? Mocha)().addFile('test/a.test.js').run((failures) => process.exit(failures));`,
    );
    const { stderr } = await judge(project);
    assert.match(stderr, /The tests pass with `npm run test`, .* its own fault/);
    assert.doesNotMatch(stderr, /Make them pass/);
  });

  it('goes on where a program that runs several scripts names a check first', async () => {
    const project = projectWith(
      {
        test: 'run-s lint make unit',
        lint: 'node -e "process.exit(1)"',
        make: 'node make.js',
        unit: 'mocha',
      },
      `${SOURCE}${testOf("fs.readFileSync('made.log')")}
  --- make.js
  require('fs').writeFileSync('made.log', '');`,
    );
    project.write({
      'node_modules/npm-run-all/bin/run-s/index.js': `#!/usr/bin/env node
        for (const name of process.argv.slice(2)) require('child_process').execSync('npm run ' + name, { stdio: 'inherit' });`,
    });
    chmodSync(project.path('node_modules/npm-run-all/bin/run-s/index.js'), 0o755);
    project.link('node_modules/.bin/run-s', project.path('node_modules/npm-run-all/bin/run-s/index.js'));
    assertNoFreshRuns(await judge(project));
  });

  it('is run whole where a loader of the project rejects our reporter', async () => {
    const project = projectWith(
      { test: 'mocha --require ./loader.js' },
      `${SOURCE}${testOf('')}
  --- loader.js
  if (process.argv.some((word) => /mocha-(?:reporter|worker)/.test(word))) throw new SyntaxError('Unexpected token');`,
    );
    assert.match((await judge(project)).stderr, /The tests pass with `npm run test`, .* its own fault/);
  });

  it('is not blamed for a test that fails only while it is watched', async () => {
    const check = 'assert.match(String(fs.rmSync), /^function rmSync/)';
    const { stderr } = await projectWith({ test: 'mocha' }, SOURCE + testOf(check)).run('gaps');
    assert.match(stderr, /^FAIL .* is not free: It passes by itself, so this is a fault of TS Oracle/m);
    assert.doesNotMatch(stderr, /Make (?:them|it) pass/);
  });
});

describe('a test script that builds the source', () => {
  const TYPED = `
  --- src/a.ts
  // Stryker disable ArrowFunction
  export const isFree = (total: number): boolean => total > 100;
  --- src/unused.ts
  // Stryker disable ArrowFunction
  export const unused = (): boolean => true;`;

  it('with tsc, tests and all, gives coverage and classes, and follows an edit', async () => {
    const project = projectWith(
      { test: 'tsc && mocha dist/test/*.js' },
      `${TYPED}
  --- tsconfig.json
  { "compilerOptions": { "outDir": "dist", "rootDir": ".", "module": "nodenext", "noEmitOnError": true, "types": [] } }
  --- test/a.test.ts
  import { isFree } from '../src/a';
  declare const it: (title: string, test: () => void) => void;
  it('is not free', () => { if (isFree(20)) throw new Error('free'); });`,
    );
    install(project, ['typescript']);
    project.link('node_modules/.bin/tsc', project.path('node_modules/typescript/bin/tsc'));
    const run = await expectVerdicts(project, { ...VERDICTS, 'true → false': 'NoCoverage' }, '--verify');
    assertNoFreshRuns(run);
    assert.match(run.stdout, /not-infected: > → >= .* total equals 100/);
    assert.match(run.stdout, /0 disagreements/);
    assert.match(project.read('dist/src/a.js'), /total > 100;/);
    assert.doesNotMatch(project.read('dist/src/a.js'), /__tsOracle|nocheck/);

    project.write({ 'test/a.test.ts': project.read('test/a.test.ts').replace('20', '100') });
    assert.equal((await judged(project)).named('isFree: > → >=').status, 'Killed');
  });

  it('leaves no instrumented text where a build writes outside the project', async () => {
    const project = projectWith(
      { test: 'npm run build && mocha', build: 'node build.js' },
      `${SOURCE}${testOf('', '../dist/a.js')}
  --- build.js
  require('fs').cpSync('src', 'dist', { recursive: true });
  require('fs').copyFileSync('src/a.js', process.env.ELSEWHERE);`,
    );
    project.withVariables({ ELSEWHERE: project.path('../plugin.js') });
    assertNoFreshRuns(await judge(project));
    assert.equal(project.read('../plugin.js'), project.read('src/a.js'));
  });

  it("in the package's own build script, runs only its compiler, and only while the output is up to date", async () => {
    const build = 'esbuild src/a.ts --bundle --minify --format=cjs --outdir=dist';
    const project = projectWith(
      { test: 'mocha', build: `${build} && node upload.js` },
      `${TYPED}${testOf('', '../dist/a.js')}
  --- upload.js
  process.exit(1);`,
    );
    execSync(`npx ${build} --log-level=error`, { cwd: project.root });
    const built = project.read('dist/a.js');
    assertNoFreshRuns(await expectVerdicts(project, VERDICTS, 'src/a.ts', '--no-witnesses', '--verify'));
    assert.equal(project.read('dist/a.js'), built);

    project.write({ 'src/a.ts': project.read('src/a.ts').replace('100', '10') });
    const { stderr } = await project.run('gaps', 'src/a.ts', '--no-witnesses');
    assert.match(stderr, /load the built dist\/a\.js.*out of date/);
  });

  it('gives verdicts where the tests can only run in fresh runs', async () => {
    const project = projectWith(
      { pretest: 'esbuild src/a.ts --format=cjs --outdir=dist', test: 'mocha --parallel' },
      TYPED + testOf('', '../dist/a.js'),
    );
    await expectVerdicts(project, VERDICTS, 'src/a.ts', '--no-witnesses');
  });

  it('with a bundler, judges code that the tests load or start', async () => {
    const project = projectWith(
      { pretest: 'esbuild src/a.ts src/cli.ts --bundle --format=cjs --outdir=dist', test: 'mocha' },
      `${TYPED}${testOf('', '../dist/a.js')}
  --- src/cli.ts
  console.log(2 * 3);
  --- test/cli.test.js
  it('prints', () => require('assert').equal(require('child_process').execFileSync('node', ['dist/cli.js']), '6\\n'));`,
    );
    const run = await judged(project, 'src/a.ts', 'src/cli.ts', '--no-witnesses');
    const statuses = ['isFree: > → >=', 'isFree: > → <=', ': * → /'].map((name) => run.named(name).status);
    assert.deepEqual(statuses, ['Survived', 'Killed', 'Killed']);
  });
});
