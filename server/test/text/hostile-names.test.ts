import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Editor } from '../lsp/editor';
import { CONTROL, WORKFLOW_COMMAND } from '../support/hostile-text';
import { markupIn, tokensOf } from '../support/markdown';
import { CLI, Project } from '../support/project';

/** `FORGED` starts a line only if a line break got through. */
const TEXT = '\u001B[2J\u202E\u0085\u2028\r\nFORGED\n::error::a ##[error]b `<img src=x> **c** ![d](e)';
const FILE = `::a${TEXT.replace('\u2028\r', '')}.js`;
const PACKAGE = '{ "scripts": { "test": "node --test a.test.js" } }';

const testOf = (body: string) => `const assert = require('node:assert');
const { isFree, note } = require(${JSON.stringify(`./${FILE}`)});
require('node:test')(${JSON.stringify(TEXT)}, () => { ${body} });
`;

function assertInert(output: string) {
  assert.match(output, /FORGED/, 'the text is not in the output at all');
  for (const line of output.split('\n')) {
    assert.doesNotMatch(line, CONTROL);
    assert.doesNotMatch(line, WORKFLOW_COMMAND);
    assert.doesNotMatch(line, /^\s*FORGED/);
  }
}

function assertOnlyCode(markdown: string) {
  assert.doesNotMatch(markdown.replaceAll('\n', ''), CONTROL);
  const holders = tokensOf(markdown).filter(({ content }) => /FORGED|<img|\*\*c/.test(content));
  assert.deepEqual(new Set(holders.map(({ type }) => type)), new Set(['code_inline', 'fence']));
}

(process.platform === 'win32' ? describe.skip : describe)('hostile names and source text', () => {
  let project: Project;
  let first: { code: number; stdout: string; stderr: string };

  async function outputOf(...args: string[]) {
    const { stdout, stderr } = await project.run(...args);
    return stdout + stderr;
  }

  before(async () => {
    const files = {
      'package.json': PACKAGE,
      // JSON.stringify leaves U+2028 and the bidi mark in the source as they are.
      [FILE]: `exports.isFree = (total) => total > 100;\nexports.note = () => ${JSON.stringify(TEXT)};\n`,
      'a.test.js': testOf('assert.ok(isFree(200) && !isFree(1)); assert.notEqual(note(), undefined);'),
    };
    project = new Project(files, { vitest: null, name: `root${TEXT.replace('\u2028\r', '')}` });
    first = await project.run('gaps', '--workers', '1');
  });

  it('are judged, and have no effect in the text of a run', () => {
    assert.equal(first.code, 0, first.stderr);
    assert.match(first.stdout, /^2 gaps in 5 mutants: 3 detected, 2 survived, 0 unreached\.$/m);
    assertInert(first.stdout);
    assertInert(first.stderr);
  });

  it('have no effect in a replay', async () => {
    const { id } = project.stored().findLast(({ status }) => status === 'Survived')!;
    assertInert(await outputOf('gaps', '--mutant', id));
  });

  it('read back from JSON', async () => {
    const { stdout } = await project.run('gaps', '--json');
    assertInert(stdout);
    assert.equal(JSON.parse(stdout).mutants[0].file, FILE);
  });

  it('make one annotation for each gap, and no other command', async () => {
    const lines = (await project.run('gaps', '--format', 'github')).stdout.trimEnd().split('\n');
    assert.deepEqual(
      lines.map((line) => line.startsWith('::warning file=')),
      [true, true, false],
    );
    assertInert(lines.map((line) => line.replace(/^::/, '')).join('\n'));
  });

  it('are only code in summary.md', () => assertOnlyCode(project.read('.ts-oracle/gaps/summary.md')));

  it('are only text and code for an agent', async () => {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: project.root }),
    );
    try {
      for (const targets of [[], ['missing.js']]) {
        const { content } = await client.callTool({ name: 'gaps', arguments: { targets } });
        const [{ text }] = content as { text: string }[];
        assert.match(text, /FORGED/);
        assert.doesNotMatch(text.replaceAll(/\n(?!FORGED)/g, ''), CONTROL);
        assert.deepEqual(markupIn(text), []);
      }
    } finally {
      await client.close();
    }
  });

  it('have no effect in a lens or a hover', async () => {
    const editor = await Editor.start([project.uri()]);
    try {
      const uri = project.uri(FILE);
      await editor.open(uri, project.read(FILE));
      await editor.configure({ gaps: { diagnostics: false } });
      const lenses = await editor.lenses(uri);
      const shown = lenses.flatMap(({ command }) => [command!.title, command!.tooltip]).join(' ');
      assert.match(shown, /FORGED/);
      assert.doesNotMatch(shown, CONTROL);
      const { contents } = await editor.connection.sendRequest<{ contents: { value: string } }>(
        'textDocument/hover',
        { textDocument: { uri }, position: editor.rangeOf(uri, 'FORGED').start },
      );
      assertOnlyCode(contents.value);
    } finally {
      await editor.stop();
    }
  });

  for (const args of [
    ['doctor'],
    ['health', 'gaps'],
    ['ask', '., gaps, now AS survivors'],
    ['hook', 'install'],
    ['gaps', 'missing.js'],
    ['gaps', `--${TEXT}`],
  ]) {
    it(`have no effect in ${/^[\w .-]+/.exec(args.join(' '))?.[0]}`, async () =>
      assertInert(await outputOf(...args)));
  }

  it('have no effect in a check, or in the hook', async () => {
    project.commit();
    project.write({ [FILE.replace(/js$/, 'ts')]: `export const a: any = ${JSON.stringify(TEXT)};\n` });
    assertInert(await outputOf('check'));
    const { child, done } = project.start(['hook']);
    child.stdin.end(JSON.stringify({ cwd: project.root }));
    assertInert(JSON.parse((await done).stdout).hookSpecificOutput.additionalContext);
  });

  it('have no effect where a test fails', async () => {
    project.write({ 'a.test.js': testOf(`throw new Error(${JSON.stringify(TEXT)});`) });
    const { code, stderr } = await project.run('gaps', FILE);
    assert.equal(code, 2);
    assert.match(stderr, /The tests fail with no mutant.*FORGED/);
    assertInert(stderr);
  });
});
