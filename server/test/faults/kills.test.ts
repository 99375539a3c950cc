import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { readdirSync, renameSync, utimesSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Editor } from '../lsp/editor';
import { assertAllEnd, descendantsOf, parentOf } from './processes';
import { describeOnPosix, Scene, STATE } from './scene';

for (const runner of ['vitest', 'node:test'] as const) {
  describeOnPosix(`SIGKILL in mid-run, with ${runner}`, () => {
    let scene: Scene;
    beforeEach(async () => {
      scene = await Scene.enter(runner);
      scene.shutGate();
    });
    afterEach(() => scene.leave());

    const assertRecovers = async (processes: number[]) => {
      await assertAllEnd(processes);
      await scene.assertNothingLost();
      await scene.assertNextRunWorks();
    };

    /** The run goes on, and the survivor that was in hand does not read as killed. */
    const killBelowRun = async (victimOf: (worker: number) => number, ...args: string[]) => {
      const { child, done } = scene.start(['gaps', '--workers', '1', ...args]);
      const [worker] = await scene.atGate();
      const processes = descendantsOf(child.pid!);
      const victim = victimOf(worker);
      assert.ok(processes.includes(victim));
      process.kill(victim, 'SIGKILL');
      await assertAllEnd([victim, worker]);
      scene.openGate();
      const { code, stderr } = await done;
      assert.equal(code, 0, stderr);
      scene.assertTrueVerdicts();
      await assertRecovers(processes);
    };

    it('of the server', async () => {
      const editor = await Editor.start([scene.uri()]);
      const run = editor.findGaps(scene.uri('src/size.js'));
      await scene.atGate();
      const processes = descendantsOf(editor.server.pid!);
      editor.server.kill('SIGKILL');
      await assert.rejects(run);
      await assertRecovers(processes);
    });

    it('of a test worker', () => killBelowRun((worker) => worker));

    if (runner === 'vitest') {
      it('of the driver', () => killBelowRun(parentOf));

      it('of the editor', async () => {
        const script = path.join(__dirname, 'editor-process.ts');
        const editor = spawn(
          process.execPath,
          [
            '--require',
            require.resolve('tsx/cjs'),
            script,
            scene.uri(),
            scene.uri('src/size.js'),
            scene.temp,
          ],
          { env: { ...process.env, TMPDIR: tmpdir() }, stdio: 'ignore' },
        );
        await scene.atGate();
        const processes = descendantsOf(editor.pid!);
        editor.kill('SIGKILL');
        await assertRecovers(processes);
      });
      return;
    }

    it('of the test process of a fresh run', () =>
      killBelowRun((test) => test, '--command', 'node test/size.test.js && node test/age.test.js'));

    it('of a run that holds a lock', async () => {
      scene.openGate();
      // The run reads the earlier results under its lock, and a pipe in their place keeps it there.
      const results = scene.path(`${STATE}/gaps/results.json`);
      renameSync(results, scene.path('../results.json'));
      execFileSync('mkfifo', [results]);
      const { child, done } = scene.start(['gaps', '--workers', '1']);
      const pipe = await open(results, 'w');
      child.kill('SIGKILL');
      await done;
      await pipe.close();
      renameSync(scene.path('../results.json'), results);

      // So that no amount of waiting would free it.
      const tomorrow = new Date(Date.now() + 86_400_000);
      utimesSync(`${results}.lock`, tomorrow, tomorrow);
      await scene.assertNothingLost();
      await scene.assertNextRunWorks();
      assert.deepEqual(readdirSync(path.dirname(results)), ['index.html', 'results.json', 'summary.md']);
    });
  });
}
