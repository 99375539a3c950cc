import assert from 'node:assert/strict';
import path from 'node:path';
import type { Review } from '../../../shared/health';
import type { HealthUpdate } from '../../../shared/protocol';
import { Project, REPOSITORY } from '../support/project';
import { Editor, eventually } from './editor';

describe('language server: a native checker (matrix)', () => {
  it('counts alike in Problems and in the review, as its setting goes on and off', async () => {
    const project = new Project({ 'pyrightconfig.json': '{}', 'tax.py': '' }, { vitest: null });
    project.link('node_modules/pyright', path.join(REPOSITORY, 'node_modules/pyright'));
    project.commit();
    const uri = project.uri('tax.py');
    const editor = await Editor.start([project.uri()]);
    let review: Review | undefined;
    editor.connection.onNotification('ts-oracle/health', (one: HealthUpdate) => void (review = one.review));
    const bothCount = (count: number) =>
      eventually(() => {
        const reviewed = review?.gaps.find(({ id }) => id === 'introduced-findings')?.count ?? 0;
        assert.deepEqual([editor.problems(uri).length, reviewed], [count, count]);
      });
    try {
      await editor.configure({ checks: { native: true } });
      project.write({ 'tax.py': 'rate: int = "high"\n' });
      await editor.noteChangeOnDisk(uri);
      await editor.execute('ts-oracle.review', [project.uri()]);
      await bothCount(1);
      await editor.configure({ checks: { native: false } });
      await bothCount(0);
    } finally {
      await editor.stop();
    }
  });
});
