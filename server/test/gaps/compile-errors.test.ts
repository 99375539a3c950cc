import assert from 'node:assert/strict';
import { Editor } from '../lsp/editor';
import { tsconfig, TYPESCRIPT } from '../support/compilers';
import { judged } from '../support/gaps';
import { Project } from '../support/project';

const SHOP = `
  --- tsconfig.json
  ${tsconfig({ noUnusedLocals: true, noUnusedParameters: true, allowUnreachableCode: false })}
  --- src/a.ts
  export const broken: number = 'already';
  export function order(id: number): { id: number; note?: string } {
    return { id, note: 'new' };
  }
  export function size(text?: string): number {
    if (text) return text.length;
    return 0;
  }
  export function log(message: string): void {
    console.assert(message);
  }
  declare const console: { assert(value: unknown): void };
  --- a.test.ts
  import { expect, it } from 'vitest';
  import { log, order, size } from './src/a';
  it('runs', () => { log('a'); expect([order(1), size('a')]).toEqual([expect.any(Object), 1]); });`;

describe('a survivor that the compiler would reject', () => {
  const shop = (version?: string) => {
    const project = new Project(SHOP);
    if (version) project.link('node_modules/typescript', TYPESCRIPT[version]);
    return project;
  };

  for (const version of ['5.9', '7.1']) {
    it(`is no gap with --types, on TypeScript ${version}`, async () => {
      const { named, stdout, stderr } = await judged(shop(version), '--types');
      const { status, statusReason, gap } = named('order: drop field id');
      assert.deepEqual([status, gap], ['CompileError', undefined]);
      assert.match(statusReason!, /^TS2741: Property 'id' is missing/);
      assert.match(stdout, / 1 rejected by the compiler\./);
      assert.doesNotMatch(stderr, /drop field id/);
      // It compiles beside an old error; it is a forced condition; it only leaves a name unused.
      for (const name of ['order: drop field note', 'size: text → true', 'log: body → {}'])
        assert.equal(named(name).status, 'Survived', name);
    });
  }

  it('stays a gap without the flag, and with no compiler, which is then noted once', async () => {
    assert.equal((await judged(shop('7.1'))).named('order: drop field id').status, 'Survived');
    const { named, stderr } = await judged(shop(), '--types');
    assert.equal(named('order: drop field id').status, 'Survived');
    assert.equal(stderr.match(/not type-checked: .*npm install/g)?.length, 1, stderr);
  });

  it('is no gap in the editor, also among the changes, unless that is switched off', async () => {
    const project = shop('7.1');
    project.commit();
    project.write({ 'src/a.ts': project.read('src/a.ts').replace('new', 'fresh') });
    const editor = await Editor.start([project.uri()]);
    const labels = async () => {
      await editor.execute('ts-oracle.findGapsSince', [project.uri()]);
      return project.stored().flatMap(({ gap, description }) => (gap ? description : []));
    };
    try {
      assert.deepEqual(await labels(), ['drop field note', "'fresh' → ''"]);
      await editor.configure({ gaps: { types: false } });
      assert.deepEqual(await labels(), ['drop field id', 'drop field note', "'fresh' → ''"]);
    } finally {
      await editor.stop();
    }
  });
});
