import assert from 'node:assert/strict';
import { Ajv2020 } from 'ajv/dist/2020';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { AGE, ageTest, AT_THE_BOUNDARY, ReviewedProject, TYPE_ERROR } from '../support/health';
import { CLI } from '../support/project';

const ID = `export type Id = string & { readonly __brand: 'Id' };
/** Checks the text. */
export function toId(text: string): Id { return text as Id; }
export const box: { safe: number; loose: any } = { safe: 1, loose: 1 };
`;

describe('the MCP server', () => {
  let project: ReviewedProject;
  let client: Client;

  async function call(name: string, input: Record<string, unknown> = {}, options = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input }, options);
    return `${isError ? 'ERROR ' : ''}${content.map((part) => ('text' in part ? part.text : '')).join('')}`;
  }

  before(async () => {
    project = new ReviewedProject({ 'src/id.ts': ID });
    client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: project.root }),
    );
  });
  after(() => client.close());

  it('has ten tools, and none that approves', async () => {
    const { tools } = await client.listTools();
    assert.deepEqual(
      tools.map(({ name }) => name),
      ['validate', 'scope', 'complete', 'type', 'check', 'gaps', 'close', 'prove', 'health', 'ask'],
    );
    assert.match(await call('health', { approve: 'any' }), /^ERROR .*approve/s);
  });

  it('has schemas that strict clients accept', async () => {
    for (const { name, inputSchema } of (await client.listTools()).tools) {
      new Ajv2020({ strict: true }).compile(inputSchema);
      assert.equal(inputSchema.type, 'object', name);
      // Clients in Rust and Go know no octal escape, back reference or lookaround.
      JSON.stringify(inputSchema, (key, value) => {
        if (key === 'pattern' && typeof value === 'string')
          assert.doesNotMatch(value, /\\\d|\(\?<?[=!]/, name);
        return value;
      });
    }
    assert.match(await call('validate', { file: 'a\0.ts' }), /^ERROR .*null character/s);
  });

  it('validates proposed content, and writes nothing', async () => {
    assert.match(
      await call('validate', { file: 'src/age.ts', content: TYPE_ERROR }),
      /^1 diagnostic .*\nsrc\/age.ts:1:14 error TS2322/,
    );
    assert.match(
      await call('validate', { file: project.path('src/age.ts') }),
      /^0 diagnostics from TypeScript 7/,
    );
    assert.equal(project.read('src/age.ts'), AGE);
  });

  it('answers about names', async () => {
    const about = {
      file: 'src/new.ts',
      content: "import { box, toId } from './id';\nconst id = toId('');\nbox.",
    };
    assert.match(await call('scope', about), /id: Id\n.*brand Id of string/s);
    const completed = await call('complete', { ...about, position: { line: 3, character: 4 } });
    assert.match(completed, /^2 completions.\n.* loose: any \(unsafe: .*\n.* safe: number$/);
    assert.match(
      await call('type', { ...about, position: { line: 2, character: 6 } }),
      /Id is a brand of string. Get one from toId/,
    );
  });

  it('checks proposed edits, and blames only them', async () => {
    const edits = { 'src/id.ts': `${ID}export const first = [1][0]!;\n` };
    assert.match(
      await call('check', { edits }),
      /^[^\n]*\nsrc\/id.ts:5:\d+ warning unsafe\/non-null: .*\nThe compiler was not asked/,
    );
    assert.doesNotMatch(await call('check'), /unsafe|ERROR/);
  });

  it('finds a gap with progress, and queues it for the user', async () => {
    const progress: { progress: number; message?: string }[] = [];
    const found = await call(
      'gaps',
      { targets: ['src/age.ts#isAdult'] },
      { onprogress: (one: never) => progress.push(one) },
    );
    assert.match(found, /tested in test\/age.test.ts:\n1:\d+ not-infected .*Add a test where `age` /);
    assert.ok(progress.length > 1);
    assert.deepEqual(
      progress.map((one) => one.progress),
      progress.map((_, at) => at + 1),
    );
    assert.match(
      await call('health'),
      /^(?:attention|degraded): .*surviving-mutants.*Waiting for the user's decision/s,
    );
  });

  it('writes the test as a diff, and tries those that the agent proposes, with no file changed', async () => {
    const saved = project.read('test/age.test.ts');
    assert.match(
      await call('close', { targets: ['src/age.ts'] }),
      /^1 new test closes 1 of 1 gap[^]*^```diff$[^]*^\+.*isAdult\(18\)/m,
    );
    const prove = (text: string, file = 'test/age.test.ts') => call('prove', { file, text });
    assert.match(
      await prove(ageTest(AT_THE_BOUNDARY)),
      /^It passes, and closes 1 gap.*\nClosed: src\/age.ts:1 /,
    );
    assert.match(await prove(saved), /closes 0 gaps.*\nReached, and still open: src\/age.ts:1 /);
    const other = (body: string) =>
      `import { expect, it } from 'vitest';\nimport { isAdult } from '../../src/age';\nit('is new', async () => { ${body} });`;
    const proveNew = (body: string) => prove(other(body), 'test/more/new.test.ts');
    assert.match(await proveNew('expect(isAdult(18)).toBe(true)'), /closes 1 gap.*\n.*by is new$/);
    assert.match(
      await proveNew('expect(isAdult(18)).toBe(false)'),
      /^It fails on the code as it is.*\nis new: /,
    );
    assert.match(await proveNew("expect(isAdult('18')).toBe(true)"), /Does not compile, line 3: TS2345/);
    assert.match(
      await proveNew("(await import('node:fs')).rmSync('src/id.ts')"),
      /A test was stopped from changing `src\/id.ts`/,
    );
    assert.match(await proveNew('('), /^ERROR .*does not parse/);
    assert.match(await prove('', 'src/age.ts'), /^ERROR .*cannot be tried/);
    assert.deepEqual(
      [project.read('test/age.test.ts'), project.has('test/more'), project.has('src/id.ts')],
      [saved, false, true],
    );
  });

  it('sees a gap closed', async () => {
    project.write({ 'test/age.test.ts': ageTest(AT_THE_BOUNDARY) });
    assert.match(await call('gaps', { targets: ['src/age.ts'] }), /1 closed, 0 new/);
  });

  it('answers a query', async () => {
    assert.match(
      JSON.stringify(
        JSON.parse(await call('ask', { query: 'src/id.ts#toId, types, HEAD AS signature' })).object,
      ),
      /text: string/,
    );
  });

  it('gives the cause and the fix of a slip', async () => {
    assert.match(
      await call('validate', { file: '../other.ts', content: '' }),
      /^ERROR .*outside the project.*\nGive a path inside it/,
    );
    assert.match(await call('gaps', { targets: ['src/age.ts#isAdlt'] }), /^ERROR .*isAdult/s);
    assert.match(await call('ask', { query: 'nonsense' }), /^ERROR /);
  });

  it('ends the tests of a call that is cancelled, and goes on', async () => {
    const hang = `(await import('node:fs')).writeFileSync('../pid', String(process.pid)); await new Promise(() => setInterval(() => {}, 1000));`;
    project.write({ 'test/age.test.ts': `${ageTest()}\n${hang}` });
    const stop = new AbortController();
    const calling = call('gaps', { targets: ['src/age.ts'] }, { signal: stop.signal });
    while (!project.has('../pid') || project.read('../pid') === '') await sleep(50);
    stop.abort();
    await assert.rejects(calling);
    const isAlive = () => {
      try {
        return process.kill(Number(project.read('../pid')), 0);
      } catch {
        return false;
      }
    };
    while (isAlive()) await sleep(50);
    project.write({ 'test/age.test.ts': ageTest() });
    assert.match(await call('gaps', { targets: ['src/age.ts'] }), /^1 gap in 3 mutants/);
  });

  it('ends with its input', async () => {
    const { child, done } = project.start(['mcp']);
    child.stdin.end();
    assert.deepEqual(await done, { code: 0, stdout: '', stderr: '' });
  });
});
