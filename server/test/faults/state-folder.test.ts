import assert from 'node:assert/strict';
import { execFileSync, spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { cpSync, renameSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { CLI } from '../support/project';
import { describeOnPosix, QUERY, Scene, STATE, VERDICTS_ONLY } from './scene';

const NEW_QUERY = 'src/size.js, graph, now AS summary';
/** Its answer takes more than one block. */
const LONG_QUERY = `src/size.js, graph, now AS ${'x'.repeat(1024)}`;
/** With the exit code of each where nothing can be stored. */
const COMMANDS: [string[], number][] = [
  [['gaps', '--workers', '1'], 2],
  [['check'], 0],
  [['health', 'review'], 2],
  [['ask', NEW_QUERY], 2],
];
const NOBODY = 65_534;

describeOnPosix('the state folder', () => {
  let scene: Scene;
  beforeEach(async () => void (scene = await Scene.enter()));
  afterEach(() => scene.leave());

  const assertEachEndsWell = (run: (args: string[]) => SpawnSyncReturns<string>, commands = COMMANDS) => {
    for (const [args, expected] of commands) {
      const { status, stderr } = run(args);
      assert.equal(status, expected, `${args[0]}: ${stderr}`);
      if (expected !== 0)
        assert.match(stderr, /\.ts-oracle.* cannot be written: .*\nMake that place writable/);
    }
  };

  const assertRecovers = async () => {
    await scene.assertNothingLost();
    await scene.assertNextRunWorks();
    await scene.succeed('health', 'review');
    await scene.succeed('ask', NEW_QUERY);
  };

  /** As on a disk that fills up, a write stores what fits, and only the next one fails. */
  const withRoomFor = (blocks: number) => (args: string[]) => {
    const noSignal = "data:text/javascript,process.on('SIGXFSZ', () => {})";
    const command = [process.execPath, '--import', noSignal, CLI, ...args];
    return spawnSync('sh', ['-c', `ulimit -f ${blocks}; exec "$@"`, 'sh', ...command], {
      cwd: scene.root,
      encoding: 'utf8',
    });
  };

  it('that fills up in the middle of a write keeps each file whole', async () => {
    // The verdicts are cached, so that only the reports are left to write.
    await scene.succeed('gaps', '--workers', '1', '--out', scene.path('../out'));
    const before = scene.stateFiles();
    assertEachEndsWell(withRoomFor(1), [COMMANDS[0], [['ask', LONG_QUERY], 2]]);
    const after = scene.stateFiles();
    for (const name of ['gaps/results.json', 'gaps/index.html'])
      assert.ok(after.get(name)!.equals(before.get(name)!), name);
    await assertRecovers();
  });

  it('that is full has each command answer, or name the cause', async () => {
    await scene.succeed('gaps', '--workers', '1', '--out', scene.path('../out'));
    assertEachEndsWell(withRoomFor(0));
    await assertRecovers();
  });

  it('that was full from the start stays out of git afterwards', async () => {
    scene.delete(STATE);
    assertEachEndsWell(withRoomFor(0), [COMMANDS[3]]);
    await scene.succeed('ask', QUERY);
    assert.equal(scene.git('status', '--porcelain'), '');
  });

  it('that is read-only has each command answer, or name the cause', async () => {
    // Nothing is read-only to root, and another user may not be let into the checkout.
    const user = process.getuid!() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
    const program = scene.path('../program');
    cpSync(path.dirname(CLI), program, { recursive: true });
    const giveTo = (uid: number) => execFileSync('chown', ['-R', String(uid), scene.path('..')]);
    giveTo(user.uid ?? process.getuid!());
    execFileSync('chmod', ['-R', 'a-w', scene.path(STATE)]);
    try {
      const options = { cwd: scene.root, env: { ...process.env, HOME: scene.temp }, ...user };
      assertEachEndsWell((args) =>
        spawnSync(process.execPath, [path.join(program, 'cli.js'), ...args], {
          ...options,
          encoding: 'utf8',
        }),
      );
    } finally {
      execFileSync('chmod', ['-R', 'u+w', scene.path(STATE)]);
      giveTo(process.getuid!());
    }
    await assertRecovers();
  });

  it('that is a file has each command answer, or name the cause', () => {
    renameSync(scene.path(STATE), path.join(scene.temp, STATE));
    scene.write({ [STATE]: 'mine' });
    assertEachEndsWell((args) =>
      spawnSync(process.execPath, [CLI, ...args], { cwd: scene.root, encoding: 'utf8' }),
    );
    assert.equal(scene.read(STATE), 'mine');
  });

  it('with any one file cut short loses nothing else, and the next runs work', async () => {
    // The shards of a cache, for one, differ only by number.
    const kinds = new Map<string, string>(
      Array.from(scene.stateFiles().keys(), (name) => [name.replace(/\d+$/, ''), name]),
    );
    assert.ok(kinds.size >= 15, String([...kinds.keys()]));
    await scene.succeed(...VERDICTS_ONLY);
    const { object } = JSON.parse(await scene.succeed('ask', QUERY));
    const gapsOfReview = async () => JSON.parse(await scene.succeed('health', 'review', '--json')).gaps;
    const gaps = await gapsOfReview();
    cpSync(scene.path(STATE), path.join(scene.temp, STATE), { recursive: true });

    for (const name of kinds.values()) {
      scene.delete(STATE);
      cpSync(path.join(scene.temp, STATE), scene.path(STATE), { recursive: true });
      const before = scene.stateFiles();
      const { length } = before.get(name)!;
      // Half of two bytes would still say it all.
      truncateSync(scene.path(`${STATE}/${name}`), length > 2 ? length >> 1 : 0);

      await scene.assertNextRunWorks();
      const [review, answer] = await Promise.all([
        gapsOfReview(),
        scene.succeed('ask', QUERY),
        scene.succeed('check'),
      ]);
      assert.deepEqual([review, JSON.parse(answer).object], [gaps, object], name);
      assert.equal(scene.git('status', '--porcelain'), '', name);
      const after = scene.stateFiles();
      for (const [other, content] of before)
        if (other.startsWith('gaps/'))
          assert.ok(after.get(other)?.equals(content), `${other}, after ${name}`);
      before.delete(name);
      scene.assertHistoryOnlyGrew(before);
    }
  }).timeout(600_000);
});
