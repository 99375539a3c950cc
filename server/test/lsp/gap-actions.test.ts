import assert from 'node:assert/strict';
import * as lsp from 'vscode-languageserver-protocol';
import type { FunctionWithGaps, GapList, RunOutcome } from '../../../shared/protocol';
import { Project } from '../support/project';
import { Editor, eventually, FULL_CAPABILITIES } from './editor';

const SHOP = `
  --- src/a (1%).ts
  export function isLarge(total: number) {
    return total > 100;
  }
  export function label(name: string) {
    return '[x](command:bad) \`*' + name;
  }
  export function unused(n: number) {
    return n * 2;
  }
  --- src/small.ts
  export const isSmall = (total: number) => total < 5;
  export const FITS = Math.PI <= 9;
  --- a.test.ts
  // @owns src/a (1%).ts#isLarge, src/a (1%).ts#label, src/small.ts
  import { expect, it } from 'vitest';
  import { isLarge, label } from './src/a (1%)';
  import { FITS, isSmall } from './src/small';
  it('is large', () => expect([isLarge(120), isLarge(20)]).toEqual([true, false]));
  it('labels', () => {
    expect(label('tea')).toContain('tea');
  });
  it('is small', () => expect([isSmall(1), isSmall(9), FITS]).toEqual([true, false, true]));
  --- ts-oracle.json
  { "gaps": { "mutants": [
    { "name": "another limit", "file": "src/small.ts", "find": "< 5", "replace": "< 6" },
    { "name": "lost", "file": "src/gone.ts", "find": "a", "replace": "b" }
  ] } }`;
const FILE = 'src/a (1%).ts';

