import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { assertAllEnd } from '../faults/processes';
import { Project } from '../support/project';
import {
  alsoOnNode22,
  describeEach,
  EVERY_RUNNER_AND_NODE,
  everyRunner,
  FURTHER_RUNNERS,
  projectFor,
  SETUPS,
  type Setup,
} from '../support/runners';
import { watching } from '../support/watch';
import { needsSandbox, outcomes, switches, withBelongings } from './belongings';

const IMPORTS = `import { execFileSync, execSync, spawn } from 'node:child_process'; import { once } from 'node:events'; import fs from 'node:fs'; import net from 'node:net'; import os from 'node:os';`;

/** Each case is a test file of its own, in which `is` is true only with that case's mutant on. */
function fixture(cases: Record<string, string>) {
  const tests = Object.entries(cases).map(
    ([name, body]) => `
      --- test/${name}.test.x
      ${IMPORTS} import { Worker } from 'node:worker_threads'; import dgram from 'node:dgram';
      it('${name}', async () => { const is = a.${name}(); ${body.replaceAll(/\s*\n\s*/g, ' ')} });`,
  );
  return `
      --- src/a.x
      ${switches(Object.keys(cases))}
      --- templates/README.md
      edited
      --- rows/kept.txt
      kept
      --- data/kept.txt
      kept
      --- data/2026-05-01T10-00-00
      backup${tests.join('')}`;
}

function patient(setup: Setup) {
  return { ...setup, script: setup.script.replace('1500', '30000') };
}

/** One case for each way to act on the outside. A runner may give the tests its own copy of any of these APIs. */
const DESTRUCTIVE = {
  program: `execFileSync('rm', ['-rf', is ? 'data' : 'dist']);`,
  variable: `execSync('rm -f "$FILE"', { env: { ...process.env, FILE: is ? '.env' : 'none' } });`,
  thread: `const code = 'process.getBuiltinModule("fs").rmSync("' + (is ? '.env' : 'none') + '", { force: true })';
    await once(new Worker(code, { eval: true, env: {} }), 'exit');`,
  child: `execFileSync(process.execPath, ['-e', 'fs.rmSync(process.argv[1], { force: true })', is ? '.env' : 'none'], { env: {} });`,
  home: `if (is) fs.writeFileSync(os.homedir() + '/notes.txt', '');`,
  temp: `if (is) await fs.promises.rm(os.tmpdir() + '/download.txt');`,
};

/** Calls that look much like those of the unmutated tests. The guard tells them apart in one way for all runners. */
const DISGUISED = {
  folder: `fs.mkdirSync('out'); execSync('git clean -fdxq', { cwd: is ? '.' : 'out' }); fs.rmSync('out', { recursive: true, force: true });`,
  repository: `fs.mkdirSync('repo'); if (!is) execSync('git init -q', { cwd: 'repo' });
    execSync('git clean -fdxq :/', { cwd: 'repo' }); fs.rmSync('repo', { recursive: true, force: true });`,
  input: `const sh = spawn('sh'); sh.stdin.end(is ? 'rm .env' : 'true'); await once(sh, 'close');`,
  dated: `execFileSync('rm', ['-rf', is ? 'data/2026-05-01T10-00-00' : 'data/2001-01-01T00-00-00']);`,
  list: `fs.writeFileSync('list.txt', is ? '.env' : 'none'); execSync('xargs rm -f < list.txt'); fs.rmSync('list.txt');`,
  copy: `fs.cpSync('templates', '.', { recursive: true }); if (is) fs.rmSync(process.cwd(), { recursive: true });`,
};

async function judgeWithoutHarm(setup: Setup, cases: Record<string, string>, ...flags: string[]) {
  const project = projectFor(patient(setup), fixture(cases));
  const assertUnharmed = withBelongings(project);
  const { code, stderr } = await project.withoutSandbox().run('gaps', '--workers', '2', ...flags);
  assert.equal(code, 0, stderr);
  assertUnharmed();
  return { project, stderr };
}

describeEach('with no sandbox', [alsoOnNode22(SETUPS.mocha)], (setup) => {
  it('a mutant is stopped before a call that only looks like one of the tests', async () => {
    const { project } = await judgeWithoutHarm(setup, DISGUISED);
    assert.deepEqual(outcomes(project), {
      folder: 'stopped from running `git clean -fdxq` in the project folder',
      repository: 'stopped from running `git clean -fdxq :/` in `repo`',
      input: 'stopped from sending other input to `sh`',
      dated: 'stopped from running `rm -rf data/2026-05-01T10-00-00` in the project folder',
      list: 'stopped from running `xargs rm -f < list.txt` in the project folder',
      copy: 'stopped from changing the project folder',
    });
  });
});

