import assert from 'node:assert/strict';
import type { ShowMessageRequestParams } from 'vscode-languageserver-protocol';
import type { Review } from '../../../shared/health';
import type { AcceptOutcome, GapList } from '../../../shared/protocol';
import { Project } from '../support/project';
import { Editor, eventually } from './editor';

const FEES = `
  --- src/fee.js
  export function fee(total, isExport) {
    console.debug('fee');
    if (isExport) {
      return total * 2 + 1;
    }
    return total > 100 ? 0 : 5;
  }
  --- fee.test.js
  import { expect, it } from 'vitest';
  import { fee } from './src/fee.js';
  it('is free', () => expect([fee(20), fee(200)]).toEqual([5, 0]));`;

describe('language server: minor and accepted gaps', () => {
  const project = new Project(FEES);
  const [uri, config] = [project.uri('src/fee.js'), project.uri('ts-oracle.json')];
  let editor: Editor;

  const accept = async (text: string, ...reason: string[]) => {
    const { command } = (await editor.actionsAt(uri, text)).find(({ title }) => title === 'Accept gap')!;
    return editor.execute<AcceptOutcome>(command!.command, [...command!.arguments!, ...reason]);
  };
  async function assertAllShow(gaps: number, foldedAway: string[]) {
    const [[, title], ...lenses] = await editor.view(uri);
    assert.equal(
      title,
      [gaps > 1 ? `${gaps} gaps` : '1 gap', ...foldedAway, 'N mutants detected', 'Find gaps again'].join(
        ' · ',
      ),
    );
    assert.equal(lenses.length, gaps);
    const list = await editor.connection.sendRequest<GapList>('ts-oracle/gapList');
    assert.deepEqual(
      [list.files[0].gaps, list.foldedAway],
      [gaps, `Only in the gap report: ${foldedAway.join(' and ')}.`],
    );
    await eventually(() => assert.equal(editor.problems(uri).length, gaps));
    const review = await editor.execute<Review>('ts-oracle.review', [project.uri()]);
    assert.equal(review.gaps.find(({ id }) => id === 'surviving-mutants')?.count, gaps);
    assert.ok(!review.gaps.some(({ id }) => id === 'gaps-stale'));
  }

  before(async () => {
    editor = await Editor.start([project.uri()]);
    await editor.open(uri, project.read('src/fee.js'));
    await editor.findGaps(uri);
  });
  after(() => editor.stop());

  it('gives an untaken branch one lens, and a log line none', () => assertAllShow(2, ['1 minor']));

  it('takes an accepted gap out of every view at once, with a reason that the user chooses', async () => {
    editor.connection.onRequest(
      'window/showMessageRequest',
      ({ actions }: ShowMessageRequestParams) => actions![1],
    );
    assert.deepEqual(await accept('isExport) {\n    return'), { status: 'accepted', gaps: 1 });
    assert.equal(JSON.parse(project.read('ts-oracle.json')).gaps.accepted[0].reason, 'Tested elsewhere');
    await editor.noteChangeOnDisk(config);
    await assertAllShow(1, ['1 minor', '1 accepted']);
  });

  it('does not write over unsaved changes to the config', async () => {
    const saved = project.read('ts-oracle.json');
    await editor.open(config, `// typing\n${saved}`);
    assert.equal((await accept('total > 100', 'why')).status, 'refused');
    assert.equal(project.read('ts-oracle.json'), saved);
    await editor.close(config);
  });

  it('shows the gap again when its entry is removed, with no run', async () => {
    project.delete('ts-oracle.json');
    await editor.noteChangeOnDisk(config);
    await eventually(() => assertAllShow(2, ['1 minor']));
  });
});
