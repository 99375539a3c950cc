import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { MessageType } from 'vscode-languageserver-protocol';
import { CLI, Editor, eventually } from './editor';
import { Project } from '../support/project';
import { AT_THE_LIMIT, SIZES, SOURCE, TESTS } from './sizes';

describe('language server: runs', () => {
  let project: Project;
  let editor: Editor;
  let uri: string;

  beforeEach(async () => {
    project = new Project(SIZES);
    uri = project.uri('src/size.ts');
    editor = await Editor.start([project.uri()]);
    await editor.open(uri, SOURCE);
  });
  afterEach(async () => {
    await editor.stop();
  });

  it('judges one function at a time, and keeps the results of the others', async () => {
    const run = editor.click(uri, 'function isLarge');
    await eventually(() => assert.equal(editor.progress[0]?.kind, 'begin'));
    assert.notDeepEqual(await editor.titlesAt(uri, 'function isLarge'), ['Find gaps']);
    await run;
    assert.deepEqual(await editor.titlesAt(uri, 'function inRange'), ['Find gaps']);

    await editor.replace(uri, 'value <= 9', 'value < 10');
    await editor.replace(uri, 'inRange(value: number', "inRange(value = Number('5')");
    project.write({ 'src/size.ts': editor.text(uri) });
    const cursor = editor.rangeOf(uri, 'value < 10').start;
    await editor.findGaps(uri, { start: cursor, end: cursor });
    assert.deepEqual(await editor.titlesAt(uri, 'value < 10'), [
      'inRange(1) is true, but false with > · Add test',
    ]);
    assert.equal(
      (await editor.titlesAt(uri, 'function inRange'))[1],
      'unreached: inRange() is true · Add test',
    );
    assert.deepEqual(await editor.titlesAt(uri, 'total > LIMIT'), [AT_THE_LIMIT]);
  });

  it('drops a gap that a new test closes, and keeps the others as stale', async () => {
    await editor.findGaps(project.uri());
    project.write({
      'test/size.test.ts': `${TESTS}it('at the limit', () => expect(isLarge(100)).toBe(false));\n`,
    });
    await editor.noteChangeOnDisk(project.uri('test/size.test.ts'));
    await editor.click(uri, 'function isLarge');
    assert.match((await editor.titlesAt(uri, 'function isLarge'))[0]!, /^No gaps/);
    assert.deepEqual(await editor.titlesAt(uri, 'total > LIMIT'), []);
    assert.match((await editor.titlesAt(uri, 'value >= 1'))[0]!, /^stale · inRange.* · \+1 more · Add test$/);
  });

  it('does not call a function clean when only some of its lines were judged', async () => {
    const { start } = editor.rangeOf(uri, '  return value * 2');
    await editor.connection.sendRequest('workspace/executeCommand', {
      command: 'ts-oracle.findGaps',
      arguments: [uri, { start, end: { line: start.line + 1, character: 0 } }],
      workDoneToken: 'mine',
    });
    assert.deepEqual(await editor.titlesAt(uri, 'function double'), [
      'N mutants detected · 1 pending · Find gaps again',
    ]);
    assert.deepEqual(new Set(editor.progress.map(({ token }) => token)), new Set(['mine']));
  });

  it('picks up the results that the command line writes', async () => {
    assert.deepEqual(await editor.titlesAt(uri, 'function isLarge'), ['Find gaps']);
    await promisify(execFile)(process.execPath, [CLI, 'gaps', '--workers=1', 'src/size.ts#isLarge'], {
      cwd: project.root,
    });
    await eventually(() => assert.equal(editor.problems(uri).length, 1));
    assert.deepEqual(await editor.titlesAt(uri, 'total > LIMIT'), [AT_THE_LIMIT]);
  });

  describe('refuses, with a cause and a fix,', () => {
    const assertRefused = async (cause: RegExp, ...commandArguments: unknown[]) => {
      const outcome = await editor.findGaps(...commandArguments);
      assert.ok(outcome.status === 'refused', JSON.stringify(outcome));
      assert.match(outcome.cause, cause);
      assert.deepEqual(editor.messages.at(-1), {
        type: MessageType.Error,
        message: `${outcome.cause} ${outcome.fix}`,
      });
      assert.deepEqual(await editor.titlesAt(uri, 'function isLarge'), ['Find gaps']);
    };

    it('what it cannot run on', async () => {
      const top = { line: 0, character: 0 };
      await assertRefused(/arguments/);
      await assertRefused(/arguments/, uri, { start: 3 });
      await assertRefused(/not in a workspace folder/, project.uri('../other.ts'));
      await assertRefused(/not in a workspace folder/, 'untitled:Untitled-1');
      await assertRefused(/missing\.ts/, project.uri('src/missing.ts'));
      await assertRefused(/no function at src\/size\.ts:1/, uri, { start: top, end: top });
      await editor.replace(uri, '* 2', '* 3');
      await assertRefused(/unsaved changes/, uri);
      await assert.rejects(editor.execute('ts-oracle.nothing'), /no command/);
    });

    it('a Node that is not there', async () => {
      await editor.configure({ nodePath: project.path('no-such-node') });
      await assertRefused(/no-such-node/, uri);
    });

    it('tests of which none passes', async () => {
      project.write({ 'test/size.test.ts': `${TESTS}\nthrow new Error('no database');` });
      await assertRefused(/no database/, uri);
      assert.equal(editor.progress.at(-1)!.kind, 'end');
    });
  });
});
