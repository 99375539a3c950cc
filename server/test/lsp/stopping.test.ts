import assert from 'node:assert/strict';
import { CancellationTokenSource } from 'vscode-languageserver-protocol';
import type { RunOutcome } from '../../../shared/protocol';
import { Editor, eventually } from './editor';
import { Project } from '../support/project';
import { AT_THE_LIMIT, BEFORE_ITS_WITNESS, SIZES, SOURCE } from './sizes';

/** With a mutant of `double` on, it waits for the file `go`, so a run stays half done for as long as needed. */
const GATED_TESTS = `import { appendFileSync, existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { double, isLarge } from '../src/size';

it('tells large from small', () => expect([isLarge(120), isLarge(20)]).toEqual([true, false]));

it('doubles', { timeout: 120_000 }, async () => {
  appendFileSync('signals/pids', process.pid + ' ');
  while (double(3) !== 6 && !existsSync('signals/go')) await new Promise((wake) => setTimeout(wake, 20));
  expect(double(3)).toBe(6);
});
`;

describe('language server: during a run', () => {
  let project: Project;
  let editor: Editor;
  let uri: string;
  let cancellation: CancellationTokenSource;
  let run: Promise<RunOutcome>;

  const assertTestsEnd = async () => {
    for (const pid of new Set(project.read('signals/pids').trim().split(' '))) {
      await eventually(() => assert.throws(() => process.kill(Number(pid), 0), { code: 'ESRCH' }));
    }
  };

  beforeEach(async () => {
    project = new Project({ ...SIZES, 'test/size.test.ts': GATED_TESTS, 'signals/pids': '' });
    uri = project.uri('src/size.ts');
    editor = await Editor.start([project.uri()]);
    await editor.open(uri, SOURCE);
    cancellation = new CancellationTokenSource();
    run = editor.execute('ts-oracle.findGaps', [uri], cancellation.token);
    // Some tests end the server before it answers.
    run.catch(() => undefined);
    await eventually(() => assert.ok(editor.problems(uri).some(({ code }) => code === 'not-infected')));
    await eventually(async () =>
      assert.match((await editor.titlesAt(uri, 'function isLarge'))[0]!, /^1 gap/),
    );
  });
  afterEach(async () => {
    await editor.stop();
  });

  it('shows survivors as they are judged, and keeps them when its lens stops it', async () => {
    assert.deepEqual(await editor.titlesAt(uri, 'total > LIMIT'), [BEFORE_ITS_WITNESS]);
    assert.deepEqual(await editor.titlesAt(uri, 'function double'), ['Judged N mutants… · Stop']);

    await editor.click(uri, 'function double');
    assert.equal((await run).status, 'stopped');
    assert.deepEqual(await editor.titlesAt(uri, 'total > LIMIT'), [BEFORE_ITS_WITNESS]);
    assert.match((await editor.titlesAt(uri, 'function double'))[0]!, /^N mutants detected · \d+ pending/);
    await assertTestsEnd();
  });

  it('makes other runs wait, and lets each be cancelled', async () => {
    const [dropped, next] = [editor.findGaps(uri), editor.click(uri, 'function isLarge')];
    const { token } = await eventually(() => {
      const begun = editor.progress.filter(({ kind }) => kind === 'begin');
      assert.equal(begun.length, 3);
      return begun.findLast((step) => step.kind === 'begin' && step.title.endsWith('size.ts'))!;
    });
    await editor.notify('window/workDoneProgress/cancel', { token });
    assert.equal((await dropped).status, 'stopped');
    const reporting = editor.progress.filter(({ kind }) => kind === 'report').map((step) => step.token);
    assert.equal(new Set(reporting).size, 1);

    cancellation.cancel();
    assert.equal((await run).status, 'stopped');
    assert.equal((await next).status, 'done');
  });

  it('places verdicts in text that was edited meanwhile', async () => {
    await editor.replace(uri, '  return total', '  void 0;\n  return total');
    project.write({ 'signals/go': '' });
    assert.equal((await run).status, 'done');
    assert.deepEqual(await editor.titlesAt(uri, 'total > LIMIT'), [`stale · ${AT_THE_LIMIT}`]);
    assert.match((await editor.titlesAt(uri, 'function double'))[0]!, /^No gaps/);
  });

  it('ends the tests at shutdown', async () => {
    await editor.stop();
    assert.equal(editor.server.exitCode, 0);
    await assertTestsEnd();
  });

  it('ends the tests when the connection is lost', async () => {
    editor.server.stdin.end();
    await editor.exited;
    await assertTestsEnd();
  });
});
