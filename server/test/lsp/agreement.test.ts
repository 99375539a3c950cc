import assert from 'node:assert/strict';
import { DiagnosticSeverity } from 'vscode-languageserver-protocol';
import type { Review } from '../../../shared/health';
import type { FunctionWithGaps, GapDetails, GapList } from '../../../shared/protocol';
import { Project } from '../support/project';
import { Editor, eventually } from './editor';

const FILES = ['src/age.js', 'src/size.js'];
const START = { line: 0, character: 0 };

const sum = (numbers: number[]) => numbers.reduce((total, one) => total + one, 0);
const numberIn = (text: string, pattern: RegExp) => Number(pattern.exec(text)?.[1] ?? 0);

describe('every view of the results has the same gaps', () => {
  let project: Project;
  let editor: Editor;

  const ask = <Result>(name: string, params?: object) =>
    params
      ? editor.connection.sendRequest<Result>(`ts-oracle/${name}`, params)
      : editor.connection.sendRequest<Result>(`ts-oracle/${name}`);
  const start = async () => {
    editor = await Editor.start([project.uri()]);
    for (const file of FILES) await editor.open(project.uri(file), project.read(file));
  };
  const judge = (file: string, name: string) =>
    editor.findGaps(project.uri(file), { start: START, end: START }, name);
  const save = async (file: string, old: string, text: string) => {
    project.write({ [file]: project.read(file).replace(old, text) });
    if (FILES.includes(file)) await editor.replace(project.uri(file), old, text);
    await editor.noteChangeOnDisk(project.uri(file));
  };

  async function assertAllShow(gaps: number, stale: number) {
    const { files } = await ask<GapList>('gapList');
    const rows = [];
    const lensIds = [];
    for (const uri of FILES.map((file) => project.uri(file))) {
      const functions = await ask<FunctionWithGaps[]>('functionsWithGaps', { uri });
      rows.push(...functions.flatMap((one) => one.gaps.map((gap) => ({ ...gap, uri }))));
      for (const { command } of await editor.lenses(uri))
        if (/^ts-oracle.(?:show|close)Gap$/.test(command!.command)) lensIds.push(...command!.arguments![1]);
    }
    await ask('report', { uri: project.uri() });
    const [summary, page] = ['summary.md', 'index.html'].map((name) =>
      project.read(`.ts-oracle/gaps/${name}`),
    );
    const review = await editor.execute<Review>('ts-oracle.review', [project.uri()]);
    const health = review.gaps.find(({ id }) => id === 'surviving-mutants')!;
    const countsIn = (report: string) =>
      [/(\d+) gaps? in/, /Stale: (\d+)/].map((pattern) => numberIn(report, pattern));
    const shown = {
      rows: [rows.length, rows.filter((row) => row.stale).length],
      summary: countsIn(summary),
      page: countsIn(/<main>[^]*<\/main>/.exec(page)![0]),
      health: [health.count, health.places.filter(({ text }) => text.startsWith('Stale')).length],
    };
    for (const [name, counts] of Object.entries(shown)) assert.deepEqual(counts, [gaps, stale], name);
    assert.equal(sum(files.map((file) => file.gaps)), gaps);
    assert.deepEqual(new Set(lensIds), new Set(rows.map(({ id }) => id)));
    await eventually(() => {
      const problems = FILES.flatMap((file) => editor.problems(project.uri(file))).filter(
        ({ severity }) => severity === DiagnosticSeverity.Information,
      );
      assert.deepEqual(
        [problems.length, problems.filter(({ message }) => message.startsWith('Stale')).length],
        [gaps, stale],
      );
    });
    for (const { uri, id } of rows) {
      const [details] = await ask<GapDetails[]>('gapDetails', { uri, ids: [id] });
      assert.equal(details.mutants[0].id, id);
      assert.match(await editor.execute('ts-oracle.copyPrompt', [uri, [id]]), /^Close this gap/);
    }
  }

  before(async () => {
    project = new Project(`
      --- package.json
      { "type": "module", "scripts": { "test": "node --test" } }
      --- src/age.js
      export const isAdult = (age) => age >= 18;
      export const isSenior = (age) => age >= 65;
      --- src/size.js
      export const isLarge = (size) => size > 100;
      export const isSmall = (size) => size < 10;
      --- all.test.js
      import assert from 'node:assert';
      import { it } from 'node:test';
      import { isAdult, isSenior } from './src/age.js';
      import { isLarge, isSmall } from './src/size.js';
      const all = (n) => [isAdult(n), isSenior(n), isLarge(n), isSmall(n)];
      it('at 1', () => assert.deepStrictEqual(all(1), [false, false, false, true]));
      it('at 200', () => assert.deepStrictEqual(all(200), [true, true, true, false]));`);
    await start();
  });
  after(() => editor.stop());

  it('after runs on two files', async () => {
    for (const file of FILES) await editor.findGaps(project.uri(file));
    await assertAllShow(4, 0);
  });

  it('after an edit takes the code of a gap away', async () => {
    await save('src/size.js', 'size < 10', '10 > size');
    // The one test file loads both, so the other file is stale too.
    await assertAllShow(3, 2);
  });

  it('after a run on the edited function', async () => {
    await judge('src/size.js', 'isSmall');
    await assertAllShow(4, 2);
  });

  it('after a new test, and a run on the function whose gap it closes', async () => {
    await save('all.test.js', "it('at 1'", "it('at 18', () => assert(isAdult(18)));\nit('at 1'");
    await assertAllShow(4, 4);
    await judge('src/age.js', 'isAdult');
    await assertAllShow(3, 3);
    assert.deepEqual(new Set(project.stored().map(({ symbol }) => symbol)), new Set(['isAdult']));
  });

  it('after a restart', async () => {
    await editor.stop();
    await start();
    await assertAllShow(3, 3);
  });

  it('after the command line has judged one function', async () => {
    await project.run('gaps', 'src/size.js#isLarge');
    await eventually(async () =>
      assert.match((await editor.titlesAt(project.uri(FILES[1]), 'isLarge'))[0], /^1 gap/),
    );
    await assertAllShow(3, 2);
  });

  it('after the command line has judged everything, as do the terminal and a query', async () => {
    const { stdout } = await project.run('gaps');
    assert.match(stdout, /^3 gaps in/m);
    await eventually(async () =>
      assert.match((await editor.titlesAt(project.uri(FILES[1]), 'isSmall'))[0], /^1 gap/),
    );
    await assertAllShow(3, 0);
    const answers = FILES.map((file) =>
      editor.execute<{ object: { survivorCount: number } }>('ts-oracle.answer', [
        project.uri(),
        `${file}, gaps, now AS survivors`,
      ]),
    );
    assert.equal(sum((await Promise.all(answers)).map(({ object }) => object.survivorCount)), 3);
  });
});
