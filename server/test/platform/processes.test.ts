import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { Journal } from '../../src/gaps/confine/journal';
import { GUARD_VARIABLE } from '../../src/gaps/probe/core/effects';
import { PARENT_VARIABLE } from '../../src/gaps/probe/node/windows-processes';
import { eventually } from '../lsp/editor';
import { REPOSITORY } from '../support/project';
import { describeOnWindows, projectWith } from './systems';

/** `stay.js` runs until it is ended. For as long, it keeps a file under the name that it is given. */
const PROGRAMS = `
    --- stay.js
    const fs = require('node:fs');
    const REMOVED_ON_CLOSE = 0x40;
    fs.openSync(process.argv[2], fs.constants.O_WRONLY | fs.constants.O_CREAT | REMOVED_ON_CLOSE);
    setTimeout(() => {}, 600_000);
    --- start.js
    const { spawn } = require('node:child_process');
    const fs = require('node:fs');
    // Without our preload, Node is like any other program.
    const other = 'set NODE_OPTIONS=--title=other&& node stay.js ';
    const ways = {
      nodeInShell: (file) => spawn('node stay.js ' + file, { shell: true, stdio: 'ignore' }),
      nodeDetached: (file) => spawn(process.execPath, ['stay.js', file], { detached: true, stdio: 'ignore' }),
      otherInShell: (file) => spawn(other + file, { shell: true, stdio: 'ignore' }),
      otherDetached: (file) => spawn(other + file, { shell: true, detached: true, stdio: 'ignore' }),
    };
    module.exports = async (...names) => {
      for (const name of names) ways[name]('../' + name).unref();
      while (!names.every((name) => fs.existsSync('../' + name))) await new Promise((go) => setTimeout(go, 50));
    };`;

describeOnWindows('the processes of a run, on Windows', () => {
  it('end with the run, although the process that started them has exited', async () => {
    const ways = ['nodeInShell', 'nodeDetached', 'otherInShell', 'otherDetached'];
    const project = projectWith([], PROGRAMS);
    const running = () => ways.filter((way) => project.has(`../${way}`));
    mkdirSync(project.path('../ts-oracle-scratch'));
    const journal = new Journal(project.path('../ts-oracle-scratch'), 'run').create({ root: project.root });
    const preload = path.join(REPOSITORY, 'dist', 'preload.js');
    const { status } = spawnSync(
      process.execPath,
      ['-r', preload, '-e', `require('./start.js')(...${JSON.stringify(ways)})`],
      {
        cwd: project.root,
        env: { ...process.env, [GUARD_VARIABLE]: journal.folder, [PARENT_VARIABLE]: String(process.pid) },
        stdio: 'ignore',
      },
    );
    assert.equal(status, 0);
    await eventually(() => assert.deepEqual(running(), ['nodeInShell', 'nodeDetached', 'otherDetached']));
    journal.close('finished');
    await eventually(() => assert.deepEqual(running(), []));
  });

  it('end, and their changes are undone, when TS Oracle is killed during a command', async () => {
    const project = projectWith(
      [],
      `${PROGRAMS}
    --- .env
    mine
    --- src/a.js
    exports.next = (n) => n + 1;
    --- test.js
    require('./src/a.js');
    require('node:fs').writeFileSync('.env', 'for the test');
    require('./start.js')('nodeInShell').then(() => require('./stay.js'));`,
    );
    const { child, done, output } = project.start(['gaps', 'src', '--command', 'node test.js ../test']);
    const running = () => ['nodeInShell', 'test'].filter((name) => project.has(`../${name}`));
    await eventually(() => assert.equal(running().length, 2, output.stderr));
    assert.equal(project.read('.env'), 'for the test');
    child.kill('SIGKILL');
    await done;
    await eventually(() => assert.deepEqual([running(), project.read('.env')], [[], 'mine\n']));
  });
});
