import assert from 'node:assert/strict';
import {
  appendFileSync,
  chmodSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import { Checker } from '../../src/checks';
import { parseEdits } from '../../src/git';
import { Refusal } from '../../src/refusal';
import { ShardedCache } from '../../src/storage';
import { Worktree } from '../../src/git/snapshots/worktree';
import { checkProject, checkTexts, listed, runCheck } from '../support/checks';
import { Project } from '../support/project';

const ANY = 'export let value: any;\n';
const CLEAN = 'export let value: number;\n';
const AS_TESTER = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];

function committed(files: Record<string, string> = {}) {
  const project = new Project(
    { 'old.ts': 'export let old: any;\n', 'a.ts': CLEAN, ...files },
    { vitest: null },
  );
  project.commit();
  return project;
}
const found = async (...args: Parameters<typeof checkProject>) => listed(await checkProject(...args));
const refused = (pattern: RegExp) => (error: unknown) =>
  error instanceof Refusal && pattern.test(`${error.message} ${error.fix}`);

describe('the views of a check', () => {
  it('tell the worktree from the index, each with its own config', async () => {
    const project = committed();
    project.write({ 'a.ts': ANY });
    project.git('add', 'a.ts');
    project.write({
      'a.ts': CLEAN,
      'b.ts': 'f(b!);',
      'ts-oracle.json': '{ "checks": { "rules": { "unsafe/any": "off" } } }',
    });
    assert.deepEqual(await found(project), ['unsafe/non-null b.ts:1']);
    assert.deepEqual(await found(project, { kind: 'staged' }), ['unsafe/any a.ts:1']);
  });

  it('refuse a config that they cannot read, and a proposed edit of a folder', async () => {
    const project = committed({ 'lib/b.ts': CLEAN });
    project.write({ 'ts-oracle.json': Buffer.from('\uFEFF{}', 'utf16le') });
    project.commit();
    for (const view of [{ kind: 'worktree' }, { kind: 'staged' }, { kind: 'tree', tree: 'HEAD' }] as const)
      await assert.rejects(
        found(project, view),
        refused(/ts-oracle\.json cannot be read.* Save it as UTF-8\.$/),
      );
    assert.throws(() => parseEdits(project.root, 'edits', '{ "lib": null }'), refused(/lib is a folder/));
  });

  it('hold both sides to the same limits', async () => {
    const project = committed({ 'a.ts': 'function f(a, b, c) {}' });
    project.write({
      'a.ts': '\nfunction f(a, b, c) {}',
      'ts-oracle.json': '{ "checks": { "rules": { "complexity/parameters": { "limit": 2 } } } }',
    });
    assert.deepEqual(await found(project), []);
    appendFileSync(project.path('a.ts'), '\nfunction g(a, b, c) {}');
    assert.deepEqual(await found(project), ['complexity/parameters a.ts:3']);
  });

  it('compare commits, and a branch with where it parted, whatever the worktree holds', async () => {
    const project = committed();
    project.git('branch', '-M', 'main');
    project.git('switch', '-c', 'topic');
    for (const file of ['b.ts', 'c.ts']) {
      project.write({ [file]: ANY });
      project.commit();
    }
    project.git('switch', 'main');
    project.write({ 'old.ts': CLEAN });
    project.commit();
    project.write({ 'a.ts': '(' });
    assert.deepEqual(await found(project, { kind: 'tree', tree: 'topic' }), ['unsafe/any c.ts:1']);
    assert.deepEqual(await found(project, { kind: 'branch', tree: 'topic' }), [
      'unsafe/any b.ts:1',
      'unsafe/any c.ts:1',
    ]);
    assert.equal((await found(project, { kind: 'tree', tree: 'topic', base: 'main' })).length, 3);
    await assert.rejects(found(project, { kind: 'tree', tree: '--all' }), refused(/no commit "--all"/));
  });

  it('count all as new before the first commit, and name the cause outside git', async () => {
    const project = new Project({ 'a.ts': ANY }, { vitest: null });
    assert.deepEqual(await found(project, { kind: 'staged' }), ['unsafe/any a.ts:1']);
    project.delete('.git');
    await assert.rejects(found(project), refused(/not in a git repository.*git init/));
    assert.deepEqual(await found(project, { kind: 'worktree', mayLackGit: true }), ['unsafe/any a.ts:1']);
    assert.deepEqual(await found(project, { kind: 'hypothetical', edits: new Map([['b.ts', 'b!;']]) }), [
      'unsafe/non-null b.ts:1',
    ]);
  });

  it('work in a shallow clone and a linked worktree, and name the history that is missing', async () => {
    const project = committed();
    project.write({ 'b.ts': CLEAN });
    project.commit();
    project.git('clone', '--depth', '1', project.uri(), '../shallow');
    project.git('worktree', 'add', '../linked');
    for (const folder of ['../shallow', '../linked']) {
      project.write({ [`${folder}/a.ts`]: ANY });
      assert.deepEqual(await found(project, undefined, folder), ['unsafe/any a.ts:1']);
    }
    await assert.rejects(
      found(project, { kind: 'tree', tree: 'HEAD' }, '../shallow'),
      refused(/shallow clone.*--unshallow/),
    );
  });

  it('take a project below the top of git alone, with any path', async () => {
    const odd = ['-a.ts', '[id]/page.tsx', 'café au lait.ts'];
    const project = committed({ 'my [app]/old.ts': ANY });
    project.write({ 'a.ts': ANY, ...Object.fromEntries(odd.map((file) => [`my [app]/${file}`, 'a!;'])) });
    project.git('add', '.');
    for (const kind of ['worktree', 'staged'] as const)
      assert.deepEqual(
        await found(project, { kind }, 'my [app]'),
        odd.map((file) => `unsafe/non-null ${file}:1`),
      );
  });

  it('blame a merge for neither side, and name a conflict', async () => {
    const project = committed();
    project.git('switch', '-c', 'topic');
    project.write({ 'a.ts': 'export let theirs = 1;\n', 'b.ts': ANY });
    project.commit();
    project.git('switch', '-');
    project.write({ 'a.ts': 'export let ours = 1;\n' });
    project.commit();
    assert.throws(() => project.git(...AS_TESTER, 'merge', 'topic'));
    assert.deepEqual(await found(project), ['syntax/error a.ts:1']);
    await assert.rejects(found(project, { kind: 'staged' }), refused(/a\.ts has a merge conflict/));
    project.write({ 'a.ts': 'export let both = a!;\n' });
    assert.deepEqual(await found(project), ['unsafe/non-null a.ts:1']);
  });

  it('read a sparse file from the index, and neither a link nor a submodule', async () => {
    const project = committed({ 'far/b.ts': "import '../a';" });
    project.git('sparse-checkout', 'set', 'near');
    project.git(
      'update-index',
      '--add',
      '--cacheinfo',
      `160000,${project.git('rev-parse', 'HEAD').trim()},near/module`,
    );
    project.write({ 'a.ts': "import './far/b';", '../outside.ts': ANY, 'tool.rb': 'pass' });
    symlinkSync('../outside.ts', project.path('link.ts'));
    const result = await checkProject(project);
    assert.deepEqual([project.has('far/b.ts'), listed(result)], [false, ['graph/cycle a.ts:1']]);
    assert.deepEqual(
      result.coverage.gaps.map(({ path, required }) => [path, required]),
      [
        ['link.ts', false],
        ['near/module', false],
        ['tool.rb', false],
      ],
    );
  });

  it("run none of the repository's filters or hooks, and leave its index as it is", async () => {
    const project = committed({ '.gitattributes': '*.ts filter=spy diff=spy\n' });
    project.write({ 'spy.sh': '#!/bin/sh\ntouch ran\ncat\n', 'a.ts': ANY, 'old.ts': project.read('old.ts') });
    chmodSync(project.path('spy.sh'), 0o755);
    for (const key of ['filter.spy.clean', 'filter.spy.smudge', 'diff.spy.textconv', 'core.fsmonitor'])
      project.git('config', key, './spy.sh');
    const index = readFileSync(project.path('.git/index'));
    for (const view of [{ kind: 'worktree' }, { kind: 'staged' }, { kind: 'tree', tree: 'HEAD' }] as const)
      await checkProject(project, view);
    assert.deepEqual(
      [project.has('ran'), readFileSync(project.path('.git/index')).equals(index)],
      [false, true],
    );
    project.git('diff');
    assert.ok(project.has('ran'), 'git itself would have');
  });

  it('read a file again that changes meanwhile, and at last refuse it by name', async () => {
    const project = committed();
    const capture = (writes: number) =>
      new Worktree(project.root, (file) => {
        const bytes = readFileSync(file);
        if (writes-- > 0) appendFileSync(file, '// more\n');
        return bytes;
      }).capture(new Map(), ['a.ts']);
    assert.deepEqual([...(await capture(2)).held.values()], [{ text: project.read('a.ts') }]);
    await assert.rejects(capture(Infinity), refused(/a\.ts kept changing/));
  });
});

