import assert from 'node:assert/strict';
import { Editor } from '../lsp/editor';
import { Project } from '../support/project';
import { watching } from '../support/watch';

const SAME = 'exports.same = (a, b) => a === b;\n';
const testOf = (file: string) => `const assert = require('node:assert');
const { same } = require('./${file}');
require('node:test')('compares', () => assert.deepEqual([same(1, 1), same(1, 2)], [true, false]));
`;
const CLEAN = {
  'package.json': '{ "scripts": { "test": "node --test a.test.js" } }',
  'src/a.js': SAME,
  'a.test.js': testOf('src/a.js'),
};
const SUMMARY = '.ts-oracle/gaps/summary.md';

describe('pending mutants', () => {
  const HEADLINE = /Incomplete result for 2 mutants: .* Unknown: 2 mutants pending\./;
  let project: Project;
  const gate = (...args: string[]) => project.run('gaps', '--fail-on-gaps', ...args);

  // Tests of built output say nothing of the source.
  before(() => {
    project = new Project(
      { ...CLEAN, 'dist/index.js': SAME, 'a.test.js': testOf('dist/index.js') },
      { vitest: null },
    );
  });

  it('do not pass the gate, and are counted in the text and the reports', async () => {
    const { code, stdout, stderr } = await gate();
    assert.equal(code, 2);
    assert.match(stdout, /^ {2}2 pending: .* \(src\/a\.js:1 and 1 more\)$/m);
    assert.match(stderr, /--fail-on-gaps does not pass with 2 mutants pending/);
    for (const text of [stdout, project.read(SUMMARY), project.read('.ts-oracle/gaps/index.html')]) {
      assert.match(text, HEADLINE);
      assert.doesNotMatch(text, /No gaps/);
    }
  });

  it('are counted by ask and by health', async () => {
    const { object } = JSON.parse((await project.run('ask', 'src/a.js, gaps, now AS survivors')).stdout);
    assert.deepEqual([object.survivorCount, object.pendingCount], [0, 2]);
    assert.match((await project.run('health', 'review', '--json')).stdout, /verdict on 2 mutants is unknown/);
  });

  it('are annotated', async () => {
    const { stdout } = await gate('--format', 'github');
    assert.match(stdout, /^::warning file=src\/a\.js,line=1,.*title=2 mutants pending::/);
    assert.match(stdout, HEADLINE);
  });

  it('are no failure without the gate', async () => {
    const { code, stdout } = await project.run('gaps', '--json');
    const { complete, totals } = JSON.parse(stdout);
    assert.deepEqual([code, complete, totals.pending], [0, false, 2]);
  });
});

describe('a gap whose mutant becomes pending under --watch', () => {
  it('is not called closed', async () => {
    const loose = testOf('src/a.js').replace(/assert\.deepEqual.*/, 'void same(1, 1));');
    const project = new Project({ ...CLEAN, 'dist/index.js': SAME, 'a.test.js': loose }, { vitest: null });
    const watch = await watching(project);
    try {
      assert.match(watch.output.stdout, /^1 gap in 2 mutants/);
      const { stdout, stderr } = await watch.after(() =>
        project.write({ 'a.test.js': testOf('dist/index.js') }),
      );
      assert.match(stdout, /^Incomplete result .*\n {2}2 pending: /);
      assert.doesNotMatch(stderr, /^closed/m);
    } finally {
      await watch.stop();
    }
  });
});

describe('files that are left out', () => {
  const LEFT_OUT = ['packages/empty/a.js', 'packages/shop/src/broken.js', 'tools/a.js'];
  let project: Project;

  async function gate(...args: string[]) {
    const { code, stdout } = await project.run(...args, '--fail-on-gaps', '--json');
    const { complete, leftOut } = JSON.parse(stdout);
    return [code, complete, leftOut.map(({ file }: { file: string }) => file).toSorted()];
  }

  before(() => {
    project = new Project({
      ...Object.fromEntries(Object.entries(CLEAN).map(([file, text]) => [`packages/shop/${file}`, text])),
      'package.json': '{ "scripts": { "test": "turbo run test" } }',
      'packages/shop/src/broken.js': 'exports.a = (;\n',
      'packages/empty/package.json': '{ "scripts": { "test": "vitest --passWithNoTests" } }',
      'packages/empty/a.js': SAME,
      'tools/a.js': SAME,
    });
    project.commit();
  });

  it('do not pass the gate, for want of a runner, of tests or of a parse', async () => {
    const { code, stdout } = await project.run('gaps', '--fail-on-gaps');
    assert.equal(code, 2);
    assert.match(stdout, /^Incomplete result for 2 mutants: 2 detected.* Unknown: 3 files left out\.$/m);
    for (const file of LEFT_OUT) assert.ok(stdout.includes(`(${file})`), stdout);
  });

  it('count only among the targets, and stay in the stored report', async () => {
    assert.deepEqual(await gate('gaps', 'packages/shop/src/a.js'), [0, true, []]);
    assert.match(project.read(SUMMARY), /Unknown: 3 files left out[^]*- `tools\/a\.js`: /);
  });

  it('count when the verdicts come from the cache, and when shards are merged', async () => {
    assert.deepEqual(await gate('gaps', '--shard', '1/1', '--out', '../shard'), [2, false, LEFT_OUT]);
    assert.deepEqual(await gate('merge', '../shard/results.json', '--out', '../all'), [2, false, LEFT_OUT]);
  });

  it('are counted in the editor', async () => {
    const editor = await Editor.start([project.uri()]);
    try {
      await editor.configure({ gaps: { live: false } });
      const { summary } = (await editor.findGaps(project.uri('packages/shop'))) as { summary: string };
      assert.match(summary, /: 2 of 2 mutants detected, 1 file left out\.$/);
      const counts = await editor.connection.sendRequest('ts-oracle/gapList');
      assert.deepEqual(counts, {
        files: [],
        unknown: 'Unknown: 3 files left out. The gap report has the reasons.',
      });
    } finally {
      await editor.stop();
    }
  });

  it('count with --since only if they have changed', async () => {
    project.write({ 'tools/a.js': `${SAME}exports.b = true;\n` });
    assert.deepEqual(await gate('gaps', '--since', 'HEAD'), [2, false, ['tools/a.js']]);
  });

  it('pass once the config excludes them', async () => {
    project.write({ 'ts-oracle.json': JSON.stringify({ exclude: LEFT_OUT }) });
    assert.deepEqual(await gate('gaps'), [0, true, []]);
    assert.match(project.read(SUMMARY), /^No gaps in 2 mutants/m);
  });
});
