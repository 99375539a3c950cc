import assert from 'node:assert/strict';
import { Editor, eventually } from '../lsp/editor';
import { checkJson, checkTexts, listed } from '../support/checks';
import { describeEachCompiler } from '../support/compilers';
import { Project } from '../support/project';

const vue = (code: string, markup = '') =>
  `<template>\n${markup}\n</template>\n<script setup lang="ts">\n${code}\n</script>\n`;
const found = async (after: Record<string, string>) => listed(await checkTexts({}, after));

describe('checks of components', () => {
  it('runs the rules on the scripts, and on nothing else', async () => {
    const markup = `<path d="${'1 '.repeat(400)}" /> ${'('.repeat(300)} {{ a as any }}${'\n'.repeat(1600)}`;
    const result = await checkTexts(
      {},
      {
        'A.vue': vue('let a: any', markup),
        'B.svelte': '<p>\n<script>(</script></p>\n<script>\nlet = ;\n</script>',
      },
    );
    assert.deepEqual(listed(result).toSorted(), ['syntax/error B.svelte:4', 'unsafe/any A.vue:1605']);
    assert.deepEqual(
      result.coverage.gaps.map(({ path }) => path),
      ['B.svelte'],
    );
  });

  it('finds a copy of a function, and too many parameters', async () => {
    const steps = Array.from({ length: 9 }, (_, at) => `  if (a > ${at}) b.push(c * ${at});`);
    const code = `function f(a, b, c, d, e, g, h, i) {\n${steps.join('\n')}\n}`;
    const result = await checkTexts({ 'a.js': code }, { 'a.js': code, 'A.vue': vue(code) });
    assert.deepEqual(listed(result).toSorted(), ['complexity/parameters A.vue:5', 'duplicate/body A.vue:5']);
  });

  const CYCLES: Record<string, Record<string, string>> = {
    'an import that only the template uses as a value': {
      'A.vue': vue('import MyB from "./B.vue"\nlet b: typeof MyB', '<my-b />'),
      'B.vue': vue('import A from "./A"'),
    },
    '`src`': { 'A.vue': '<script src="./a.ts"></script>', 'a.ts': 'import "./A.vue"' },
    '`$lib` and a module with runes': {
      'app/package.json': '{}',
      'app/src/lib/A.svelte': '<script>\n  import { b } from "./b.svelte"\n</script>',
      'app/src/lib/b.svelte.ts': 'import "$lib/A.svelte"',
    },
  };
  for (const [title, files] of Object.entries(CYCLES)) {
    it(`finds a cycle through ${title}`, async () => {
      assert.match((await found(files)).join(), /^graph\/cycle [^,]+$/);
    });
  }

  it('finds no cycle through a type, or in a component that renders itself', async () => {
    const files = {
      'A.vue': vue('import B from "./B.vue"\nlet b: typeof B'),
      'B.vue': vue('import A from "./A.vue"', '<A />'),
      'Tree.svelte': '<script>import Tree from "./Tree.svelte"</script><Tree />',
    };
    assert.deepEqual(await found(files), []);
  });
});

const SHIM = { 'src/shim.d.ts': "declare module '*.svelte' { const a: object; export default a; }" };

describeEachCompiler('types beside components', SHIM, (served) => {
  it('reports only the errors that are real', async () => {
    const { project } = served;
    project.commit();
    project.write({
      'src/A.vue': vue('const props = defineProps<{ a: any }>()'),
      'src/B.svelte': '<script module>export const b = 1</script>',
      'src/count.svelte.ts': 'export const count = $state({ now: 0 });',
      'src/main.ts': [
        "import A from './A.vue';",
        "import { b } from './B.svelte';",
        "import Gone from './Gone.vue';",
        'export const all = [A, b, Gone];',
      ].join('\n'),
    });
    assert.deepEqual(listed(await checkJson(project, 'check', '--types')).toSorted(), [
      'types/error src/main.ts:3',
      'unsafe/any src/A.vue:5',
    ]);

    const validated = JSON.parse((await project.run('validate', 'src/A.vue')).stdout);
    assert.deepEqual(validated.diagnostics, []);
    assert.equal(validated.conform_findings[0].rule, 'unsafe/any');
    const refused = await project.run('scope', 'src/A.vue');
    assert.match(refused.stdout + refused.stderr, /Use vue-tsc for its types/);
  });
});

describe('language server: components', () => {
  for (const file of ['src/A.vue', 'src/A.svelte']) {
    it(`shows lenses, gaps and findings in ${file}`, async () => {
      const text =
        '<p>é</p>\n<script lang="ts">\n  function twice(a: number) {\n    return a * 2;\n  }\n</script>\n';
      const project = new Project({
        [file]: text,
        'a.test.js': "import { it } from 'vitest';\nit('passes', () => {});",
      });
      const [editor, uri] = [await Editor.start([project.uri()]), project.uri(file)];
      try {
        await editor.open(uri, text);
        assert.deepEqual(await editor.view(uri), [['function twice(a: number) {', 'Find gaps']]);
        await editor.findGaps(uri);
        await eventually(async () =>
          assert.match((await editor.view(uri)).join('\n'), /unreached: .* add a test that renders/),
        );
        await editor.replace(uri, 'number', 'any');
        await eventually(() => {
          const problems = editor.problems(uri).filter(({ code }) => code === 'unsafe/any');
          assert.deepEqual(
            problems.map(({ range }) => range),
            [editor.rangeOf(uri, 'any')],
          );
        });
      } finally {
        await editor.stop();
      }
    });
  }
});
