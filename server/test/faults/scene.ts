import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { eventually } from '../lsp/editor';
import { Project } from '../support/project';
import { describeStress } from '../support/versions';

export const STATE = '.ts-oracle';
export const QUERY = 'src/age.js, checks, now AS summary';

/** How far the search for witnesses gets depends on the clock, so with it two runs can write different reports. */
export const VERDICTS_ONLY = ['gaps', '--workers', '1', '--no-witnesses'];

/** The survivor that waits at the gate. */
export const AT_THE_GATE = '> → >=';

const TRUE_VERDICTS = [
  'src/age.js >= → > Survived',
  'src/age.js >= → < Killed',
  `src/size.js ${AT_THE_GATE} Survived`,
  'src/size.js > → <= Killed',
];

export function describeOnPosix(title: string, body: () => void) {
  (process.platform === 'win32' ? describe.skip : describeStress)(title, body);
}

type Runner = 'vitest' | 'node:test';

function sources(runner: Runner) {
  const imports = `import assert from 'node:assert/strict'; import { it } from '${runner}';`;
  return `
    --- package.json
    { "type": "module", "scripts": { "test": "${runner === 'vitest' ? 'vitest run' : 'node --test'}" } }
    --- src/age.js
    // Stryker disable ArrowFunction
    export const isAdult = (age) => age >= 18;
    --- src/size.js
    // Stryker disable ArrowFunction
    export const isLarge = (size) => size > 100;
    --- test/age.test.js
    ${imports}
    import { isAdult } from '../src/age.js';
    it('knows adults', () => assert.deepEqual([30, 3].map(isAdult), [true, false]));
    --- test/small.json
    [20]
    --- test/size.test.js
    ${imports}
    import fs from 'node:fs';
    import { isLarge } from '../src/size.js';
    const gate = process.env.GATE;
    it('knows sizes', { timeout: 120_000 }, async () => {
      if (isLarge(100) && !isLarge(99) && gate && fs.existsSync(gate + '/shut')) {
        fs.writeFileSync(gate + '/waiting-' + process.pid, '');
        while (fs.existsSync(gate + '/shut')) await new Promise((wake) => setTimeout(wake, 20));
      }
      assert.ok(isLarge(120));
      assert.ok(!JSON.parse(fs.readFileSync('test/small.json', 'utf8')).some(isLarge));
    });
    `;
}

const scenes = new Map<Runner, Promise<Scene>>();

/** A project with a past: results, an answer, a queue and a log. One survivor can be held at a gate in mid-run. */
export class Scene extends Project {
  /** What the product takes for the system's temp folder, between `enter` and `leave`. */
  readonly temp = this.path('../temp');
  private readonly gate = path.join(this.temp, 'gate');
  private readonly environment = process.env;
  private past!: Awaited<ReturnType<Scene['history']>>;

  /** Suites share it, as it takes seconds to make. */
  static async enter(runner: Runner = 'node:test') {
    if (!scenes.has(runner)) scenes.set(runner, Scene.create(runner));
    const scene = await scenes.get(runner)!;
    scene.reset();
    return scene;
  }

  private static async create(runner: Runner) {
    const scene = new Scene(sources(runner), { vitest: runner === 'vitest' ? '4.1' : null });
    scene.commit();
    await scene.succeed(...VERDICTS_ONLY, 'src/age.js');
    await scene.succeed('check', '--all');
    await scene.succeed('health', 'review');
    await scene.succeed('ask', QUERY);
    scene.past = await scene.history();
    assert.ok(scene.past.pending.length > 0 && scene.past.answers.length > 0, JSON.stringify(scene.past));
    cpSync(scene.path(STATE), scene.path('../past'), { recursive: true });
    return scene;
  }

  /** Goes back to the end of `create`. */
  reset() {
    for (const folder of [this.path(STATE), this.temp]) rmSync(folder, { recursive: true, force: true });
    cpSync(this.path('../past'), this.path(STATE), { recursive: true });
    mkdirSync(this.gate, { recursive: true });
    process.env = { ...this.environment, TMPDIR: this.temp, GATE: this.gate };
  }

  leave() {
    this.openGate();
    process.env = this.environment;
  }

  shutGate() {
    writeFileSync(path.join(this.gate, 'shut'), '');
  }

  openGate() {
    rmSync(path.join(this.gate, 'shut'), { force: true });
  }

  /** The ids of the test processes that wait there, once there are so many. */
  atGate(count = 1) {
    return eventually(() => {
      const pids = readdirSync(this.gate).flatMap((name) => /^waiting-(\d+)/.exec(name)?.[1] ?? []);
      assert.ok(pids.length >= count, 'no test came to the gate');
      return pids.map(Number);
    });
  }

  async succeed(...args: string[]) {
    const { code, stdout, stderr } = await this.run(...args);
    assert.equal(code, 0, `${args.join(' ')}\n${stderr}${stdout}`);
    return stdout;
  }

  verdicts() {
    return this.stored()
      .filter(({ status }) => status !== 'Ignored')
      .map(({ file, description, status }) => `${file} ${description} ${status}`);
  }

  /** By path below the state folder. */
  stateFiles(state = STATE): Map<string, Buffer> {
    const folder = this.path(state);
    const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
    const files = entries.filter((one) => one.isFile()).map((one) => path.join(one.parentPath, one.name));
    return new Map(files.toSorted().map((file) => [path.relative(folder, file), readFileSync(file)]));
  }

  async history() {
    const read = async (...args: string[]) => JSON.parse(await this.succeed(...args, '--json'));
    const [{ pending }, { answers }] = await Promise.all([read('health', 'pending'), read('ledger', 'list')]);
    return { pending: pending.map(({ id }: { id: string }) => id), answers };
  }

  async assertNothingLost() {
    assert.deepEqual(await this.history(), this.past);
    this.assertHistoryOnlyGrew(this.stateFiles('../past'));
    const isEarlier = (verdict: string) => verdict.startsWith('src/age.js');
    assert.deepEqual(this.verdicts().filter(isEarlier), TRUE_VERDICTS.filter(isEarlier));
  }

  assertHistoryOnlyGrew(before: Map<string, Buffer>) {
    const now = this.stateFiles();
    for (const [name, content] of before)
      if (/^ledger\/answers|\.jsonl$/.test(name))
        assert.equal(now.get(name)?.subarray(0, content.length).toString(), content.toString(), name);
  }

  assertTrueVerdicts() {
    assert.deepEqual(this.verdicts(), TRUE_VERDICTS);
  }

  /** It may use the cache, so a wrong verdict in there shows. */
  async assertNextRunWorks() {
    this.openGate();
    await this.succeed(...VERDICTS_ONLY);
    this.assertTrueVerdicts();
    this.assertTempIsEmpty();
  }

  /** A runner that is killed leaves its own files. */
  assertTempIsEmpty() {
    assert.deepEqual(
      readdirSync(this.temp).filter((name) => name.startsWith('ts-oracle')),
      [],
    );
  }
}
