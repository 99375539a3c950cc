import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { QueueEntry, Review } from '../../../shared/health';
import type { Failure, HealthUpdate } from '../../../shared/protocol';
import { ReviewedProject, TYPE_ERROR } from '../support/health';
import { Editor, eventually } from './editor';

describe('language server: health', () => {
  let [asked, other]: ReviewedProject[] = [];
  let editor: Editor;
  const news: HealthUpdate[] = [];
  const breakTypes = async (project: ReviewedProject, text = TYPE_ERROR) => {
    project.write({ 'src/years.ts': text });
    await editor.noteChangeOnDisk(project.uri('src/years.ts'));
  };

  before(async () => {
    [asked, other] = [new ReviewedProject(), new ReviewedProject()];
    editor = await Editor.start([asked.uri(), other.uri()]);
    editor.connection.onNotification('ts-oracle/health', (one: HealthUpdate) => void news.push(one));
  });
  after(() => editor.stop());

  it('reviews the saved files of one folder, and runs an approved action with progress', async () => {
    await editor.open(asked.uri('src/age.ts'), TYPE_ERROR);
    const { verdict, pending } = await editor.execute<Review>('ts-oracle.review', [asked.uri('src')]);
    assert.deepEqual(
      [verdict, editor.messages.at(-1)?.message],
      ['attention', 'attention: No run has looked for gaps yet.'],
    );
    await editor.close(asked.uri('src/age.ts'));
    const entry = await editor.execute<QueueEntry>('ts-oracle.approve', [asked.uri(), pending[0].id]);
    assert.deepEqual(
      [entry.status, editor.progress[0].kind, news.at(-1)?.review?.gaps[0].id],
      ['done', 'begin', 'surviving-mutants'],
    );
  });

  it('reviews again after a change, and only where the user has asked', async () => {
    await breakTypes(other);
    await breakTypes(asked);
    await eventually(() => assert.equal(news.at(-1)?.review?.verdict, 'degraded'));
    assert.deepEqual(
      [new Set(news.map(({ uri }) => uri)), other.has('.ts-oracle/health')],
      [new Set([asked.uri()]), false],
    );
  });

  it('has an off switch for that', async () => {
    await editor.configure({ health: { auto: false } });
    await breakTypes(asked, '');
    await sleep(5000);
    assert.equal(news.at(-1)?.review?.verdict, 'degraded');
  });

  it('refuses an id or a folder that it does not know', async () => {
    const causes = await Promise.all([
      editor.execute<Failure>('ts-oracle.reject', [asked.uri(), 'nope']),
      editor.execute<Failure>('ts-oracle.review', [7]),
    ]);
    assert.deepEqual(
      causes.map(({ cause }) => cause),
      ['No action has the id "nope".', '7 is not a URI.'],
    );
  });
});