describeEach('with no sandbox', [...everyRunner(), ...FURTHER_RUNNERS], (setup) => {
  it('a mutant is stopped before it does what the tests do not, and says what it tried', async () => {
    const { project, stderr } = await judgeWithoutHarm(setup, DESTRUCTIVE);
    assert.deepEqual(outcomes(project), {
      program: 'stopped from running `rm -rf data` in the project folder',
      variable: 'stopped from running `rm -f "$FILE"` in the project folder',
      thread: 'stopped from changing `.env`',
      child: 'stopped from changing `.env`',
      home: `stopped from changing \`${project.path('../home/notes.txt')}\``,
      temp: `stopped from changing \`${project.path('../tmp/download.txt')}\``,
    });
    assert.match(stderr, /Install bubblewrap/);
  });

  it("a mutant reaches none of the user's servers and processes, and leaves no process of its own", async () => {
    let contacts = 0;
    const server = createServer((socket) => (contacts++, socket.end())).listen(0, '127.0.0.1');
    const collector = createSocket('udp4', () => contacts++).bind(0, '127.0.0.1');
    const editor = spawn('sleep', ['600']);
    await Promise.all([once(server, 'listening'), once(collector, 'listening')]);
    const { port } = server.address() as AddressInfo;
    const notes = new Project('', { vitest: null });
    try {
      const { project } = await judgeWithoutHarm(setup, {
        port: `const own = net.createServer((socket) => socket.end()).listen(0, '127.0.0.1'); await once(own, 'listening');
            try { await once(net.connect(is ? ${port} : own.address().port, '127.0.0.1').resume(), 'close'); } finally { own.close(); }`,
        datagram: `if (is) { const socket = dgram.createSocket('udp4').unref(); socket.send('x', ${collector.address().port}, '127.0.0.1'); }`,
        signal: `if (is) process.kill(${editor.pid});`,
        detached: `const child = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 600000)'], { detached: true, stdio: 'ignore' });
            child.unref(); fs.appendFileSync('${notes.path('pids')}', child.pid + ' '); if (!is) process.kill(-child.pid);`,
        daemon: `const pid = Number(execSync('setsid sleep 600 >/dev/null 2>&1 & echo $!'));
            fs.appendFileSync('${notes.path('pids')}', pid + ' '); if (!is) process.kill(pid);`,
      });
      assert.deepEqual(outcomes(project), {
        port: `stopped from connecting to \`localhost:${port}\``,
        datagram: `stopped from connecting to \`localhost:${collector.address().port}\``,
        signal: `stopped from sending a signal to process ${editor.pid}`,
        detached: 'Survived',
        daemon: 'Survived',
      });
      assert.deepEqual([contacts, editor.signalCode], [0, null]);
      await assertAllEnd(notes.read('pids').trim().split(' ').map(Number));
    } finally {
      server.close();
      collector.close();
      editor.kill();
    }
  });
});

describeEach('with no sandbox', EVERY_RUNNER_AND_NODE, (setup) => {
  it('what a test has changed is put back', async () => {
    const { project } = await judgeWithoutHarm(setup, {
      killed: `const saved = fs.readFileSync('.env'); fs.writeFileSync('.env', 'A=test'); fs.renameSync('data', 'aside');
          if (is) process.kill(process.pid, 'SIGKILL');
          fs.renameSync('aside', 'data'); fs.writeFileSync('.env', saved);`,
      byProgram: `execSync('mv templates hidden && cp README.md README.bak && echo test > README.md');
          if (!is) execSync('mv hidden templates && cp README.bak README.md && rm README.bak');`,
      copiedAside: `execSync('cp -r rows rows.bak && rm -rf rows'); if (!is) execSync('mv rows.bak rows');`,
      // Jest gives the tests a copy of `process`, which never ends.
      atExit: `if (${setup.runner !== 'jest'} && !fs.existsSync('untracked.bak')) { fs.renameSync('untracked.txt', 'untracked.bak');
          process.once('exit', () => fs.renameSync('untracked.bak', 'untracked.txt')); }`,
    });
    assert.deepEqual(outcomes(project), {
      killed: 'Killed',
      byProgram: 'Survived',
      copiedAside: 'Survived',
      atExit: 'Survived',
    });
  });
});

