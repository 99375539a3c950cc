import assert from 'node:assert/strict';
import * as lsp from 'vscode-languageserver-protocol';
import { typedProject } from '../support/compilers';
import { Project } from '../support/project';
import { Editor, eventually, FULL_CAPABILITIES } from './editor';
import { SIZES, SOURCE } from './sizes';

const NO_LENSES = { gaps: { codeLens: false } };

describe('language server: the protocol', () => {
  let project: Project;
  let editor: Editor;
  let uri: string;
  const hasLenses = (expected: boolean) =>
    eventually(async () => assert.equal((await editor.lenses(uri)).length > 0, expected));
  const start = async (params: Partial<lsp.InitializeParams> = {}, folders = [project.uri()]) => {
    const capabilities = await editor.initialize(folders, params);
    await editor.open(uri, SOURCE);
    return capabilities;
  };

  beforeEach(() => {
    project = new Project(SIZES);
    uri = project.uri('src/size.ts');
    editor = new Editor();
  });
  afterEach(() => editor.stop());

  it('takes nothing before initialize, and that only once', async () => {
    await editor.open(uri, SOURCE);
    await assert.rejects(editor.lenses(uri), { code: lsp.ErrorCodes.ServerNotInitialized });
    await editor.initialize([project.uri()]);
    assert.deepEqual(await editor.lenses(uri), []);
    await assert.rejects(editor.initialize([]), { code: lsp.ErrorCodes.InvalidRequest });
  });

  it('starts no run after shutdown', async () => {
    await start();
    await editor.connection.sendRequest('shutdown');
    await assert.rejects(editor.findGaps(uri), { code: lsp.ErrorCodes.InvalidRequest });
    await editor.connection.sendNotification('exit');
    assert.deepEqual(await editor.exited, [0, null]);
  });

  it('counts in UTF-16, whatever the client would prefer', async () => {
    const { positionEncoding } = await start({
      capabilities: { general: { positionEncodings: ['utf-8', 'utf-16'] } },
    });
    assert.equal(positionEncoding, 'utf-16');
  });

  for (const field of ['rootUri', 'rootPath']) {
    it(`takes ${field} when the list of folders is empty`, async () => {
      await start({ [field]: field === 'rootUri' ? project.uri() : project.root }, []);
      await hasLenses(true);
    });
  }

  it('says so when a command comes with no folder open', async () => {
    await start({ workspaceFolders: null });
    assert.deepEqual(await editor.lenses(uri), []);
    assert.equal(await editor.askAfter('hover', uri, 'LIMIT'), null);
    for (const name of ['findGapsSince', 'checkChangesIn', 'review', 'answer']) {
      const params = { command: `ts-oracle.${name}`, arguments: null };
      assert.deepEqual(await editor.connection.sendRequest('workspace/executeCommand', params), {
        status: 'refused',
        cause: 'No folder is open.',
        fix: "Open the project's folder in the editor.",
      });
    }
  });

  it('keeps its settings when those of another server change', async () => {
    await start({ initializationOptions: { tsOracle: NO_LENSES } });
    await editor.notify('workspace/didChangeConfiguration', { settings: { other: {} } });
    assert.deepEqual(await editor.lenses(uri), []);
  });

  it('asks for the settings of a client that does not send them', async () => {
    let section: object | null = NO_LENSES;
    editor.connection.onRequest('workspace/configuration', ({ items }: lsp.ConfigurationParams) =>
      items.map((item) => (item.section === 'tsOracle' ? section : null)),
    );
    await start({
      capabilities: {
        workspace: { configuration: true, didChangeConfiguration: { dynamicRegistration: true } },
      },
    });
    await hasLenses(false);
    assert.deepEqual(editor.registered, ['workspace/didChangeConfiguration']);
    section = null;
    await editor.notify('workspace/didChangeConfiguration', { settings: null });
    await hasLenses(true);
  });

  it('runs without progress, and names the test, when the client declines to show them', async () => {
    editor.connection.onRequest(
      'window/workDoneProgress/create',
      () => new lsp.ResponseError(lsp.LSPErrorCodes.RequestFailed, 'No.'),
    );
    editor.connection.onRequest('window/showDocument', () => ({ success: false }));
    await start({
      capabilities: {
        ...FULL_CAPABILITIES,
        window: { workDoneProgress: true, showDocument: { support: true } },
      },
    });
    assert.equal((await editor.click(uri, 'function isLarge')).status, 'done');
    assert.deepEqual(editor.progress, []);
    const [, { command }] = await editor.actionsAt(uri, 'total > LIMIT');
    await editor.execute(command!.command, command!.arguments);
    assert.equal(editor.messages.at(-1)!.message, 'Open test/size.test.ts:5.');
  });

  it('ends a cancelled review with the code for that, and no message', async () => {
    await start();
    const cancellation = new lsp.CancellationTokenSource();
    const review = editor.execute('ts-oracle.review', [], cancellation.token);
    cancellation.cancel();
    await assert.rejects(review, { code: lsp.LSPErrorCodes.RequestCancelled });
    assert.deepEqual(editor.messages, []);
  });
});

