import assert from 'node:assert/strict';
import * as lsp from 'vscode-languageserver-protocol';
import type { RunOutcome } from '../../../shared/protocol';
import { Project } from '../support/project';
import { Editor, eventually, FULL_CAPABILITIES } from './editor';
import { SIZES, SOURCE, TESTS } from './sizes';

describe('language server: other editors', () => {
  let project: Project;
  let editor: Editor;
  let uri: string;
  const start = async (params: Partial<lsp.InitializeParams> = {}) => {
    project = new Project(SIZES);
    uri = project.uri('src/size.ts');
    editor = await Editor.start([project.uri()], params);
    await editor.open(uri, SOURCE);
  };
  const titlesAt = async (text: string, context = {}, where = uri) =>
    (await editor.actionsAt(where, text, context)).map(({ title }) => title);
  afterEach(() => editor.stop());

  it('starts a run from a code action, and says how it ended', async () => {
    await start();
    const onChanges = ['Find gaps in changes', 'Check changes'];
    assert.deepEqual(await titlesAt('total > LIMIT'), [
      'Find gaps in isLarge',
      'Find gaps in this file',
      ...onChanges,
    ]);
    assert.deepEqual(await titlesAt('const LIMIT'), ['Find gaps in this file', ...onChanges]);
    await editor.open(project.uri('test/size.test.ts'), TESTS);
    assert.deepEqual(await titlesAt('doubles', {}, project.uri('test/size.test.ts')), onChanges);

    const [{ command }] = await editor.actionsAt(uri, 'total > LIMIT');
    const run = editor.execute<RunOutcome>(command!.command, command!.arguments);
    assert.equal((await titlesAt('const LIMIT'))[0], 'Stop finding gaps');
    assert.equal((await run).status, 'done');
    assert.match(editor.messages.at(-1)!.message, /^isLarge: 1 gap, \d+ of \d+ mutants detected\.$/);

    assert.deepEqual(await titlesAt('total > LIMIT', { only: ['source'] }), []);
    assert.deepEqual(await titlesAt('total > LIMIT', { only: ['quickfix'] }), [
      'Close gap',
      'Open the owning test',
      'Show the diff',
      'Judge again',
      'Show as a prompt',
      'Accept gap',
    ]);
  });

  it('offers no run to a light bulb, nor to the extension', async () => {
    await start();
    assert.deepEqual(
      await titlesAt('total > LIMIT', { triggerKind: lsp.CodeActionTriggerKind.Automatic }),
      [],
    );
    await editor.configure({ ownClient: true });
    assert.deepEqual(await titlesAt('total > LIMIT'), []);
  });

  it("gives a gap's hover as plain text", async () => {
    await start({ capabilities: { textDocument: { hover: { contentFormat: ['plaintext'] } } } });
    await editor.click(uri, 'function isLarge');
    const { contents } = await editor.askAfter<{ contents: lsp.MarkupContent }>('hover', uri, 'total >');
    assert.match(contents.value, /^not infected: [^`*]*Operands: 120 and 100[^`*]*$/);
  });

  const UNWATCHED = {
    'cannot watch': { capabilities: {} },
    'only says that it watches': { capabilities: FULL_CAPABILITIES, clientInfo: { name: 'helix' } },
  };
  for (const [name, params] of Object.entries(UNWATCHED)) {
    it(`sees what another program writes, for a client that ${name}`, async () => {
      await start(params);
      await editor.click(uri, 'function isLarge');
      for (const [tests, expected] of [
        [`${TESTS}it('is new', () => {});\n`, /^Stale/],
        [TESTS, /^(?!Stale)/],
      ] as const) {
        project.write({ 'test/size.test.ts': tests });
        await eventually(() => assert.match(editor.problems(uri)[0].message, expected));
      }
    });
  }
});
