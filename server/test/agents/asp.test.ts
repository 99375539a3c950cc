import assert from 'node:assert/strict';
import { BASELINE, blobRef, Host, sha256, type Frame } from './asp-host';

const FILES = {
  'src/a.ts': "import { b } from './b';\nexport const a = b;\n",
  'src/b.ts': 'export const b: any = 1;\n',
  'README.md': '# Hello\n',
  'logo.png': 'an image',
};
const CAST = { 'src/c.ts': '// é\nexport const c = 1 as number;\n' };

const places = ({ diagnostics }: Frame) =>
  diagnostics.map(({ code, location }: Frame) => `${code} ${location.path}`);
const shortfalls = ({ coverage }: Frame) =>
  [...coverage.degraded, ...coverage.unsupported].map(({ reason, detail }) => `${reason}: ${detail}`);
const failureOf = ({ error }: Frame) => [error.code, error.data.failClass];

describe('the ASP provider', () => {
  let host: Host;
  const start = (more = {}, grant = {}) => (host = new Host({ ...FILES, ...more })).start(grant);
  afterEach(async () => {
    host.child.stdin.end();
    assert.equal(await host.exited, 0);
  });

  it('goes through the lifecycle, and refuses what is out of turn', async () => {
    host = new Host(FILES);
    assert.deepEqual(failureOf(await host.evaluate(CAST)), [-32010, 'health']);
    assert.deepEqual(failureOf(await host.initialize('asp/9.0')), [-32014, 'contract']);
    const { result } = await host.initialize();
    assert.deepEqual(result.capabilities.check.comparisons, ['introduced', 'all']);
    assert.deepEqual(result.requestedPermissions, { read: ['**/*'], write: false, network: false });
    assert.deepEqual(failureOf(await host.evaluate(CAST)), [-32010, 'health']);
    assert.deepEqual(failureOf(await host.request('host/evaluateChangeset', {})), [-32601, 'contract']);
    assert.equal((await host.request('shutdown')).result, null);
    assert.deepEqual(failureOf(await host.initialize()), [-32600, 'contract']);
    host.send({ method: 'exit' });
    assert.equal(await host.exited, 0);
  });

  it('assesses what a change introduced, bound to what it read', async () => {
    await start();
    const { result } = await host.evaluate(CAST);
    assert.deepEqual(Object.keys(result).toSorted(), [
      'cache',
      'coverage',
      'diagnostics',
      'evidence',
      'provider',
      'status',
      'timing',
      'validAsOf',
    ]);
    assert.equal(result.status, 'complete');
    assert.deepEqual(result.coverage.covered, result.coverage.requested);
    const [{ code, severity, introduced, location }, ...others] = result.diagnostics;
    assert.deepEqual([code, severity, introduced, others], ['ts-oracle/unsafe/cast', 'warning', true, []]);
    assert.deepEqual(location, {
      path: 'src/c.ts',
      range: { start: { line: 1, char: 17 }, end: { line: 1, char: 28 } },
    });
    const after = blobRef(CAST['src/c.ts']);
    const canonical = `{"baseline":{"rev":"git:1","stampedAt":"${BASELINE.stampedAt}"},"changes":[{"after":"${after}","kind":"create","path":"src/c.ts"}]}`;
    const blobs = [after, blobRef(FILES['src/a.ts']), blobRef(FILES['src/b.ts'])].toSorted();
    assert.deepEqual(result.validAsOf, {
      baseline: BASELINE,
      changesetDigest: `sha256:${sha256(canonical)}`,
      blobs,
    });
    assert.deepEqual([...host.served].toSorted(), blobs);
  });

  it('lists what was there before only for "all", and only within the scope', async () => {
    await start();
    const found = async (more: object) => places((await host.evaluate(CAST, more)).result);
    const [any, cast] = ['ts-oracle/unsafe/any src/b.ts', 'ts-oracle/unsafe/cast src/c.ts'];
    assert.deepEqual(await found({ scope: 'workspace' }), [cast]);
    assert.deepEqual(await found({ scope: 'workspace', comparison: 'all' }), [any, cast]);
    assert.deepEqual(await found({ comparison: 'all' }), [cast]);
    assert.deepEqual(await found({ scope: { paths: ['src/b.ts'] }, comparison: 'all' }), [any]);
    assert.deepEqual(
      await found({ scope: 'workspace', comparison: 'all', rules: ['ts-oracle/unsafe/any'] }),
      [any],
    );
  });

  it('finds a cycle through a file that did not change, and blames no rename', async () => {
    await start();
    const cycle = await host.evaluate({ 'src/b.ts': `import './a';\n${FILES['src/b.ts']}` });
    assert.deepEqual(places(cycle.result), ['ts-oracle/graph/cycle src/b.ts']);
    const changes = [{ kind: 'rename', from: 'src/b.ts', path: 'lib/b.ts' }];
    const { result } = await host.evaluate({}, { changeset: { baseline: BASELINE, changes } });
    assert.deepEqual([result.status, result.diagnostics], ['complete', []]);
  });

  it("holds a change to the baseline's config", async () => {
    await start({ 'ts-oracle.json': '{ "checks": { "rules": { "unsafe/cast": "hint" } } }' });
    const { result } = await host.evaluate({ ...CAST, 'ts-oracle.json': '{ "exclude": ["src"] }' });
    assert.deepEqual(
      result.diagnostics.map(({ severity }: Frame) => severity),
      ['info'],
    );
    assert.match(JSON.stringify(result.evidence), /ts-oracle.json of the baseline/);
  });

  it('calls a syntax error a diagnostic, and a broken config an error', async () => {
    await start();
    const { result } = await host.evaluate({ 'src/c.ts': 'const = ;' });
    assert.deepEqual([result.status, places(result)], ['complete', ['ts-oracle/syntax/error src/c.ts']]);
    const unseen = await host.evaluate({ 'src/c.ts': 'const = ;' }, { rules: ['ts-oracle/unsafe/any'] });
    assert.equal(unseen.result.status, 'incomplete');
    host.files['ts-oracle.json'] = '{ "cheks": {} }';
    host.changeset({ other: '{ "cheks": {} }' });
    const broken = (await host.evaluate(CAST)).result;
    assert.equal(broken.status, 'error');
    assert.match(shortfalls(broken)[0], /cheks.*checks/);
  });

  it('says what it does not support', async () => {
    await start();
    for (const [more, status, detail] of [
      [{ comparison: 'resolved' }, 'unsupported', /resolved/],
      [{ diagnosticSources: ['eslint'] }, 'unsupported', /eslint/],
      [{ diagnosticSources: ['eslint', 'ts-oracle'] }, 'incomplete', /eslint/],
      [{ rules: ['ts-oracle/types/error'] }, 'unsupported', /compiler/],
      [{ rules: ['ts-oracle/unsafe/cast', 'other'] }, 'incomplete', /no rule other/],
    ] as const) {
      const { result } = await host.evaluate(CAST, more);
      assert.deepEqual([result.status, result.coverage.exhaustive], [status, false]);
      assert.match(result.coverage.unsupported[0].detail, detail);
      assert.equal(result.diagnostics.length, status === 'incomplete' ? 1 : 0);
    }
    assert.match(shortfalls((await host.evaluate({ 'tool.rb': 'pass' })).result)[0], /^unsupported: tool.rb/);
  });

  it('is incomplete for each blob that it could not have, and reports the rest', async () => {
    const [tsconfig, forged] = ['{ "include": [] }', 'export const d = 1;'];
    await start({ 'tsconfig.json': tsconfig }, { read: ['**/*', '!secret/**'] });
    host.intercept = ({ params }) =>
      [FILES['src/a.ts'], tsconfig].some((text) => params.blobs?.includes(blobRef(text)))
        ? { error: { code: -32015, message: 'It is gone', data: { failClass: 'health' } } }
        : undefined;
    const changeset = host.changeset({ ...CAST, 'src/d.ts': forged, 'secret/e.ts': 'export const e = 1;' });
    host.blobs.set(blobRef(forged), 'export const other = 1;');
    const { result } = await host.evaluate({}, { changeset });
    assert.deepEqual([result.status, places(result)], ['incomplete', ['ts-oracle/unsafe/cast src/c.ts']]);
    const said = shortfalls(result).toSorted().join('\n');
    assert.match(
      said,
      /secret\/e.ts.*grant.*\n.*a.ts.*It is gone\n.*d.ts.*hash.*\n.*tsconfig.json.*It is gone$/,
    );
    assert.deepEqual(result.validAsOf.blobs, [...host.served].toSorted());
    assert.ok(!host.served.has(blobRef('export const e = 1;')));
  });

  it('is incomplete if the tree was cut short, or granted in part', async () => {
    await start({}, { read: ['src/**', 'ts-oracle.json'] });
    assert.equal((await host.evaluate(CAST)).result.status, 'complete');
    assert.match(
      shortfalls((await host.evaluate(CAST, { scope: 'workspace' })).result)[0],
      /part of the workspace/,
    );
    host.intercept = ({ params }) =>
      params.baseline ? { result: { entries: [], truncated: true } } : undefined;
    const { status, coverage } = (await host.evaluate(CAST)).result;
    assert.deepEqual([status, coverage.truncated], ['incomplete', true]);
  });

  for (const [read, status] of [
    [['**/*', '!**/.env', '!**/*.pem', '!**/node_modules/**'], 'complete'],
    [['**/*', '!src/hidden.ts'], 'incomplete'],
    [['**/*', '!vendor/**'], 'incomplete'],
  ] as const) {
    it(`is ${status} for the workspace under the grant ${read.join(' ')}`, async () => {
      await start({}, { read });
      assert.equal((await host.evaluate(CAST, { scope: 'workspace' })).result.status, status);
    });
  }

  it('does not take a config that it may not see for none', async () => {
    await start({}, { read: ['src/**'] });
    assert.match(shortfalls((await host.evaluate(CAST)).result)[0], /grant does not cover ts-oracle.json/);
  });

  it('claims no path in which nothing is checked', async () => {
    await start({ 'ts-oracle.json': '{ "exclude": ["gen"] }', 'gen/x.ts': '', 'tool.rb': '' });
    const scope = { paths: ['src', 'gen/x.ts', 'nope', 'tool.rb'] };
    const said = shortfalls((await host.evaluate({}, { scope, comparison: 'all' })).result);
    assert.deepEqual(
      said.map((one) => one.split(': ')[1]),
      ['gen/x.ts', 'nope', 'tool.rb'],
    );
  });

  it('refuses a changeset that does not fit its baseline', async () => {
    await start();
    const after = blobRef('');
    for (const changes of [
      [{ kind: 'create', path: '../up.ts', after }],
      [{ kind: 'create', path: 'src/a.ts', after }],
      [{ kind: 'create', path: 'src/new.ts' }],
      [{ kind: 'modify', path: 'src/a.ts', before: after, after }],
      [{ kind: 'delete', path: 'src/none.ts' }],
      [
        { kind: 'delete', path: 'src/a.ts' },
        { kind: 'modify', path: 'src/a.ts', after },
      ],
    ]) {
      const answer = await host.evaluate({}, { changeset: { baseline: BASELINE, changes } });
      assert.deepEqual(failureOf(answer), [-32013, 'input'], JSON.stringify(changes));
    }
    assert.deepEqual(failureOf(await host.evaluate(CAST, { configuration: { x: 1 } })), [-32602, 'input']);
    host.send({ method: 'workspace/baselineChanged', params: { baseline: { rev: 'git:2' } } });
    assert.deepEqual(failureOf(await host.evaluate(CAST)), [-32011, 'health']);
  });

  it('can be cancelled while it waits for the host, and goes on', async () => {
    await start();
    host.intercept = () => {
      host.send({ method: '$/cancelRequest', params: { id: host.lastId } });
      return 'never';
    };
    assert.deepEqual(failureOf(await host.evaluate(CAST)), [-32016, 'health']);
    assert.deepEqual(
      host.heard.map(({ method }) => method),
      ['workspace/listTree', '$/cancelRequest'],
    );
    host.intercept = () => undefined;
    assert.equal((await host.evaluate(CAST)).result.status, 'complete');
  });

  it('keeps to the time that it is granted', async () => {
    await start({}, { resourceLimits: { wallclockMs: 50 } });
    host.intercept = () => 'never';
    const { result } = await host.evaluate(CAST);
    assert.deepEqual(
      [result.status, shortfalls(result)],
      ['incomplete', ['timed-out: The grant allows 50 ms.']],
    );
  });

  it('answers a line that is no message, and does not wait for an answer that it lost', async () => {
    await start();
    host.child.stdin.write('Content-Length: 2\r\n\r\n[]\n');
    await host.request('other');
    assert.deepEqual(
      host.heard.map((frame) => [frame.id, ...failureOf(frame)]),
      [
        [null, -32700, 'contract'],
        [null, -32600, 'contract'],
      ],
    );
    host.intercept = () => ({ result: 'x'.repeat(33 * 2 ** 20) });
    assert.match(shortfalls((await host.evaluate(CAST)).result)[0], /longer than 32 MiB/);
  });
});
