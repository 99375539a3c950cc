import assert from 'node:assert/strict';
import type { Review } from '../../../shared/health';
import { Editor } from '../lsp/editor';
import { assertAllEnd, descendantsOf } from './processes';
import { AT_THE_GATE, describeOnPosix, Scene, STATE } from './scene';

describeOnPosix('during a run', () => {
  let scene: Scene;
  const editors: Editor[] = [];
  const openWindow = async () => {
    const editor = await Editor.start([scene.uri()]);
    editors.push(editor);
    await editor.configure({ gaps: { workers: 1 }, health: { auto: false } });
    await editor.open(scene.uri('src/size.js'), scene.read('src/size.js'));
    return editor;
  };
  const closeWindows = () => Promise.all(editors.splice(0).map((editor) => editor.stop()));

  beforeEach(async () => {
    scene = await Scene.enter('vitest');
    scene.shutGate();
  });
  afterEach(async () => {
    scene.leave();
    await closeWindows();
  });

  it("a second window on the root runs too, and neither loses the other's work", async () => {
    scene.delete(`${STATE}/gaps`);
    scene.delete(`${STATE}/cache`);
    const [first, second] = await Promise.all([openWindow(), openWindow()]);
    const held = first.findGaps(scene.uri('src/size.js'));
    await scene.atGate();
    assert.equal((await second.findGaps(scene.uri('src/age.js'))).status, 'done');
    await scene.assertNothingLost();

    const beside = second.findGaps(scene.uri('src/size.js'));
    await scene.atGate(2);
    const processes = editors.flatMap(({ server }) => descendantsOf(server.pid!));
    scene.openGate();
    assert.deepEqual([(await held).status, (await beside).status], ['done', 'done']);
    scene.assertTrueVerdicts();
    await scene.assertNothingLost();

    const reviews = await Promise.all(
      editors.map((one) => one.execute<Review>('ts-oracle.review', [scene.uri()])),
    );
    const [ids, same] = reviews.map(({ pending }) => pending.map(({ id }) => id));
    assert.deepEqual(ids, same);
    await closeWindows();
    await assertAllEnd(processes);
    await scene.assertNextRunWorks();
  });

  describe('a switch of branch', () => {
    /** Runs `gaps`, switches to a branch with these changes in the middle of it, and back at its end. */
    const runAcross = async (branch: string, change: () => void) => {
      scene.git('switch', '--quiet', '--create', branch);
      change();
      scene.commit();
      scene.git('switch', '--quiet', '-');
      const { child, done } = scene.start(['gaps', '--workers', '1']);
      await scene.atGate();
      const processes = descendantsOf(child.pid!);
      scene.git('switch', '--quiet', branch);
      scene.openGate();
      const run = await done;
      scene.git('switch', '--quiet', '-');
      await assertAllEnd(processes);
      return run;
    };

    it("leaves no verdict of the other branch's tests standing for this one", async () => {
      const { code, stderr } = await runAcross('tighter', () => scene.write({ 'test/small.json': '[100]' }));
      assert.equal(code, 0, stderr);
      assert.match(stderr, /Changed while mutants ran: test\/small\.json/);
      assert.ok(scene.verdicts().includes(`src/size.js ${AT_THE_GATE} Killed`));
      await scene.assertNothingLost();

      const editor = await openWindow();
      const [title] = await editor.titlesAt(scene.uri('src/size.js'), 'isLarge');
      assert.match(title, /stale/i);
      await scene.assertNextRunWorks();
    });

    it('that takes the code and its tests away is no internal error', async () => {
      const { code, stderr } = await runAcross('without', () => {
        for (const file of ['src/size.js', 'test']) scene.delete(file);
        scene.write({ test: 'A file, where the folder was.' });
      });
      assert.equal(code, 0, stderr);
      await scene.assertNothingLost();
      await scene.assertNextRunWorks();
    });
  });
});
