import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { describeEachCompiler, tsconfig, TYPESCRIPT } from '../support/compilers';

const TYPED = {
  'good.ts':
    'export interface User { name: string }\nexport const greet = (user: User): string => user.name;\n',
  'assign.ts': "export const count: number = 'one';\nexport const list: string[] = [1, 'two', 3];\n",
  'calls.ts':
    "import { greet, missing } from './good';\ngreet();\ngreet({ name: 1, age: 2 });\nexport { missing };\n",
  'strict.ts':
    'export function first(list?: string[], loose) {\n  const unused = 1;\n  return list[0] + loose;\n}\n',
  'imports.ts':
    "import gone from './gone';\nimport { nothing } from 'not-installed';\nexport default [gone, nothing];\n",
  'classes.ts':
    'abstract class Shape { abstract area(): number; private id = 1 }\nexport class Dot extends Shape { size: number }\nnew Shape().id;\n',
  'directives.ts':
    "// @ts-expect-error nothing fails\nexport const fine = 1;\n// @ts-ignore\nexport const hidden: number = '';\n",
  'saved on windows.ts':
    "\uFEFFexport const a: 1 = 2;\r\n\r\n/* 🛒🛒 */ export const größe: string = '🛒'.length;\r\n",
  'view.tsx': 'export const view = <p>{unknownName}</p>;\n',
  'checked.js': "// @ts-check\n/** @type {number} */\nexport const total = 'many';\n",
  'unchecked.js': "export const total = 'many'.nothing;\n",
  'ambient.d.ts': 'declare const BUILD: number;\n',
  'global.ts': 'export const build: string = BUILD;\n',
};

const UNPARSABLE = {
  'open.ts': 'export function total(prices: number[] {\n  return prices.;\n',
  'string.ts': "export const text = 'never closed;\nconst wrong: number = '';\n",
  'types.js': 'export const size: number = 1;\n',
};

const DECLARED = { 'hidden.ts': 'export const Hidden = class { private secret = 1; };\n' };

const CORPUS = {
  typed: { files: TYPED, options: { noUnusedLocals: true, allowJs: true, jsx: 'preserve' } },
  // With a syntax error anywhere, tsc checks no types.
  unparsable: { files: UNPARSABLE, options: { allowJs: true } },
  declared: { files: DECLARED, options: { declaration: true } },
};

describeEachCompiler('validate', {}, (served) => {
  for (const [folder, { files, options }] of Object.entries(CORPUS)) {
    it(`gives the codes and places of tsc: ${folder}`, async () => {
      const { project, serve, version } = served;
      project.write({
        [`${folder}/tsconfig.json`]: tsconfig({ ...options, outDir: '../.out', rootDir: '.' }),
      });
      for (const [file, text] of Object.entries(files)) project.write({ [`${folder}/${file}`]: text });
      const tsc = [path.join(TYPESCRIPT[version], 'bin/tsc'), '--project', folder, '--pretty', 'false'];
      const { stdout } = spawnSync(process.execPath, tsc, { cwd: project.root, encoding: 'utf8' });
      const expected = stdout.match(/^.*\(\d+,\d+\): error TS\d+/gm) ?? [];
      assert.ok(expected.length >= Object.keys(files).length, stdout);

      const actual = [];
      for (const file of Object.keys(files)) {
        const { diagnostics, degraded } = await serve.validate(`${folder}/${file}`);
        assert.equal(degraded, folder === 'unparsable', file);
        actual.push(
          ...diagnostics.map(
            (one) => `${one.file}(${one.line},${one.character + 1}): ${one.category} TS${one.code}`,
          ),
        );
      }
      assert.deepEqual(actual.toSorted(), [...expected].toSorted());
    });
  }

  it('gives the whole chain of a message', async () => {
    const { diagnostics } = await served.serve.validate(
      'typed/good.ts',
      'const a = { n: 1 };\nexport const b: { n: string } = a;',
    );
    assert.match(
      diagnostics[0].message,
      /^Type .* is not assignable .*\n {2}Types of property 'n' are incompatible/,
    );
  });

  it('lets importers see an overlay until it is cleared, and moves a version only with its content', async () => {
    const { serve } = served;
    const update = async (content: string | null) =>
      (await serve.ask('update', { file: 'typed/ambient.d.ts', content })).version;
    assert.deepEqual(
      [await update('declare const BUILD: string;'), await update('declare const BUILD: string;')],
      [1, 1],
    );
    assert.deepEqual(await serve.codes('typed/global.ts'), []);
    assert.deepEqual([await update(null), await update(null)], [2, 2]);
    assert.deepEqual(await serve.codes('typed/global.ts'), [2322]);
  });

  it('forgets the content of one query, and keeps the overlay beneath it', async () => {
    const { serve } = served;
    await serve.ask('update', { file: 'typed/good.ts', content: 'export const greet = 1, missing = 2;' });
    assert.deepEqual(await serve.codes('typed/good.ts', 'export const greet: string = 1;'), [2322]);
    assert.deepEqual(await serve.codes('typed/calls.ts'), [2349, 2349]);
    await serve.ask('update', { file: 'typed/good.ts', content: null });
    assert.deepEqual(await serve.codes('typed/good.ts'), []);
  });

  it('takes a file that is not on disk, in a folder that is not either', async () => {
    const { serve, project } = served;
    const importer = "import { made } from './new/made';\nexport const text: string = made;";
    const made = await serve.validate('typed/new/made.ts', 'export const made: string = BUILD;');
    assert.deepEqual(
      [made.diagnostics.map(({ code }) => code), made.config_file],
      [[2322], 'typed/tsconfig.json'],
    );
    assert.deepEqual(await serve.codes('typed/good.ts', importer), [2307]);
    await serve.ask('update', { file: 'typed/new/made.ts', content: 'export const made = 1;' });
    assert.deepEqual(await serve.codes('typed/good.ts', importer), [2322]);
    await serve.ask('update', { file: 'typed/new/made.ts', content: null });
    assert.deepEqual(await serve.codes('typed/good.ts', importer), [2307]);
    assert.equal(project.has('typed/new'), false);
  });

  it('is spoilt by no content', async () => {
    const { serve } = served;
    for (const content of [
      '',
      '\0\uD800\u2028`${',
      '<'.repeat(500),
      `export default ${'('.repeat(20_000)}`,
    ]) {
      const { ok, result, error } = await serve.send('validate', { file: 'typed/good.ts', content });
      assert.ok(
        ok ? result.degraded === (content !== '') : error.kind === 'oracle-crashed',
        JSON.stringify(error),
      );
    }
    assert.deepEqual(await serve.codes('typed/assign.ts'), [2322, 2322, 2322]);
  });
});
