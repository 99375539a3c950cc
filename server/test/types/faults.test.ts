import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { locateCompiler, TypeEngine } from '../../src/types';
import { eventually } from '../lsp/editor';
import { ENDLESS, tsconfig, typedProject, TYPESCRIPT } from '../support/compilers';
import { Serve } from '../support/serve';

const FILES = {
  'a.ts': "import { b } from './b';\nexport const a: string = b;\n",
  'b.ts': "export const b = '';\n",
};

function processes() {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n');
  return rows
    .map((row) => row.trim().split(/\s+/))
    .map(([pid, parent, state, ...args]) => ({
      pid: Number(pid),
      parent: Number(parent),
      state,
      command: args.join(' '),
    }));
}

const childrenOf = (serve: Serve) => processes().filter(({ parent }) => parent === serve.process.child.pid);

async function withOverlay(version: string) {
  const project = typedProject(version, FILES);
  const serve = new Serve(project);
  await serve.ask('update', { file: 'b.ts', content: 'export const b = 1;' });
  assert.deepEqual(await serve.codes('a.ts'), [2322]);
  return { project, serve };
}

describe('a compiler that fails', () => {
  for (const version of ['5.9', '7.1']) {
    it(`is replaced when it hangs, and keeps its overlays, on ${version}`, async () => {
      const { project, serve } = await withOverlay(version);
      const before = childrenOf(serve).map(({ pid }) => pid);
      project.write({ 'ts-oracle.json': '{ "types": { "timeoutSeconds": 0.5 } }' });
      const { kind, detail, recipe } = await serve.failure('validate', { file: 'a.ts', content: ENDLESS });
      assert.deepEqual([kind, detail], ['timeout', 'The compiler did not answer within 0.5 s.']);
      assert.match(recipe, /types\.timeoutSeconds/);
      project.delete('ts-oracle.json');
      assert.deepEqual(await serve.codes('a.ts'), [2322]);
      await eventually(() => assert.ok(childrenOf(serve).every(({ pid }) => !before.includes(pid))));
      await serve.close();
    });
  }

  it('fails one op when it throws', async () => {
    const { project, serve } = await withOverlay('5.9');
    const { kind, detail } = await serve.failure('validate', { file: 'a.ts', content: '['.repeat(200_000) });
    assert.deepEqual([kind, detail], ['oracle-crashed', 'Maximum call stack size exceeded']);
    assert.match(project.read('.ts-oracle/logs/errors.jsonl'), /RangeError/);
    assert.deepEqual(await serve.codes('a.ts'), [2322]);
    await serve.close();
  });

  it('is replaced when its process is killed', async () => {
    const { serve } = await withOverlay('7.1');
    const failure = serve.failure('validate', { file: 'a.ts', content: ENDLESS });
    await sleep(300);
    process.kill(childrenOf(serve).find(({ command }) => command.includes('--api'))!.pid, 'SIGKILL');
    assert.equal((await failure).kind, 'oracle-crashed');
    assert.deepEqual(await serve.codes('a.ts'), [2322]);
    await serve.close();
  });

  it('does not outlive a parent that is killed while it is busy', async () => {
    const { serve } = await withOverlay('7.1');
    void serve.send('validate', { file: 'a.ts', content: ENDLESS }).catch(() => undefined);
    await sleep(1000);
    const children = childrenOf(serve).map(({ pid }) => pid);
    assert.notDeepEqual(children, []);
    serve.process.child.kill('SIGKILL');
    await sleep(2000);
    assert.deepEqual(
      processes().filter(({ pid, state }) => children.includes(pid) && !state.startsWith('Z')),
      [],
    );
  });
});

describe('a monorepo of 30 configs', () => {
  const names = Array.from({ length: 30 }, (_, index) => `p${index}`);
  const files = Object.fromEntries([
    ['tsconfig.json', JSON.stringify({ files: [], references: names.map((path) => ({ path })) })],
    ...names.flatMap((name) => [
      [`${name}/tsconfig.json`, tsconfig({ composite: true, lib: ['es5'] })],
      [`${name}/a.ts`, 'export const a: string = 1;'],
    ]),
  ]);

  for (const version of Object.keys(TYPESCRIPT)) {
    it(`has them loaded on demand, and idle ones dropped, on ${version}`, async () => {
      const project = typedProject(version, files);
      const engine = await TypeEngine.load(locateCompiler(project.root), () => false);
      const codes = (name: string) =>
        engine.diagnose({ file: project.path(`${name}/a.ts`) }).diagnostics.map(({ code }) => code);
      const configs = (some: string[]) => some.map((name) => project.path(`${name}/tsconfig.json`));
      assert.deepEqual([codes('p7'), engine.projects.loaded], [[2322], configs(['p7'])]);
      for (const name of names) assert.deepEqual(codes(name), [2322]);
      assert.deepEqual(engine.projects.loaded, configs(names.slice(-8)));
      engine.projects.dropIdle(60_000);
      assert.equal(engine.projects.loaded.length, 8);
      engine.projects.dropIdle(0);
      assert.deepEqual([engine.projects.loaded, codes('p0')], [[], [2322]]);
    });
  }
});
