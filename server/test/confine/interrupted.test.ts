import assert from 'node:assert/strict';
import { assertAllEnd } from '../faults/processes';
import { eventually } from '../lsp/editor';
import { Project } from '../support/project';
import { projectFor, SETUPS } from '../support/runners';
import { switches, withBelongings } from './belongings';

describe('a run that is ended in the middle of a test', () => {
  const cases = [
    { signal: 'SIGINT', setup: SETUPS.vitest, when: 'true', during: 'the baseline' },
    { signal: 'SIGKILL', setup: SETUPS.vitest, when: 'a.waits()', during: "a mutant's run" },
    { signal: 'SIGINT', setup: SETUPS.mocha, when: 'a.waits()', during: "a mutant's run" },
    { signal: 'SIGKILL', setup: SETUPS.mocha, when: 'true', during: 'the baseline' },
  ] as const;
  for (const { signal, setup, when, during } of cases) {
    it(`by ${signal} during ${during} under ${setup.runner} puts back what that test has changed`, async () => {
      const notes = new Project({ pids: '' }, { vitest: null });
      const project = projectFor(
        { ...setup, script: setup.script.replace('1500', '100000') },
        `
        --- src/a.x
        ${switches(['waits'])}
        --- test/a.test.x
        import { spawn } from 'node:child_process';
        import fs from 'node:fs';
        it('swaps the settings', async () => {
          fs.renameSync('.env', '.env.bak');
          fs.writeFileSync('.env', 'A=test');
          fs.appendFileSync('${notes.path('pids')}', '');
          if (${when}) {
            const child = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 600000)'], { detached: true, stdio: 'ignore' });
            fs.appendFileSync('${notes.path('pids')}', String(child.pid));
            await new Promise((resolve) => setTimeout(resolve, 100000));
          }
          fs.renameSync('.env.bak', '.env');
        });`,
      );
      const assertUnharmed = withBelongings(project);
      const { child, done } = project.start(['gaps', '--workers', '1']);
      await eventually(() => assert.ok(notes.read('pids')));
      assert.equal(project.read('.env'), 'A=test');
      child.kill(signal);
      await done;
      await assertAllEnd([Number(notes.read('pids'))]);
      await eventually(assertUnharmed);
    });
  }

  it('puts back what a set-up file has left for the end of its process', async () => {
    const project = projectFor(
      { ...SETUPS.mocha, script: 'mocha --require ./set-up.cjs' },
      `
      --- set-up.cjs
      const fs = require('node:fs');
      const saved = fs.readFileSync('.env');
      fs.writeFileSync('.env', 'A=test');
      process.on('exit', () => fs.writeFileSync('.env', saved));
      --- src/a.x
      ${switches(['one'])}
      --- test/a.test.x
      it('is false', () => assert.equal(a.one(), false));`,
    );
    const assertUnharmed = withBelongings(project);
    const run = await project.run('gaps', 'src', '--workers', '2');
    assert.equal(run.code, 0, run.stderr);
    assertUnharmed();
  });
});
