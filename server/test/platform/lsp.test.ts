import assert from 'node:assert/strict';
import { URI } from 'vscode-uri';
import type { CloseOutcome } from '../../../shared/protocol';
import { CLI, Editor, eventually } from '../lsp/editor';
import { tsconfig } from '../support/compilers';
import type { Project } from '../support/project';
import { describeWhereCaseIsIgnored, IS_WINDOWS, projectWith } from './systems';

describeWhereCaseIsIgnored('the language server, where paths ignore case', () => {
  let project: Project;
  let editor: Editor;
  /** As VS Code writes it, with `c%3A`. The user has typed the folder's name in small letters. */
  const uriOf = (file: string) => `${URI.file(project.root.toLowerCase()).toString()}${file && `/${file}`}`;
  const codesAt = (uri: string) =>
    editor.published.findLast((sent) => sent.uri === uri)?.diagnostics.map(({ code }) => code);
  const shows = (uri: string, codes: unknown[]) => eventually(() => assert.deepEqual(codesAt(uri), codes));

  before(async () => {
    project = projectWith(
      ['vitest', 'typescript'],
      `
      --- tsconfig.json
      ${tsconfig({}, { include: ['src'] })}
      --- src/Fee.ts
      // Stryker disable ConditionalExpression,BlockStatement
      export function fee(total: number) {
        return total > 100 ? 0 : 5;
      }
      --- src/main.ts
      import { fee } from './Fee';
      export const due: number = fee(1);
      --- test/Fee.test.ts
      import { expect, it } from 'vitest';
      import { fee } from '../src/Fee';
      it('works', () => expect([fee(20), fee(200)]).toEqual([5, 0]));`,
      { type: 'module', scripts: { test: 'vitest run' } },
    );
    project.commit();
    // VS Code also writes the drive of an extension in small letters.
    editor = await Editor.start([uriOf('')], {}, IS_WINDOWS ? URI.file(CLI).fsPath : CLI);
  });
  after(() => editor.stop());

  it('shows gaps under the URI that the editor sent, and writes a test for one', async () => {
    const uri = uriOf('src/Fee.ts');
    await editor.open(uri, project.read('src/Fee.ts'));
    await editor.findGaps(uri);
    await shows(uri, ['not-infected']);
    const { arguments: gap } = await editor.lensAt(uri, 'total > 100');
    const edits: string[] = [];
    editor.connection.onRequest('window/showMessageRequest', ({ actions }) => actions[0]);
    editor.connection.onRequest('workspace/applyEdit', ({ edit }) => {
      edits.push(edit.documentChanges[0].textDocument.uri);
      return { applied: true };
    });
    const outcome = await editor.execute<CloseOutcome>('ts-oracle.closeGap', gap);
    assert.match(JSON.stringify(outcome), /closes 1 of 1 gap/);
    await eventually(() => assert.deepEqual(edits, [uriOf('test/Fee.test.ts')]));
    await editor.close(uri);
  });

  it('takes a document in another case for the file on disk', async () => {
    const [fee, main] = [project.uri('SRC/fee.ts'), uriOf('src/main.ts')];
    await editor.open(main, project.read('src/main.ts'));
    await editor.open(fee, project.read('src/Fee.ts'));
    await shows(fee, ['not-infected']);
    assert.equal((await editor.titlesAt(fee, 'total > 100')).length, 1);
    await editor.replace(fee, ': 5', ": 'five'");
    await shows(main, [2322]);
  });
});
