import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { eventually } from '../lsp/editor';
import { Project } from '../support/project';

/** The last mutant blocks its test worker in a loop that counts no steps, beside a child that the test started. */
const STUCK = `
  --- src/a.ts
  export const big = (n) => n > 100;
  export const stuck = false;
  --- a.test.ts
  import { spawn } from 'node:child_process';
  import fs from 'node:fs';
  import { it } from 'vitest';
  import { big, stuck } from './src/a';
  it('runs', { timeout: 100_000 }, () => {
    big(1);
    if (!stuck) return fs.writeFileSync('pids/none', '');
    const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)']);
    fs.writeFileSync('pids/next', [process.ppid, process.pid, child.pid].join(' '));
    fs.renameSync('pids/next', 'pids/stuck');
    for (;;);
  });
  --- pids/.keep
  `;

/** A zombie has ended; only its parent has not asked yet. */
function running(pids: string[]) {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,stat='], { encoding: 'utf8' });
  return pids.filter((pid) => new RegExp(`^ *${pid} +[^Z ]`, 'm').test(table));
}

(process.platform === 'win32' ? describe.skip : describe)('a run that is cut short', () => {
  const stopWith = async (signal: NodeJS.Signals) => {
    const project = new Project(STUCK);
    const { child, done } = project.start(['gaps', '--workers', '1']);
    await eventually(() => assert.ok(project.has('pids/stuck'), 'the mutant never got stuck'));
    const pids = project.read('pids/stuck').split(' ');
    assert.equal(running(pids).length, 3);
    child.kill(signal);
    const result = await done;
    await eventually(() => assert.ok(running(pids).length === 0, 'a process was left'));
    return { project, ...result };
  };

  it('by Ctrl-C leaves no process, and keeps what it had judged', async () => {
    const { project, code, stdout } = await stopWith('SIGINT');
    assert.equal(code, 2);
    assert.match(stdout, /Stopped\. 1 gap in 4 mutants: 0 detected, 3 survived, 0 unreached, 1 pending/);
    assert.match(project.stored().at(-1)!.statusReason!, /ended before/);
  });

  it('in its baseline does not say that there are no gaps', async () => {
    const project = new Project(STUCK.replace('stuck = false', 'stuck = true'));
    const { child, done } = project.start(['gaps', '--workers', '1']);
    await eventually(() => assert.ok(project.has('pids/stuck'), 'the baseline never got stuck'));
    child.kill('SIGINT');
    assert.match((await done).stdout, /^Stopped before any mutant was judged\.$/m);
  });

  it('by SIGKILL leaves no process', async () => {
    assert.equal((await stopWith('SIGKILL')).code, null);
  });
});
