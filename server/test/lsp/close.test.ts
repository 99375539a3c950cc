import assert from 'node:assert/strict';
import type {
  ApplyWorkspaceEditParams,
  ShowMessageRequestParams,
  TextDocumentEdit,
} from 'vscode-languageserver-protocol';
import type { CloseOutcome } from '../../../shared/protocol';
import { Project } from '../support/project';
import { describeEach, projectFor, SETUPS } from '../support/runners';
import { Editor, eventually } from './editor';

const LIVE = { initializationOptions: { tsOracle: { gaps: { workers: 1, live: true } } } };

describe('language server: Close Gap', () => {
  const project = new Project(`
    --- src/shop.js
    export function fee(total) {
      return total > 100 ? 0 : 5;
    }
    export function isHeavy(grams) {
      return grams >= 500;
    }
    --- test/shop.test.js
    import { expect, it } from 'vitest';
    import { fee, isHeavy } from '../src/shop.js';
    it('works', () => expect([fee(20), fee(200), isHeavy(1), isHeavy(900)]).toEqual([5, 0, false, true]));`);
  const [uri, testUri] = [project.uri('src/shop.js'), project.uri('test/shop.test.js')];
  const saved = project.read('test/shop.test.js');
  const [questions, edits]: [string[], ApplyWorkspaceEditParams[]] = [[], []];
  let answer = 'Discard';
  let editor: Editor;

  before(async () => {
    editor = await Editor.start([project.uri()], LIVE);
    editor.connection.onRequest(
      'window/showMessageRequest',
      ({ message }: ShowMessageRequestParams) => (questions.push(message), { title: answer }),
    );
    editor.connection.onRequest(
      'workspace/applyEdit',
      (edit: ApplyWorkspaceEditParams) => (edits.push(edit), { applied: true }),
    );
    await editor.open(uri, project.read('src/shop.js'));
  });
  after(() => editor.stop());

  it('shows a lens first, and adds its witness after the run', async () => {
    await editor.findGaps(uri);
    assert.equal(project.stored().filter(({ gap }) => gap && !gap.witness).length, 2);
    await eventually(async () =>
      assert.deepEqual(await editor.titlesAt(uri, '> 100'), ['fee(100) is 5, but 0 with >= · Add test']),
    );
  });

  it('proposes the test of that gap alone, with a diff and a caution, and changes nothing', async () => {
    const outcome = await editor.click<CloseOutcome>(uri, '> 100');
    assert.equal(outcome.status, 'done');
    assert.deepEqual(outcome.files, [
      {
        name: 'test/shop.test.js',
        uri: testUri,
        before: saved,
        after: `${saved}\nit('fee returns 5 when total equals 100', () => {\n  expect(fee(100)).toBe(5);\n});\n`,
      },
    ]);
    await eventually(() =>
      assert.match(questions[0], /records what the code does today[^]*^\+ {2}expect\(fee\(100\)\)/m),
    );
    assert.deepEqual([edits, project.read('test/shop.test.js')], [[], saved]);
  });

  it('refuses while the test file has unsaved changes', async () => {
    await editor.open(testUri, `// typing\n${saved}`);
    assert.equal((await editor.execute<CloseOutcome>('ts-oracle.closeGap', [uri])).status, 'refused');
    await editor.close(testUri);
  });

  it('sends the tests of a whole file as one edit, after which its lenses go', async () => {
    answer = 'Add';
    await editor.execute('ts-oracle.closeGap', [uri]);
    await eventually(() => assert.equal(edits.length, 1));
    const [change] = edits[0].edit.documentChanges as TextDocumentEdit[];
    project.write({ 'test/shop.test.js': (change.edits[0] as { newText: string }).newText });
    await editor.noteChangeOnDisk(testUri);
    await eventually(async () =>
      assert.deepEqual(
        (await editor.view(uri)).map(([, title]) => title.split(' · ')[0]),
        ['No gaps', 'No gaps'],
      ),
    );
  });
});

describeEach('a warm runner', [SETUPS.tsJest], (setup) => {
  it("serves a source file to a new worker whose test file comes from jest's cache", async () => {
    const project = projectFor(
      setup,
      `
      --- src/a.x
      export const fee = (total: number) => total > 100;
      --- src/b.x
      export const isHeavy = (grams: number) => grams >= 500;
      --- test/a.test.x
      import { isHeavy } from '../src/b.x';
      it('works', () => assert.deepEqual([a.fee(100), a.fee(101), isHeavy(499), isHeavy(500)], [false, true, false, true]));`,
    );
    const editor = await Editor.start([project.uri()], LIVE);
    try {
      for (const file of ['src/a.ts', 'src/b.ts']) await editor.findGaps(project.uri(file));
      assert.deepEqual(new Set(project.stored().map(({ status }) => status)), new Set(['Killed']));
      assert.deepEqual(
        editor.messages.filter(({ message }) => message.includes('fresh run')),
        [],
      );
    } finally {
      await editor.stop();
    }
  });
});
