import assert from 'node:assert/strict';
import { DiagnosticSeverity, FileChangeType } from 'vscode-languageserver-protocol';
import type { GapDetails } from '../../../shared/protocol';
import { Editor, eventually } from './editor';
import { Project } from '../support/project';
import { AT_THE_LIMIT, SIZES, SOURCE, TESTS } from './sizes';

const IS_LARGE = 'export function isLarge(total: number): boolean {';
const IN_RANGE = 'export function inRange(value: number): boolean {';
const DOUBLE = 'export function double(value: number): number {';
const CLAMP = 'clamp(value: number): number {';

const JUDGED = [
  [IS_LARGE, '1 gap · N mutants detected · Find gaps again'],
  [IN_RANGE, '2 gaps · N mutants detected · Find gaps again'],
  [DOUBLE, 'No gaps · N mutants detected · Find gaps again'],
  [CLAMP, '1 gap · N mutants detected · Find gaps again'],
  ['return total > LIMIT;', AT_THE_LIMIT],
  ['return value >= 1 && value <= 9;', 'inRange(1) is true, but false with > · +1 more · Add test'],
  [CLAMP, 'unreached: const scale = new Scale(); scale.clamp(1) is 2 · Add test'],
];

describe('language server: before a run', () => {
  let project: Project;
  let editor: Editor;

  before(async () => {
    project = new Project(SIZES);
    editor = await Editor.start([project.uri()]);
  });
  after(async () => {
    await editor.stop();
  });

  it('offers a lens above each top-level function and method, and writes nothing', async () => {
    await editor.open(project.uri('src/size.ts'), SOURCE);
    assert.deepEqual(
      await editor.view(project.uri('src/size.ts')),
      [IS_LARGE, IN_RANGE, DOUBLE, CLAMP].map((line) => [line, 'Find gaps']),
    );
    assert.equal(project.has('.ts-oracle'), false);
  });

  for (const file of ['test/size.test.ts', 'vite.config.ts', 'node_modules/a/index.ts', '../outside.ts']) {
    it(`offers none in ${file}`, async () => {
      await editor.open(project.uri(file), SOURCE);
      assert.deepEqual(await editor.lenses(project.uri(file)), []);
    });
  }

  it('offers none in a buffer that is no file', async () => {
    await editor.open('untitled:Untitled-1', SOURCE);
    assert.deepEqual(await editor.lenses('untitled:Untitled-1'), []);
  });

  it('offers them once a file that opened broken parses, and keeps them when it breaks again', async () => {
    const uri = project.uri('src/new.ts');
    await editor.open(uri, 'export function f() { (( }');
    assert.deepEqual(await editor.view(uri), []);
    await editor.replace(uri, '((', '');
    assert.deepEqual(await editor.titlesAt(uri, 'function f'), ['Find gaps']);
    await editor.replace(uri, 'export', 'const = \nexport');
    assert.deepEqual(await editor.view(uri), [['export function f() {  }', 'Find gaps']]);
  });

  it('has no report yet, and a doctor', async () => {
    assert.equal(await editor.connection.sendRequest('ts-oracle/report', { uri: project.uri() }), null);
    project.write({
      'tools/package.json': '{ "scripts": { "test": "jest" } }',
      'bench/package.json': '{ "dependencies": { "a-timer": "1" } }',
    });
    const page: string = await editor.connection.sendRequest('ts-oracle/doctor');
    for (const folder of ['tools', 'bench']) project.delete(folder);
    assert.match(page, /## The root\n\n- ✓ \*\*Gaps:\*\* vitest/);
    assert.match(page, /## `tools`\n\n- ✗ \*\*Gaps:\*\* .*jest.*\n {2}- \*\*Fix:\*\* /);
    assert.match(page, /## `bench`\n\n- ✗ .*not installed.*\n.*Run `npm install` there/);
  });
});

describe('language server: after a run', () => {
  let project: Project;
  let editor: Editor;
  let uri: string;

  const staleLines = async () =>
    (await editor.view(uri)).filter(([, title]) => /^stale/i.test(title)).map(([line]) => line);

  before(async () => {
    project = new Project(SIZES);
    uri = project.uri('src/size.ts');
    editor = await Editor.start([project.uri()]);
    const outcome = await editor.findGaps(uri);
    assert.deepEqual({ ...outcome, summary: '' }, { status: 'done', gaps: 4, summary: '' });
  });
  beforeEach(() => editor.open(uri, SOURCE));
  afterEach(() => editor.close(uri));
  after(async () => {
    await editor.stop();
  });

  it('has counts on functions, survivors folded by line, and one gap for unreached code', async () => {
    assert.deepEqual(await editor.view(uri), JUDGED);
    assert.ok(editor.lensRefreshes > 0);
  });

  it('underlines the whole of an unreached region', () => {
    const { range, message } = editor.problems(uri)[3]!;
    assert.deepEqual([range.start.line, range.end.line], [15, 18]);
    assert.match(message, /^No test runs `Scale.clamp`\. Add a test to `test\/size.test.ts`/);
  });

  it('lists each gap as information', () => {
    const problems = editor.problems(uri);
    assert.deepEqual(
      problems.map(({ code, severity }) => [code, severity]),
      ['not-infected', 'not-infected', 'not-infected', 'unreached'].map((code) => [
        code,
        DiagnosticSeverity.Information,
      ]),
    );
    assert.match(
      problems[0]!.message,
      /^`> → >=` gave the same answer .* Add a test where `total` equals `LIMIT`/,
    );
    assert.equal(editor.text(uri, problems[0]!.range), 'total > LIMIT');
  });

  it('reported its progress from beginning to end', () => {
    const [first, last] = [editor.progress[0]!, editor.progress.at(-1)!];
    assert.ok(first.kind === 'begin' && first.cancellable);
    assert.equal(first.title, 'Finding gaps in src/size.ts');
    assert.ok(editor.progress.some((step) => step.kind === 'report' && step.percentage === 100));
    assert.equal(last.kind, 'end');
  });

  it('shows a plain client the diff and the tests', async () => {
    await editor.execute('ts-oracle.showGap', (await editor.lensAt(uri, 'total > LIMIT')).arguments);
    assert.match(editor.messages.at(-1)!.message, /\+.*total >= LIMIT[^]*tells large from small/);
  });

  it('gives the mutated text and the place of each test', async () => {
    const [, ids] = (await editor.lensAt(uri, 'total > LIMIT')).arguments!;
    const [gap] = await editor.connection.sendRequest<GapDetails[]>('ts-oracle/gapDetails', { uri, ids });
    assert.equal(gap.source, SOURCE);
    assert.equal(gap.mutants[0]!.mutated, SOURCE.replace('total > LIMIT', 'total >= LIMIT'));
    assert.deepEqual(
      gap.tests.map(({ name, file, range }) => [name, file, range.start]),
      [['isLarge › tells large from small', 'test/size.test.ts', { line: 4, character: 5 }]],
    );
  });

  it('names the report', async () => {
    assert.match(await editor.connection.sendRequest('ts-oracle/report', { uri }), /gaps\/summary\.md$/);
  });

  it('moves lenses and problems with their code', async () => {
    await editor.replace(uri, 'const LIMIT', '// 🛒 One\n// Two\n\nconst LIMIT');
    assert.deepEqual(await editor.view(uri), JUDGED);
    await eventually(() => assert.equal(editor.text(uri, editor.problems(uri)[0]!.range), 'total > LIMIT'));
  });

  it('follows a function that is moved, and does not take a copy for it', async () => {
    const isLarge = `${IS_LARGE}\n  return total > LIMIT;\n}\n`;
    await editor.replace(
      uri,
      isLarge,
      'export function isBig(total: number) {\n  return total > LIMIT; // copy\n}\n',
    );
    await editor.replace(uri, 'export class', `${isLarge}export class`);
    assert.deepEqual(await editor.titlesAt(uri, 'isBig'), ['Find gaps']);
    assert.deepEqual(await editor.titlesAt(uri, '// copy'), []);
    assert.deepEqual(await editor.titlesAt(uri, 'total > LIMIT'), [AT_THE_LIMIT]);
    assert.deepEqual(await staleLines(), []);
  });

  it('marks only the edited function as stale, until the edit is undone', async () => {
    await editor.replace(uri, '  return total', '  void 0;\n  return total');
    assert.deepEqual(await staleLines(), [IS_LARGE, 'return total > LIMIT;']);
    await eventually(() => assert.match(editor.problems(uri)[0]!.message, /^Stale \(edited/));

    await editor.replace(uri, '  void 0;\n', '');
    assert.deepEqual(await editor.view(uri), JUDGED);
    await eventually(() => assert.match(editor.problems(uri)[0]!.message, /^`> → >=`/));
  });

  it('drops the lens of code that is gone', async () => {
    await editor.replace(uri, 'total > LIMIT', 'LIMIT < total');
    assert.deepEqual(await editor.titlesAt(uri, 'LIMIT < total'), []);
    assert.deepEqual(await staleLines(), [IS_LARGE]);
  });

  it('marks everything as stale when a constant changes, but not when code is added', async () => {
    await editor.replace(uri, 'const LIMIT', 'const unused = 1;\nconst LIMIT');
    assert.deepEqual(await staleLines(), []);
    await editor.replace(uri, '= 100', '= 20');
    assert.equal((await staleLines()).length, JUDGED.length);
  });

  it('keeps lenses in place while the text does not parse', async () => {
    await editor.replace(uri, IS_LARGE, `export function half(\n\n${IS_LARGE}`);
    assert.deepEqual(await editor.view(uri), JUDGED);

    await editor.replace(uri, '  return value >=', '  if (\n  return value >=');
    assert.deepEqual(await staleLines(), [IN_RANGE, 'return value >= 1 && value <= 9;']);
  });

  it('goes back to the saved text when an edited file is closed', async () => {
    const saved = editor.rangeOf(uri, 'total > LIMIT');
    await editor.replace(uri, 'const LIMIT', '\n\nconst LIMIT');
    await eventually(() => assert.equal(editor.problems(uri)[0]!.range.start.line, saved.start.line + 2));
    await editor.close(uri);
    await eventually(() => assert.deepEqual(editor.problems(uri)[0]!.range, saved));
    await editor.open(uri, SOURCE);
  });

  it('marks the file as stale while a test differs on disk', async () => {
    const test = project.uri('test/size.test.ts');
    assert.ok(editor.registered.includes('workspace/didChangeWatchedFiles'));
    project.write({ 'test/size.test.ts': `${TESTS}// more\n` });
    await editor.noteChangeOnDisk(test);
    assert.deepEqual(await editor.titlesAt(uri, DOUBLE), [
      'Stale: test/size.test.ts changed · Find gaps again',
    ]);

    project.write({ 'test/size.test.ts': TESTS });
    await editor.open(test, TESTS);
    await editor.notify('textDocument/didSave', { textDocument: { uri: test } });
    assert.deepEqual(await editor.view(uri), JUDGED);
  });

  it('marks the file as stale while there is a new test', async () => {
    project.write({ 'test/new.test.ts': TESTS });
    await editor.noteChangeOnDisk(project.uri('test/new.test.ts'), FileChangeType.Created);
    assert.equal((await staleLines()).length, JUDGED.length);

    project.delete('test/new.test.ts');
    await editor.noteChangeOnDisk(project.uri('test/new.test.ts'), FileChangeType.Deleted);
    assert.deepEqual(await staleLines(), []);
  });

  it('has an off switch for lenses and one for diagnostics', async () => {
    await editor.configure({ gaps: { codeLens: false } });
    assert.deepEqual(await editor.lenses(uri), []);
    await editor.configure({ gaps: { diagnostics: false } });
    assert.deepEqual(await editor.view(uri), JUDGED);
    await eventually(() => assert.deepEqual(editor.problems(uri), []));
    await editor.configure({ gaps: 'nonsense' });
    await eventually(() => assert.equal(editor.problems(uri).length, 4));
    await editor.configure({});
  });

  describe('a new server', () => {
    let second: Editor;
    const start = async () => {
      second = await Editor.start([], { rootUri: project.uri(), workspaceFolders: null, capabilities: {} });
      await second.open(uri, project.read('src/size.ts'));
    };
    afterEach(async () => {
      await second.stop();
      project.write({ 'src/size.ts': SOURCE });
    });

    it('loads the results, also for a client that can do nothing special', async () => {
      await start();
      assert.deepEqual(await second.view(uri), JUDGED);
      await eventually(() => assert.equal(second.problems(uri).length, 4));
      assert.deepEqual([second.registered, second.lensRefreshes], [[], 0]);
    });

    it('marks as stale only the function that has changed meanwhile', async () => {
      project.write({ 'src/size.ts': SOURCE.replace('  return value * 2', '  void 0;\n  return value * 2') });
      await start();
      const stale = [DOUBLE, 'Stale: edited since the run · Find gaps again'];
      assert.deepEqual(await second.view(uri), JUDGED.with(2, stale));
    });

    it('takes damaged results for none, as does the running one', async () => {
      project.write({ '.ts-oracle/gaps/results.json': '{"files": [' });
      await start();
      assert.deepEqual(await second.titlesAt(uri, IS_LARGE), ['Find gaps']);
      await eventually(() => assert.deepEqual(editor.problems(uri), []));
    });
  });
});

describe('language server: a gap over several lines', () => {
  it('is underlined on its first', async () => {
    const project = new Project({
      'a.ts': 'export const query = () => ({\n  where: {\n    id: 1,\n  },\n});\n',
      'a.test.ts':
        "import { expect, it } from 'vitest';\nimport { query } from './a';\nit('asks', () => expect(query()).toBeDefined());\n",
    });
    const editor = await Editor.start([project.uri()]);
    try {
      const uri = project.uri('a.ts');
      await editor.open(uri, project.read('a.ts'));
      await editor.click(uri, 'export const query');
      await eventually(() => {
        const { range } = editor
          .problems(uri)
          .find(({ message }) => JSON.stringify(message).includes('drop field where'))!;
        assert.equal(editor.text(uri, range), 'where: {');
      });
    } finally {
      await editor.stop();
    }
  });
});