describe('language server: what can be done about a gap', () => {
  let project: Project;
  let editor: Editor;
  let uri: string;
  const shown: lsp.ShowDocumentParams[] = [];
  const settings = { gaps: { workers: 1 }, types: { hover: false, diagnostics: false, findings: false } };

  const actionsAt = (text: string, where = uri) => editor.actionsAt(where, text, { only: ['quickfix'] });
  const act = async <Result>(text: string, title: string, where = uri) => {
    const { command } = (await actionsAt(text, where)).find((action) => action.title.startsWith(title))!;
    return editor.execute<Result>(command!.command, command!.arguments);
  };
  const hoverAfter = async (text: string) =>
    (await editor.askAfter<{ contents: lsp.MarkupContent } | null>('hover', uri, text))?.contents.value;
  const lastShown = () => [
    decodeURIComponent(shown.at(-1)!.uri.split('/').at(-1)!),
    shown.at(-1)!.selection!.start.line,
  ];
  const listed = (where: string) =>
    editor.connection.sendRequest<FunctionWithGaps[]>('ts-oracle/functionsWithGaps', { uri: where });

  before(async () => {
    project = new Project(SHOP);
    uri = project.uri(FILE);
    editor = await Editor.start([project.uri()], {
      capabilities: { ...FULL_CAPABILITIES, window: { showDocument: { support: true } } },
    });
    editor.connection.onRequest('window/showDocument', (params) => ({ success: shown.push(params) > 0 }));
    await editor.configure(settings);
    await editor.open(uri, project.read(FILE));
    assert.equal((await editor.findGaps(project.uri())).status, 'done');
  });
  afterEach(() => editor.configure(settings));
  after(async () => {
    await editor.stop();
  });

  it('has the evidence in the hover, and the directive only where no diagnostic has it', async () => {
    assert.deepEqual((await hoverAfter('total >'))?.split('\n\n'), [
      "**not infected**: the mutated comparison had the original's value every time",
      '```diff\n-   return total > 100;\n+   return total >= 100;\n```',
      '- Witness: `isLarge(100) is false, but true with >=`\n- Operands: `120` and `100`; `20` and `100`\n- Run by: 1 test\n- Owner: `a.test.ts`',
    ]);
    await editor.configure({ ...settings, gaps: { diagnostics: false } });
    assert.match((await hoverAfter('total >'))!, /Add a test where `total` equals `100`/);
    assert.equal(await hoverAfter('export'), undefined);
    await editor.configure({ ...settings, gaps: { hover: false } });
    assert.equal(await hoverAfter('total >'), undefined);
  });

  it("keeps the project's text in the hover as code, and links the actions for the extension", async () => {
    await editor.configure({ ...settings, ownClient: true });
    const hover = (await hoverAfter("'[x"))!;
    assert.ok(
      hover.includes('- Without the change: `` "[x](command:bad) `*tea" ``\n- With it: `"tea"`'),
      hover,
    );
    const links = [...hover.split('\n\n')[1].matchAll(/\(command:([^?]+)\?([^()]+)\)/g)];
    assert.deepEqual(
      links.map(([, command]) => command),
      ['closeGap', 'openOwner', 'showDiff', 'judgeAgain', 'copyPrompt', 'acceptGap'].map(
        (name) => `ts-oracle.${name}`,
      ),
    );
    assert.equal(JSON.parse(decodeURIComponent(decodeURIComponent(links[0][2])))[0], uri);
  });

  it('opens the assertion, the test that ran the mutant, or the file to add a test to', async () => {
    await act('[x]', 'Open the assertion');
    assert.deepEqual(lastShown(), ['a.test.ts', 6]);
    await act('total > 100', 'Open the owning test');
    assert.deepEqual(lastShown(), ['a.test.ts', 4]);
    await act('n * 2', 'Open the owning test');
    assert.deepEqual(lastShown(), ['a.test.ts', 0]);
  });

  it('gives a prompt that stands alone', async () => {
    const prompt = await act<string>('total > 100', 'Show as a prompt');
    assert.match(prompt, /^Close this gap in the tests of `src\/a \(1%\)\.ts#isLarge`, line 2\./);
    assert.match(prompt, /equals `100`[^]*\+ +return total >= 100;[^]*gaps --mutant \w+[^]*`a\.test\.ts`/);
    assert.equal(editor.messages.at(-1)?.message, prompt);
  });

  it('lists files, functions and gaps with the most worth closing first', async () => {
    const { files } = await editor.connection.sendRequest<GapList>('ts-oracle/gapList');
    assert.deepEqual(
      files.map((file) => [decodeURIComponent(file.uri.split('/').at(-1)!), file.gaps]),
      [
        ['gone.ts', 1],
        ['small.ts', 3],
        ['a (1%).ts', 3],
      ],
    );
    assert.deepEqual(
      (await listed(uri)).map(({ name, gaps }) => [name, gaps.map((gap) => gap.class)]),
      [
        ['unused', ['unreached']],
        ['isLarge', ['not infected']],
        ['label', ['not judged']],
      ],
    );
    const [
      {
        gaps: [lost],
      },
    ] = await listed(files[0].uri);
    await editor.execute('ts-oracle.openOwner', [files[0].uri, [lost.id]]);
    assert.deepEqual([lost.class, ...lastShown()], ['does not apply', 'ts-oracle.json', 0]);
  });

  it('warns of a function that nobody owns, at its name', () => {
    const warnings = editor
      .problems(uri)
      .filter(({ severity }) => severity === lsp.DiagnosticSeverity.Warning);
    assert.deepEqual(
      warnings.map(({ code, range }) => [code, editor.text(uri, range)]),
      [['unowned', 'unused']],
    );
    assert.ok(warnings[0].message.includes(`// @owns ${FILE}#unused`));
  });

  it("moves the gap of the user's own mutant with its code", async () => {
    const small = project.uri('src/small.ts');
    await editor.open(small, project.read('src/small.ts'));
    await editor.replace(small, 'export', '\n\nexport');
    const gaps = (await listed(small)).flatMap((entry) => entry.gaps);
    assert.equal(editor.text(small, gaps.find(({ label }) => label === 'another limit')?.range), '< 5');
    await editor.close(small);
  });

  it('judges the lines of a gap outside the functions again', async () => {
    const small = project.uri('src/small.ts');
    await editor.open(small, project.read('src/small.ts'));
    assert.match(
      (await act<{ summary: string }>('PI <= 9', 'Judge again', small)).summary,
      /^src\/small\.ts:2-2:/,
    );
  });

  it('judges its function again, and then says that a closed gap is gone', async () => {
    const [{ command }] = await actionsAt('total > 100');
    project.write({
      'a.test.ts': `${project.read('a.test.ts')}it('at 100', () => expect(isLarge(100)).toBe(false));`,
    });
    const outcome = await act<RunOutcome>('total > 100', 'Judge again');
    assert.deepEqual(outcome, {
      status: 'done',
      gaps: 0,
      summary: 'isLarge: no gaps, 3 of 3 mutants detected.',
    });

    await editor.execute(command!.command, command!.arguments);
    await eventually(() => assert.match(editor.messages.at(-1)!.message, /no longer in the results/));
    assert.equal((await editor.execute<RunOutcome>('ts-oracle.judgeAgain', ['nonsense'])).status, 'refused');
  });

  it('forgets the gaps of a function, a file and a config entry that are gone', async () => {
    assert.equal(editor.problems(project.uri('src/gone.ts'))[0]?.code, 'does-not-apply');
    await editor.close(uri);
    await editor.close(project.uri('src/small.ts'));
    project.write({
      [FILE]: project.read(FILE).replace(/export function unused[^]*/, ''),
      'a.test.ts': project.read('a.test.ts').replace(/.*isSmall.*\n/g, ''),
      'ts-oracle.json': '{}',
    });
    project.delete('src/small.ts');
    await editor.findGaps(project.uri());
    const { files } = await editor.connection.sendRequest<GapList>('ts-oracle/gapList');
    assert.deepEqual(
      files.map(({ gaps }) => gaps),
      [1],
    );
    assert.deepEqual(editor.problems(project.uri('src/gone.ts')), []);
  });
});

describe('language server: weak kills', () => {
  it('are gaps with the strict setting, and stay so when one is judged again without it', async () => {
    const project = new Project(`
      --- src/a.ts
      export const size = (text) => { const word = text.trim(); return word.length; };
      --- a.test.ts
      import { expect, it } from 'vitest';
      import { size } from './src/a';
      it('counts', () => expect(size(' a ')).toBe(1));`);
    const uri = project.uri('src/a.ts');
    const editor = await Editor.start([project.uri()]);
    const classes = () => editor.problems(uri).map(({ code }) => code);
    try {
      await editor.findGaps(uri);
      assert.deepEqual(classes(), []);
      await editor.configure({ gaps: { strict: true } });
      await editor.findGaps(uri);
      assert.deepEqual(classes(), ['crashed']);

      await editor.configure({});
      const { id } = project.stored().find(({ gap }) => gap)!;
      await editor.execute('ts-oracle.judgeAgain', [uri, [id]]);
      assert.deepEqual(classes(), ['crashed']);
    } finally {
      await editor.stop();
    }
  });
});
