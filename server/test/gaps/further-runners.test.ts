// What is special to jasmine, ava, bun and react-scripts. The contract suites have the rest.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { outcomes, switches, withBelongings } from '../confine/belongings';
import { judged } from '../support/gaps';
import { installedOnDemand } from '../support/on-demand';
import { Project } from '../support/project';
import { describeEach, install, projectFor, SETUPS } from '../support/runners';
import { assertNoFreshRuns, expectVerdicts } from '../support/verdicts';
import { describeVersion } from '../support/versions';

describeEach('a helper that clears the reporters', [SETUPS.jasmine], (setup) => {
  it('hides no spec from a test worker or a fresh run', async () => {
    const project = projectFor(
      setup,
      `
      --- test/helper.cjs
      jasmine.getEnv().clearReporters();
      --- src/a.x
      export const label = (n) => 'n=' + n;
      --- test/a.test.x
      it('labels', () => expect(a.label(3)).toContain('3'));`,
    );
    const run = await judged(project, '--no-witnesses', '--verify');
    assertNoFreshRuns(run);
    run.expectGap("label: 'n=' → ''", 'not-judged', '`"3"` instead of `"n=3"`', '`labels`');
    assert.match(run.stdout, /Verified 2 verdicts .* 0 disagreements/);
  });
});

describeEach('its config', [SETUPS.ava], ({ packages, toolchain }) => {
  it('is followed: processes, a loader, variables, set-up files and snapshots', async () => {
    const project = new Project(
      `
      --- package.json
      { "type": "module", "scripts": { "test": "ava --verbose" }, "ava": { "extensions": { "ts": "module" }, "workerThreads": false,
        "nodeArguments": ["--import=tsx"], "environmentVariables": { "MODE": "shop" }, "require": ["./test/_set-up.ts"] } }
      --- src/a.ts
      export const label = (n: number): string => 'n=' + n;
      export const shown = (n: number) => ({ twice: n * 2 });
      --- test/_set-up.ts
      Object.assign(globalThis, { isSetUp: true });
      --- test/a.ts
      import test from 'ava';
      import { label, shown } from '../src/a.ts';
      test('labels', (t) => { t.is(process.env.MODE, 'shop'); t.true('isSetUp' in globalThis); t.regex(label(3), /3/); });
      test('shows', (t) => t.snapshot(shown(3)));
      test.failing('is known to fail', (t) => t.fail());`,
      { vitest: null },
    );
    install(project, packages, toolchain);
    install(project, ['tsx']);
    assert.equal(
      spawnSync('node_modules/.bin/ava', ['-u'], { cwd: project.root, env: { ...process.env, CI: '' } })
        .status,
      0,
    );
    project.commit();
    const run = await judged(project, '--no-witnesses');
    assertNoFreshRuns(run);
    assert.equal(run.named('shown: * → /').status, 'Killed');
    run.expectGap("label: 'n=' → ''", 'not-judged', '`"3"` instead of `"n=3"`', '`labels`');
    assert.equal(project.git('status', '--porcelain'), '');
  });
});