describe('the coverage of a check', () => {
  for (const [title, text, reason] of [
    ['over 4 MiB', `//${' '.repeat(4 * 2 ** 20)}`, /larger than 4 MiB/],
    ['nested 257 deep', `${'('.repeat(257)}1${')'.repeat(257)}`, /more than 256 levels/],
    ['with 257 templates in each other', `${'`${'.repeat(257)}1${'}`'.repeat(257)}`, /more than 256 levels/],
    ['with 257 type arguments in each other', `${'A<'.repeat(257)}B`, /more than 256 levels/],
    ['in UTF-16', Buffer.from(`\uFEFF${ANY}`, 'utf16le'), /not in UTF-8/],
  ] as const) {
    it(`is incomplete for a changed file ${title}, and not for one that was so before`, async () => {
      const project = committed();
      project.write({ 'odd.ts': text });
      const { status, coverage } = await checkProject(project);
      assert.deepEqual([status, coverage.filesConsidered, coverage.filesCovered], ['incomplete', 1, 0]);
      assert.match(coverage.gaps[0].reason, reason);
      project.commit();
      project.write({ 'a.ts': `${CLEAN}\n` });
      const later = await checkProject(project);
      assert.deepEqual([later.status, later.coverage.gaps.map(({ path }) => path)], ['clean', ['odd.ts']]);
    });
  }

  it('takes 256 levels, and any number of brackets in text', async () => {
    const lines = "f('(', /[(]\\(/); // (\nget(`https://a/${b({})}/( \\` (`);\nf(`src/*`);\n";
    const text = `${'['.repeat(256)}a!${']'.repeat(256)};\n${lines.repeat(300)}`;
    assert.ok(listed(await checkTexts({}, { 'a.ts': text })).includes('unsafe/non-null a.ts:1'));
  });

  it('takes a minified file, and shows only what is around each finding', async () => {
    const text = Array.from({ length: 2000 }, (_, n) => `let a${n}:any;`).join('');
    const { findings } = await checkTexts({}, { 'a.ts': text }, { excerpts: true });
    const { before = '', flagged, after = '' } = findings[1000].excerpt ?? {};
    assert.deepEqual(
      [before.slice(0, 1), before.slice(-9), flagged, after.length],
      ['…', 'let a999:', 'any', 78],
    );
  });

  it('is incomplete for an edit of a file that has never parsed', async () => {
    assert.equal((await checkTexts({ 'a.ts': CLEAN }, { 'a.ts': '(' })).status, 'findings');
    assert.equal((await checkTexts({ 'a.ts': '(' }, { 'a.ts': `(${ANY}` })).status, 'incomplete');
    assert.equal((await checkTexts({ 'a.ts': '(' }, { 'b.ts': '(' })).status, 'clean');
  });

  it('refuses more than 100,000 files', async () => {
    const files = Object.fromEntries(Array.from({ length: 100_001 }, (_, n) => [`${n}.ts`, '']));
    await assert.rejects(checkTexts({}, files), refused(/100,001 .* limit is 100,000/));
  });
});

