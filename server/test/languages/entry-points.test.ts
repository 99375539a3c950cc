import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Host, type Frame } from '../agents/asp-host';
import { Editor, eventually } from '../lsp/editor';
import { checkJson, listed } from '../support/checks';
import { CLI, Project } from '../support/project';
import { asked } from '../support/query';

const FILES = { 'shop/__init__.py': '', 'shop/cart.py': 'from . import tax\n', 'shop/tax.py': 'rate = 1\n' };
const EDIT = { 'shop/tax.py': 'from . import cart\n\ndef rate(a):\n    return a or 1\n' };

function committed(files: Record<string, string> = FILES) {
  const project = new Project(files, { vitest: null });
  project.delete('package.json');
  project.commit();
  return project;
}

describe('a Python project with no package.json', () => {
  let project: Project;
  before(() => (project = committed()).write(EDIT));

  it('is checked from a folder below its top, in SARIF', async () => {
    const { code, stdout } = await project.start(['check', '--format', 'sarif'], 'shop').done;
    const [{ ruleId, locations }] = JSON.parse(stdout).runs[0].results;
    assert.deepEqual(
      [code, ruleId, locations[0].physicalLocation.artifactLocation.uri],
      [1, 'graph/cycle', 'shop/tax.py'],
    );
  });

  it('has a health review that counts the finding, and asks for no tests', async () => {
    const { stdout } = await project.run('health', 'gaps');
    assert.match(stdout, /shop\/tax\.py:1.*graph\/cycle/);
    assert.doesNotMatch(stdout, /gaps-missing/);
    assert.equal((await project.run('doctor')).code, 0);
  });

  it('answers queries of checks and the graph, but not of types', async () => {
    assert.deepEqual((await asked(project, '., checks, now AS summary')).object.rules, { 'graph/cycle': 1 });
    const { functions } = (await asked(project, 'shop/tax.py#rate, checks, now AS metrics')).object;
    assert.equal(functions[0].cyclomatic, 2);
    const { importers } = (await asked(project, 'shop/tax.py, graph, HEAD AS importers')).object;
    assert.equal(importers[0].path, 'shop/cart.py');
    for (const ref of ['shop/tax.py', 'shop/tax.py#rate'])
      assert.equal((await asked(project, `${ref}, types, now AS summary`)).projection, 'policy');
  });

  it('reaches an agent through the hook and MCP', async () => {
    const input = JSON.stringify({ cwd: project.path('shop') });
    assert.match(
      spawnSync(process.execPath, [CLI, 'hook'], { input, encoding: 'utf8' }).stdout,
      /tax\.py:1:6 warning graph\/cycle/,
    );
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: project.root }),
    );
    const check = async (given: Record<string, unknown>) =>
      JSON.stringify((await client.callTool({ name: 'check', arguments: given })).content);
    try {
      assert.match(await check({ edits: { 'a.go': 'package a\nfunc (' } }), /a\.go:2:6 error syntax\/error/);
      assert.match(await check({ native: true }), /the user has not allowed that/);
    } finally {
      await client.close();
    }
  });

  it('is assessed by the ASP provider, which lists its languages', async () => {
    const [listing, host] = [new Host(FILES), new Host(FILES)];
    try {
      const { languages } = (await listing.initialize()).result.capabilities.check;
      assert.deepEqual(languages, ['typescript', 'javascript', 'python', 'go', 'rust', 'protobuf']);
      await host.start({});
      const { status, diagnostics } = (await host.evaluate(EDIT)).result;
      assert.deepEqual(
        [status, diagnostics.map(({ code }: Frame) => code)],
        ['complete', ['ts-oracle/graph/cycle']],
      );
    } finally {
      for (const { child } of [listing, host]) child.stdin.end();
    }
  });

  it('shows findings in the editor on save, and writes nothing', async () => {
    const own = committed();
    const editor = await Editor.start([own.uri()]);
    const save = async (files: Record<string, string>, codes: string[]) => {
      own.write(files);
      await editor.notify('workspace/didChangeWatchedFiles', {
        changes: [{ uri: own.uri('shop/tax.py'), type: 2 }],
      });
      await eventually(() =>
        assert.deepEqual(
          editor.problems(own.uri('shop/tax.py')).map(({ code }) => code),
          codes,
        ),
      );
    };
    try {
      await save(EDIT, ['graph/cycle']);
      await save(FILES, []);
      assert.ok(!own.has('.ts-oracle'));
    } finally {
      await editor.stop();
    }
  });
});

describe('a check of a large project', () => {
  const body = (n: number) =>
    Array.from({ length: 300 }, (_, line) => `value_${n}_${line} = compute(${line}, "text")\n`).join('');

  it('finds the same on several threads, and reads no language that the change leaves alone', async () => {
    const files = Object.fromEntries(
      Array.from({ length: 120 }, (_, n) => [`m${n}.py`, `import m${n + 1}\n${body(n)}`]),
    );
    const project = committed({ ...files, 'm120.py': '' });
    project.write({ 'a.ts': 'export let a: any;\n' });
    assert.deepEqual(listed(await checkJson(project, 'check')), ['unsafe/any a.ts:1']);
    assert.equal(
      project.git('ls-files', '--others', '.ts-oracle/cache/checks/outlines').trim().split('\n').length,
      1,
    );
    project.write({ 'm120.py': 'import m0\n' });
    const { findings } = await checkJson(project, 'check');
    assert.match(findings[1].message, /m120\.py → m0\.py → .* 109 more/);
  });
});