describe('language server: a client that understands little', () => {
  let editor: Editor;
  let uri: string;
  const TEXT = `enum Size { Small }
export const box = { load: (): any => 1 };
export const all = [Size.Small, box.load, [box].at(0).load
];
/** [web](https://example.invalid) [a](command:b) <command:c> */
export const linked = 1;
const unused = 1;
`;

  async function start(params: Partial<lsp.InitializeParams>) {
    const project = typedProject('7.1', '--- src/a.ts\n');
    project.write({ 'tsconfig.json': '{ "compilerOptions": { "strict": true, "noUnusedLocals": true } }' });
    uri = project.uri('src/a.ts');
    editor = await Editor.start([project.uri()], params);
    await editor.open(uri, TEXT);
  }
  const hoverAfter = async (text: string) =>
    (await editor.askAfter<{ contents: lsp.MarkupContent }>('hover', uri, text)).contents;
  afterEach(() => editor.stop());

  it('gets no field, kind or action that it has not declared', async () => {
    await start({ capabilities: {} });
    await eventually(() =>
      assert.deepEqual(
        editor.problems(uri).map(({ code }) => code),
        [2532, 6133, 'unsafe/any'],
      ),
    );
    assert.deepEqual(
      new Set(editor.problems(uri).flatMap(Object.keys)),
      new Set(['range', 'severity', 'source', 'code', 'message']),
    );
    const first = async (text: string) =>
      (await editor.askAfter<lsp.CompletionList>('completion', uri, text)).items[0];
    assert.equal((await first('Size.')).kind, lsp.CompletionItemKind.Value);
    const { detail, labelDetails } = await first('box.');
    assert.deepEqual([detail, labelDetails], ['() => any (unsafe: returns any)', undefined]);
    const actions = await editor.actionsAt(uri, 'any');
    assert.ok(actions.length > 0 && actions.every((action) => lsp.Command.is(action)));
  });

  it('gets hovers in the format that it names first', async () => {
    await start({ capabilities: { textDocument: { hover: { contentFormat: ['plaintext', 'markdown'] } } } });
    assert.deepEqual(await hoverAfter('const unu'), { kind: 'plaintext', value: 'const unused: 1' });
  });

  it('may give a position past the end of its line', async () => {
    await start({});
    const params = { textDocument: { uri }, position: { line: 2, character: 999 } };
    const { items } = await editor.connection.sendRequest<lsp.CompletionList>(
      'textDocument/completion',
      params,
    );
    const { end } = editor.rangeOf(uri, ').load');
    const range = { start: { line: 2, character: end.character - '.load'.length }, end };
    assert.deepEqual(items[0].textEdit, { range, newText: '?.load' });
  });

  it('is never led to a command by a comment, if it follows such links', async () => {
    await start({ initializationOptions: { tsOracle: { ownClient: true } } });
    assert.equal(
      (await hoverAfter('const link')).value.split('\n\n')[1],
      '[web](https://example.invalid) [a]\u200B(command:b) <\u200Bcommand:c>',
    );
  });
});