describe('the cache of facts', () => {
  const shardsOf = (project: Project, name: string) =>
    readdirSync(project.path(`.ts-oracle/${name}`)).map((shard) =>
      project.path(`.ts-oracle/${name}/${shard}`),
    );

  it('spares the parser what any branch or path had, until the version changes or the cache is damaged', async () => {
    const project = committed({ 'b.ts': 'b!;' });
    const parsed = async (version = 'one') => {
      let count = 0;
      const result = await runCheck(
        new Checker(project.root, version, { checkpoint: () => count++, helpers: [] }),
        {
          view: { kind: 'worktree' },
          all: true,
        },
      );
      assert.equal(result.findings.length, 2);
      return count;
    };
    assert.deepEqual([await parsed(), await parsed()], [3, 0]);
    project.git('switch', '-c', 'topic');
    project.git('mv', 'b.ts', 'c.ts');
    assert.equal(await parsed(), 0);
    project.git('mv', 'c.ts', 'c.tsx');
    project.commit();
    assert.deepEqual([await parsed(), await parsed('two')], [1, 3]);
    for (const shard of shardsOf(project, 'cache/checks/summaries'))
      truncateSync(shard, statSync(shard).size - 5);
    assert.equal(await parsed('two'), 3);
  });

  it('stays within its size, and drops what was used longest ago', async () => {
    const project = committed();
    const cache = new ShardedCache<string>(project.root, 'small', 'one');
    for (let n = 0; n < 50; n++) {
      cache.set(`00 ${n}`, 'x'.repeat(100));
      cache.get('00 0');
    }
    cache.trim({ entries: Infinity, bytes: 64 * 1000 });
    await cache.save();
    const stored = new ShardedCache<string>(project.root, 'small', 'one');
    assert.deepEqual(
      ['00 0', '00 1', '00 49'].map((key) => stored.get(key) !== undefined),
      [true, false, true],
    );
    assert.ok(statSync(shardsOf(project, 'small')[0]).size < 1100);
  });

  it('is not needed: a state folder that cannot be written costs only time', async () => {
    const project = committed();
    project.write({ '.ts-oracle': 'a file in the way', 'a.ts': ANY });
    assert.deepEqual(await found(project), ['unsafe/any a.ts:1']);
  });
});
