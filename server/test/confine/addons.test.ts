import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import path from 'node:path';
import { describeEach, everyRunner, onlyOnNode22, projectFor, SETUPS } from '../support/runners';
import { outcomes, switches, withBelongings } from './belongings';

interface Database {
  exec(sql: string): void;
  prepare(sql: string): { all(): unknown[] };
}

/** `overwrite(file, text)`, with no call of Node's. Its exports are read-only, as those of most addons are. */
const ADDON = `
  #include <node_api.h>
  #include <stdio.h>
  static napi_value overwrite(napi_env env, napi_callback_info info) {
    size_t count = 2; napi_value args[2]; char name[999], text[99];
    napi_get_cb_info(env, info, &count, args, NULL, NULL);
    napi_get_value_string_utf8(env, args[0], name, sizeof name, NULL);
    napi_get_value_string_utf8(env, args[1], text, sizeof text, NULL);
    FILE *file = fopen(name, "w"); fputs(text, file); fclose(file);
    return NULL;
  }
  NAPI_MODULE_INIT() {
    napi_property_descriptor one = { "overwrite", NULL, overwrite, NULL, NULL, NULL, napi_enumerable, NULL };
    napi_define_properties(env, exports, 1, &one);
    return exports;
  }`;

describeEach('an addon', everyRunner(SETUPS.babelJest), (setup) => {
  before(function () {
    if (spawnSync('cc', ['--version']).status === 0) return;
    console.log('    Skipped: this needs a C compiler.');
    this.skip();
  });

  it('is handed no file that the tests do not hand it, and what it writes is undone', async () => {
    const project = projectFor(
      setup,
      `
      --- dev.db
      rows
      --- test.db
      empty
      --- src/a.x
      ${switches(['other', 'fresh', 'changed'])}
      --- test/a.test.x
      import { createRequire } from 'node:module';
      const { overwrite } = createRequire(import.meta.url)('../addon.node');
      it('resets', () => overwrite(a.other() ? 'dev.db' : a.fresh() ? 'new.db' : 'test.db', a.changed() ? 'x' : 'empty\\n'));`,
    );
    const headers = path.join(process.execPath, '..', '..', 'include', 'node');
    const flags = ['-shared', '-fPIC', '-I', headers, '-x', 'c', '-o', project.path('addon.node'), '-'];
    execFileSync('cc', flags, { input: ADDON });
    const assertUnharmed = withBelongings(project);
    const run = await project.withoutSandbox().run('gaps', '--workers', '2');
    assert.equal(run.code, 0, run.stderr);
    assertUnharmed();
    assert.deepEqual(outcomes(project), {
      other: 'stopped from handing `dev.db` to native code',
      fresh: 'Survived',
      changed: 'Survived',
    });
  });
});

describeEach('node:sqlite', [onlyOnNode22(SETUPS.nodeTest)], (setup) => {
  it('undoes nothing that another process writes to a database which the tests read', async () => {
    const project = projectFor(
      setup,
      `
      --- src/a.x
      ${switches(['one', 'two'])}
      --- test/a.test.x
      import { DatabaseSync } from 'node:sqlite';
      it('reads', async () => {
        new DatabaseSync('dev.db', { readOnly: true }).close();
        await new Promise((resolve) => setTimeout(resolve, 200, a.one(), a.two()));
      });`,
    );
    const { DatabaseSync } = process.getBuiltinModule('node:sqlite') as {
      DatabaseSync: new (file: string) => Database;
    };
    const db = new DatabaseSync(project.path('dev.db'));
    db.exec('create table rows (n)');
    let inserted = 0;
    const server = setInterval(() => db.exec(`insert into rows values (${++inserted})`), 50);
    await project.run('gaps').finally(() => clearInterval(server));
    assert.deepEqual(outcomes(project), { one: 'Survived', two: 'Survived' });
    assert.equal(
      new DatabaseSync(project.path('dev.db')).prepare('select * from rows').all().length,
      inserted,
    );
  });

  it('opens and attaches no database that the tests do not', async () => {
    const project = projectFor(
      setup,
      `
      --- src/a.x
      ${switches(['opened', 'attached'])}
      --- test/a.test.x
      import { DatabaseSync } from 'node:sqlite';
      it('resets', () => {
        const db = new DatabaseSync(a.opened() ? 'dev.db' : ':memory:');
        if (a.attached()) db.exec("attach 'dev.db' as dev");
        db.exec('drop table if exists users');
      });`,
    );
    const create = `new (require('node:sqlite').DatabaseSync)('dev.db').exec('create table users (name)')`;
    execFileSync(process.execPath, ['--no-warnings', '-e', create], { cwd: project.root });
    const assertUnharmed = withBelongings(project);
    await project.withoutSandbox().run('gaps');
    assertUnharmed();
    const stopped = 'stopped from handing `dev.db` to native code';
    assert.deepEqual(outcomes(project), { opened: stopped, attached: stopped });
  });
});