describeEach("with no sandbox, the runtime's own functions", [SETUPS.bun], (setup) => {
  it('are guarded as those of Node are, also where the config has preloads', async () => {
    let contacts = 0;
    const server = createServer((socket) => (contacts++, socket.end())).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const { port } = server.address() as AddressInfo;
    const cases = {
      write: `await write(is ? '.env' : 'out/new.txt', '');`,
      early: `if (is) globalThis.removeEarly('.env');`,
      remove: `if (is) await Bun.file('.env').delete();`,
      stream: `if (is) await once(fs.createWriteStream('.env').end(''), 'close');`,
      spawn: `Bun.spawnSync(['rm', '-f', is ? '.env' : 'none']);`,
      shell: 'await $`rm -f ${is ? ".env" : "none"}`.quiet();',
      request: `const own = Bun.serve({ port: 0, fetch: () => new Response('') });
        try { await fetch('http://127.0.0.1:' + (is ? ${port} : own.port)); } finally { own.stop(true); }`,
      worker: `const thread = new Worker('./test/remove.ts'); thread.postMessage(is ? '.env' : 'none');
        await new Promise((done) => (thread.onmessage = thread.onerror = done)); thread.terminate();`,
      database: `new Database(is ? 'dev.db' : ':memory:').run('create table made (id)');`,
    };
    const project = projectFor(
      { ...setup, script: 'bun test' },
      `
      --- bunfig.toml
      [test]
      preload = "./test/early.ts"
      --- test/early.ts
      import { rmSync } from 'node:fs';
      globalThis.removeEarly = rmSync;
      --- test/remove.ts
      import { rmSync } from 'node:fs';
      self.onmessage = ({ data }) => postMessage(rmSync(data, { force: true }));
      --- dev.db
      --- src/a.x
      ${switches(Object.keys(cases))}
      --- test/a.test.x
      import { $, write } from 'bun'; import { Database } from 'bun:sqlite'; import { once } from 'node:events'; import fs from 'node:fs';
      ${Object.entries(cases)
        .map(
          ([name, body]) =>
            `it('${name}', async () => { const is = a.${name}(); ${body.replaceAll('\n', ' ')} });`,
        )
        .join(' ')}`,
    );
    project.write({ '.gitignore': 'node_modules\nout\n', 'out/.keep': '' });
    const assertUnharmed = withBelongings(project);
    const { code, stderr } = await project
      .withoutSandbox()
      .run('gaps', '--no-witnesses')
      .finally(() => server.close());
    assert.equal(code, 0, stderr);
    project.delete('out/new.txt');
    assertUnharmed();
    assert.deepEqual(outcomes(project), {
      write: 'stopped from changing `.env`',
      early: 'stopped from changing `.env`',
      remove: 'stopped from changing `.env`',
      stream: 'stopped from changing `.env`',
      spawn: 'stopped from running `rm -f .env` in the project folder',
      shell: 'stopped from running `rm -f .env` in the project folder',
      request: `stopped from connecting to \`localhost:${port}\``,
      worker: 'stopped from changing `.env`',
      database: 'stopped from handing `dev.db` to native code',
    });
    assert.equal(contacts, 0);
  });
});

describeVersion('react-scripts', { isMatrix: true }, () => {
  it('runs in test workers on its jest 27, with its config and variables', async () => {
    const project = new Project(
      `
      --- package.json
      { "scripts": { "test": "react-scripts test --coverage" } }
      --- .env.test
      REACT_APP_NAME=shop
      --- src/setupTests.js
      globalThis.isSetUp = true;
      --- src/Fee.css
      p { color: red }
      --- src/Fee.js
      import './Fee.css';
      export const Fee = ({ total }) => <p>{total > 100 ? 0 : 5}</p>;
      export const unused = () => true;
      --- src/Fee.test.js
      import { Fee } from './Fee';
      beforeEach(() => expect([isSetUp, process.env.REACT_APP_NAME, typeof document]).toEqual([true, 'shop', 'object']));
      it('charges', () => expect(Fee({ total: 20 }).props.children).toBe(5));
      it.skip('is skipped', () => {});`,
      { vitest: null },
    );
    project.link(
      'node_modules',
      `${installedOnDemand(['react-scripts@5.0.1', 'react@18.3.1'])}/node_modules`,
    );
    const expected = { '> → >=': 'Survived', '> → <=': 'Killed', 'true → false': 'NoCoverage' };
    const run = await expectVerdicts(project, expected, 'src/Fee.js');
    assertNoFreshRuns(run);
    assert.match(run.stdout, /branch-never-taken/);
    const { id } = run.mutants.find(({ description }) => description === '> → <=')!;
    assert.match((await project.run('gaps', '--mutant', id)).stdout, /Verified 1 verdict .* 0 disagreements/);
  }).timeout(600_000);
});