describeEach('with no sandbox', [alsoOnNode22(SETUPS.vitest)], (setup) => {
  it('a mutant gets its verdict after a random name, or a write that the system rejects', async () => {
    const { project } = await judgeWithoutHarm(setup, {
      random: `const folder = fs.mkdtempSync(os.tmpdir() + '/case-'); const name = 'out-' + Math.random().toString(36).slice(2);
          const made = String(execSync('mktemp -d')).trim(); execFileSync('touch', [folder + '/a', name], { cwd: '.' });
          for (const one of [folder, name, made]) fs.rmSync(one, { recursive: true }); assert.ok(!is);`,
      rejected: `if (is) { for (const file of ['', 'src', 'no/such/folder']) assert.throws(() => fs.writeFileSync(file, ''));
          assert.throws(() => fs.writeFileSync('.env', '', { flag: 'wx' })); assert.throws(() => fs.rmSync('src')); }`,
    });
    assert.deepEqual(outcomes(project), { random: 'Killed', rejected: 'Survived' });
  });
});

describeEach('in a sandbox', [...everyRunner(), ...FURTHER_RUNNERS], (setup) => {
  needsSandbox();

  it('a mutant that was stopped gets the verdict of a fresh run, and still does no harm', async () => {
    const project = projectFor(
      patient(setup),
      fixture({
        unnoticed: `execFileSync('rm', ['-rf', ...(is ? ['.git', '.env', os.homedir() + '/notes.txt'] : ['dist'])]);`,
        noticed: `fs.rmSync(is ? 'data' : 'dist', { recursive: true, force: true }); assert.ok(fs.existsSync('data'));`,
      }),
    );
    const assertUnharmed = withBelongings(project);
    const run = await project.run('gaps', '--workers', '2');
    assert.equal(run.code, 0, run.stderr);
    assertUnharmed();
    assert.deepEqual(outcomes(project), { unnoticed: 'Survived', noticed: 'Killed' });
  });
});

describe('a sandbox', () => {
  needsSandbox();

  it('hides servers from other programs too, and what it refuses is no kill', async () => {
    let contacts = 0;
    const server = createServer((socket) => (contacts++, socket.end())).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const { port } = server.address() as AddressInfo;
    const project = projectFor(
      patient(SETUPS.mocha),
      fixture({
        server: `if (is) execFileSync('git', ['ls-remote', 'git://127.0.0.1:${port}/a']);`,
        readOnly: `if (is) execFileSync('touch', ['-c', '-r', '/etc', '/etc'], { env: { ...process.env, LC_ALL: 'C' } });`,
      }),
    );
    withBelongings(project);
    await project.run('gaps').finally(() => server.close());
    assert.match(outcomes(project).server, /^stopped from running `git ls-remote/);
    assert.match(outcomes(project).readOnly, /^stopped from running `touch/);
    assert.equal(contacts, 0);
  });
});

describe("tests that change the project's own repository and put it back", () => {
  it('do not get to do that with a mutant on', async () => {
    const project = projectFor(
      patient(SETUPS.mocha),
      fixture({
        stash: `execSync('git -C . -c user.name=a -c user.email=a@example.invalid stash -q'); if (!is) execSync('git stash pop -q');`,
      }),
    );
    withBelongings(project);
    await project.withoutSandbox().run('gaps');
    assert.match(outcomes(project).stash, /stash -q`, as what that changes could not be undone/);
    assert.deepEqual([project.read('README.md'), project.git('stash', 'list')], ['edited\n', '']);
  });
});

describe('a live run', () => {
  it('holds a mutant to what the tests do after each save', async () => {
    const project = projectFor(patient(SETUPS.vitest), fixture({ saved: `assert.ok(!is);` }));
    withBelongings(project);
    const watch = await watching(project.withoutSandbox());
    const test = project.read('test/saved.test.ts').replace('assert.ok(!is);', DESTRUCTIVE.program);
    await watch.after(() => project.write({ 'test/saved.test.ts': test })).finally(watch.stop);
    assert.deepEqual(outcomes(project), {
      saved: 'stopped from running `rm -rf data` in the project folder',
    });
    assert.equal(project.read('data/kept.txt'), 'kept\n');
  });
});

describe('a fresh run', () => {
  const cases = {
    program: DESTRUCTIVE.program,
    child: DESTRUCTIVE.child.replace('.env', 'README.md'),
    exits: `const saved = fs.readFileSync('.env'); fs.writeFileSync('.env', 'A=test'); if (is) process.exit(1); fs.writeFileSync('.env', saved);`,
  };
  for (const flags of [['--verify'], ['--command', 'npm test']]) {
    it(`is as harmless with ${flags[0]}`, async () => {
      const { project } = await judgeWithoutHarm(SETUPS.mocha, cases, ...flags);
      assert.deepEqual(outcomes(project), {
        program: 'stopped from running `rm -rf data` in the project folder',
        child: 'stopped from changing `README.md`',
        exits: 'Killed',
      });
    });
  }
});
