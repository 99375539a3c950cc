import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { lstatSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { CLI, Project, REPOSITORY } from '../support/project';

const SETTINGS = '.claude/settings.json';
const UNSAFE = 'export const a: any = 1;\n';

function committed(files: Record<string, string> = {}, name?: string) {
  const project = new Project({ 'src/a.ts': 'export const a = 1;\n', ...files }, { vitest: null, name });
  project.commit();
  return project;
}

/** From another folder, as only the event says where the agent is. */
function hook(event: unknown) {
  const input = typeof event === 'string' ? event : JSON.stringify(event);
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, 'hook'], {
    input,
    cwd: tmpdir(),
    encoding: 'utf8',
  });
  const { hookSpecificOutput: answer, ...others } = JSON.parse(stdout || '{}');
  assert.deepEqual([others, answer?.hookEventName], [{}, stdout ? 'PostToolUse' : undefined]);
  return { status, stderr, told: answer?.additionalContext };
}

describe('the hook', () => {
  it('is silent on a clean change, and outside git', () => {
    const project = committed({ 'src/old.ts': UNSAFE });
    assert.deepEqual(hook({ cwd: project.root }), { status: 0, stderr: '', told: undefined });
    project.delete('.git');
    assert.deepEqual(hook({ cwd: project.root }), { status: 0, stderr: '', told: undefined });
  });

  it('gives the findings of the whole change, whatever file the event names', () => {
    const project = committed();
    project.write({ 'src/a.ts': UNSAFE });
    const { status, told } = hook({ cwd: project.path('src'), tool_input: { file_path: '/elsewhere.ts' } });
    assert.equal(status, 0);
    assert.match(told, /^TS Oracle compared .* with HEAD.*\nsrc\/a.ts:1:17 warning unsafe\/any: .*$/);
  });

  it('follows the workflow post-edit', () => {
    const project = committed({
      'ts-oracle.json': '{ "workflows": { "post-edit": { "rules": { "unsafe/any": "off" } } } }',
    });
    project.write({ 'src/a.ts': UNSAFE });
    assert.equal(hook({ cwd: project.root }).told, undefined);
  });

  it('says what it could not check', () => {
    const project = committed();
    project.write({ 'src/a.ts': Buffer.from(`\uFEFF${UNSAFE}`, 'utf16le') });
    const { status, told } = hook({ cwd: project.root });
    assert.equal(status, 0);
    assert.match(told, /Not covered: src\/a.ts: It is not in UTF-8/);
  });

  it('checks the packages below the top of a repository, and leaves nothing there', () => {
    const project = committed({ 'web/package.json': '{}' });
    project.delete('package.json');
    project.write({ 'web/b.ts': UNSAFE });
    assert.match(hook({ cwd: project.root }).told, /web\/b.ts:1:17/);
    assert.ok(!project.has('.ts-oracle'));
  });

  it('sees an edit to another package than the one that the agent stands in', () => {
    const project = committed({ 'packages/a/package.json': '{}', 'packages/b/package.json': '{}' });
    project.write({ 'packages/b/b.ts': UNSAFE });
    assert.match(hook({ cwd: project.path('packages/a') }).told, /packages\/b\/b.ts:1:17/);
  });

  it('tells the model of a config that it cannot read', () => {
    const { status, told } = hook({ cwd: committed({ 'ts-oracle.json': '{ "checks": 1 }' }).root });
    assert.equal(status, 0);
    assert.match(told, /could not check the edit.*ts-oracle.json/);
  });

  it('refuses what is no event', () => {
    for (const event of ['', '{', [], { cwd: 1 }, { cwd: '/no/such/folder' }, { cwd: `${CLI}/x` }]) {
      const { status, stderr } = hook(event);
      assert.equal(status, 2);
      assert.match(stderr, /"cwd"/);
    }
  });
});

describe('hook install and uninstall', () => {
  it('writes a command that works from an odd path, once', async () => {
    const project = committed({}, "it's $a b");
    assert.match((await project.run('hook', 'install')).stdout, /^Added the hook/);
    const written = project.read(SETTINGS);
    assert.match((await project.run('hook', 'install')).stdout, /has the hook already/);
    assert.equal(project.read(SETTINGS), written);
    const [{ matcher, hooks }] = JSON.parse(written).hooks.PostToolUse;
    assert.deepEqual([matcher, hooks.length, hooks[0].type], ['Edit|MultiEdit|Write', 1, 'command']);
    project.write({ 'src/a.ts': UNSAFE });
    assert.match(
      String(
        spawnSync(hooks[0].command, { shell: true, input: JSON.stringify({ cwd: project.root }) }).stdout,
      ),
      /unsafe\/any/,
    );
  });

  it('takes the agent that has settings there, and the copy that the project installed', async () => {
    const project = committed({ '.codex/config.toml': '' });
    project.link('node_modules/ts-oracle', REPOSITORY);
    await project.run('hook', 'install');
    const [{ matcher, hooks }] = JSON.parse(project.read('.codex/hooks.json')).hooks.PostToolUse;
    assert.deepEqual(
      [matcher, hooks[0].command, project.has('.claude')],
      ['apply_patch', 'npx --no ts-oracle hook', false],
    );
  });

  const other = { matcher: 'Bash', hooks: [{ type: 'command', command: 'echo $x' }] };
  const full = { model: 'any', hooks: { Stop: [other], PostToolUse: [other] }, env: { A: '1' } };
  for (const [kind, text] of Object.entries({
    'other hooks': `${JSON.stringify(full, null, 2)}\n`,
    'tabs, CRLF and a byte order mark': `\uFEFF${JSON.stringify(full, null, '\t')}\n`.replaceAll(
      '\n',
      '\r\n',
    ),
    comments: '{\n  // Mine\n  "model": "any"\n}\n',
    'no hooks after tools': `${JSON.stringify({ hooks: { Stop: [other] } }, null, 4)}\n`,
  })) {
    it(`gives back a file with ${kind} as it was`, async () => {
      const project = committed({ [SETTINGS]: text });
      await project.run('hook', 'install');
      assert.match(project.read(SETTINGS), /cli.js.* hook/);
      assert.equal(/[^\r]\n/.test(project.read(SETTINGS)), !text.includes('\r'));
      assert.match((await project.run('hook', 'uninstall')).stdout, /^Removed/);
      assert.equal(project.read(SETTINGS), text);
      assert.match((await project.run('hook', 'uninstall')).stdout, /does not have the hook/);
    });
  }

  it("keeps a link to the user's own settings a link", () => {
    const project = committed({ 'dotfiles/claude.json': '{}' });
    project.link('home/settings.json', project.path('dotfiles/claude.json'));
    const env = { ...process.env, CLAUDE_CONFIG_DIR: project.path('home') };
    spawnSync(process.execPath, [CLI, 'hook', 'install', '--user', '--agent', 'claude'], {
      env,
      cwd: tmpdir(),
    });
    assert.match(project.read('dotfiles/claude.json'), /PostToolUse/);
    assert.ok(lstatSync(project.path('home/settings.json')).isSymbolicLink());
  });

  it('leaves a file that it cannot understand as it is', async () => {
    for (const text of ['{ "hooks": ', '{ "hooks": { "PostToolUse": {} } }', '[]']) {
      const project = committed({ [SETTINGS]: text });
      const { code, stderr } = await project.run('hook', 'install');
      assert.deepEqual([code, project.read(SETTINGS)], [2, text]);
      assert.match(stderr, /settings.json:1:\d+/);
    }
  });
});
