import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, renameSync, utimesSync } from 'node:fs';
import { changedSince, contentDigest, findCommit, listProjectFiles, Snapshots } from '../../src/git';
import { checkProject, listed } from '../support/checks';
import { Project } from '../support/project';

const ANY = 'export let value: any;\n';
const CLEAN = 'export let value: number;\n';

function committed(files: Record<string, string>, ...initOptions: string[]) {
  const project = new Project(files, { vitest: null });
  project.delete('.git');
  project.git('init', ...initOptions);
  project.commit();
  return project;
}

async function withEnvironment<Result>(variables: Record<string, string>, work: () => Promise<Result>) {
  Object.assign(process.env, variables);
  try {
    return await work();
  } finally {
    for (const name of Object.keys(variables)) delete process.env[name];
  }
}

async function changesIn(root: string) {
  const changes = await changedSince(root, 'HEAD');
  return Object.fromEntries(await Promise.all(changes.map(async (one) => [one.file, await one.before()])));
}

describe('git, as people have it set up', () => {
  it('gives the same changes under any settings, and its index is not written', async () => {
    const project = committed({ 'app/é.ts': CLEAN, 'app/old.ts': ANY, 'app/data.bin': '\0', 'other.ts': '' });
    const settings = {
      'diff.noprefix': 'true',
      'diff.renames': 'copies',
      'diff.relative': 'true',
      'diff.external': 'false',
      'diff.orderFile': 'missing',
      'core.quotepath': 'true',
      'core.autocrlf': 'true',
      'core.splitIndex': 'true',
      'color.ui': 'always',
      'log.showSignature': 'true',
    };
    project.git('mv', 'app/old.ts', 'app/moved.ts');
    for (const setting of Object.entries(settings)) project.git('config', ...setting);
    project.write({ 'app/é.ts': ANY.replace('\n', '\r\n'), 'app/new.ts': '', 'other.ts': ANY });
    utimesSync(project.path('app/data.bin'), 1, 1);
    const index = readFileSync(project.path('.git/index'));
    assert.deepEqual(await changesIn(project.path('app')), { 'moved.ts': ANY, 'é.ts': CLEAN, 'new.ts': '' });
    assert.deepEqual(listed(await checkProject(project, undefined, 'app')), ['unsafe/any é.ts:1']);
    assert.ok(readFileSync(project.path('.git/index')).equals(index));
  });

  it("takes a hook's index, also in a linked worktree and below its top", async () => {
    const project = committed({ 'app/a.ts': CLEAN });
    project.git('worktree', 'add', '../linked');
    project.write({ '../linked/app/a.ts': ANY });
    const own = project.path('.git/worktrees/linked');
    project.write({ '.git/worktrees/linked/next-index': readFileSync(`${own}/index`) });
    await withEnvironment({ GIT_DIR: own, GIT_INDEX_FILE: `${own}/next-index` }, async () => {
      project.git('-C', '../linked', 'add', '.');
      const root = project.path('../linked/app');
      assert.deepEqual(listed(await checkProject(project, { kind: 'staged' }, '../linked/app')), [
        'unsafe/any a.ts:1',
      ]);
      assert.deepEqual([await changesIn(root), await listProjectFiles(root)], [{ 'a.ts': CLEAN }, ['a.ts']]);
    });
  });

  it('leaves out the index of a hook in another repository', async () => {
    const [outer, inner] = [committed({ 'outer.ts': CLEAN }), committed({ 'a.ts': CLEAN })];
    inner.write({ 'a.ts': ANY });
    inner.git('add', '.');
    inner.git('init', '--separate-git-dir', '../modules');
    for (const GIT_INDEX_FILE of [outer.path('.git/index'), '.git/index']) {
      const result = await withEnvironment({ GIT_DIR: outer.path('.git'), GIT_INDEX_FILE }, () =>
        checkProject(inner, { kind: 'staged' }),
      );
      assert.deepEqual(listed(result), ['unsafe/any a.ts:1']);
    }
  });

  it('knows a moved file by its id under SHA-256, whether or not it is staged', async () => {
    const project = committed({ 'a.ts': '(' }, '--object-format=sha256');
    const edits = new Map([
      ['a.ts', null],
      ['b.ts', '('],
    ]);
    assert.equal((await checkProject(project, { kind: 'hypothetical', edits })).status, 'clean');
    renameSync(project.path('a.ts'), project.path('b.ts'));
    assert.equal((await checkProject(project)).status, 'clean');
    const content = async () => contentDigest(await new Snapshots(project.root).worktree());
    const untracked = await content();
    project.commit();
    assert.equal(await content(), untracked);
  });

  it('finds a commit by its message', async () => {
    const project = committed({});
    assert.equal(await findCommit(project.root, ':/A comm'), project.git('rev-parse', 'HEAD').trim());
  });

  it('is named as the cause in each view, where it is missing or cannot read the repository', async () => {
    const project = committed({});
    const views = [
      { kind: 'worktree' },
      { kind: 'tree', tree: 'HEAD' },
      { kind: 'branch', tree: 'HEAD' },
    ] as const;
    appendFileSync(project.path('.git/config'), '[core');
    for (const view of views)
      await assert.rejects(checkProject(project, view), /^Refusal: .*bad config line/);
    const { PATH } = process.env;
    process.env.PATH = project.root;
    try {
      for (const view of views)
        await assert.rejects(checkProject(project, view), /^Refusal: Git is not installed/);
    } finally {
      process.env.PATH = PATH;
    }
  });
});
