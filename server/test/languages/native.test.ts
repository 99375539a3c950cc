import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { findProgram } from '../../src/files';
import { hasEnded } from '../../src/storage';
import { eventually } from '../lsp/editor';
import { checkJson, listed, withCheckers } from '../support/checks';
import { Project, REPOSITORY } from '../support/project';

const CARGO = { 'Cargo.toml': '[package]\nname = "shop"\nedition = "2021"\n' };

const python = (config: Record<string, string>) => ({
  files: { ...config, 'cart.py': 'from tax import rate\n\ntotal: int = rate()\n' },
  file: 'tax.py',
  text: 'old: int = "wrong"\n\ndef rate() -> int:\n    return 1\n',
  breaking: (text: string) => text.replace('-> int', '-> str').replace('1', '"1"'),
  expected: ['native/error cart.py:3'],
});

/** Each file has an old problem. The edit breaks another file, or adds a warning. */
const CHECKERS = {
  cargo: {
    files: {
      ...CARGO,
      'src/lib.rs':
        'pub mod tax;\npub fn total() -> u8 { tax::rate() }\npub const A: &str = include_str!("a.bin");\n',
      'src/a.bin': 'a',
    },
    file: 'src/tax.rs',
    text: 'pub fn old() { let unused = 1; }\npub fn rate() -> u8 { 1 }\n',
    breaking: (text: string) => text.replace('u8', 'u16'),
    expected: ['native/error src/lib.rs:2'],
  },
  'go vet': {
    files: {
      'go.mod': 'module example.com/shop\n\ngo 1.22\n',
      'cart/cart.go': 'package cart\n\nimport "example.com/shop/tax"\n\nvar Total int = tax.Rate()\n',
    },
    file: 'tax/tax.go',
    text: 'package tax\n\nimport "fmt"\n\nfunc Old() { fmt.Printf("%d", "a") }\nfunc Rate() int { return 1 }\n',
    breaking: (text: string) => text.replace('int { return', 'int8 { fmt.Printf("%s", 1); return'),
    expected: ['native/error cart/cart.go:5', 'native/warning tax/tax.go:6'],
  },
  mypy: python({ 'pyproject.toml': '[tool.mypy]\npretty = true\n' }),
  pyright: python({ 'pyrightconfig.json': '{}' }),
};

function committed(files: Record<string, string>) {
  const project = new Project(files, { vitest: null, name: 'my project' });
  project.link('node_modules/pyright', path.join(REPOSITORY, 'node_modules/pyright'));
  project.commit();
  return withCheckers(project);
}

describe('check --native (matrix)', () => {
  for (const [name, { files, file, text, breaking, expected }] of Object.entries(CHECKERS)) {
    it(`reports what ${name} finds only after the change, and leaves the project alone`, async () => {
      const project = committed({ ...files, [file]: text });
      const check = async (...args: string[]) => {
        const result = await checkJson(project, 'check', ...args);
        assert.deepEqual(result.coverage.gaps, []);
        return listed(result);
      };
      project.write({ [file]: `\n\n${text}` });
      assert.deepEqual(await check('--native'), []);
      assert.match((await check('--native', '--all')).join(), /^old native\/\w+ \S*tax\.\w+:\d$/);
      project.write({ [file]: breaking(text) });
      assert.deepEqual([await check(), await check('--native')], [[], expected]);
      project.git('add', '.');
      project.write({ [file]: text });
      assert.deepEqual(await check('--native', '--staged'), expected);
      assert.equal(
        project.git('status', '--short', '--ignored'),
        `MM ${file}\n!! .ts-oracle/\n!! node_modules/\n`,
      );
    });

    it(`says how to install ${name}`, async function () {
      if (name === 'go vet' && existsSync('/usr/local/go/bin/go')) this.skip();
      const project = committed(files).onNewMachine();
      project.delete('node_modules');
      project.link('../bin/git', findProgram('git')!);
      project.write({ [file]: text });
      const { code, coverage } = await checkJson(
        project.withVariables({ PATH: project.path('../bin') }),
        'check',
        '--native',
      );
      assert.equal(code, 2);
      assert.match(
        coverage.gaps[0].reason,
        /^\w+ is not installed, or not on the PATH\. (?:Install|Run "pip install)/,
      );
    });
  }

  for (const [name, files, edit] of [
    ['mypy', { 'mypy.ini': '[mypy]\n', 'old.py': 'print "a"\n' }, { 'a.py': 'a: int = "b"\n' }],
    [
      'go vet',
      { 'go.mod': 'module a\n\ngo 1.22\n', 'b/b.go': 'package b\n\nvar B int = ""\n' },
      { 'a.go': 'package a\n\nimport _ "a/b"\n\nvar A = nope\n' },
    ],
    [
      'cargo',
      {
        'Cargo.toml': `${CARGO['Cargo.toml']}[workspace]\n[dependencies]\nb = { path = "b" }\n`,
        'b/Cargo.toml': '[package]\nname = "b"\n',
        'b/src/lib.rs': 'pub const B: u8 = "";',
        'src/lib.rs': '',
      },
      { 'src/lib.rs': 'pub const A: u8 = "";' },
    ],
    [
      'go vet, in one package,',
      { 'go.mod': 'module a\n\ngo 1.22\n', 'a.go': 'package a\n\nvar A int = ""\n' },
      { 'b.go': 'package a\n\nvar B int = ""\n' },
    ],
    [
      'cargo, in one crate,',
      { ...CARGO, 'src/lib.rs': 'mod a;\nuse gone::Gone;\n', 'src/a.rs': '' },
      { 'src/a.rs': 'fn unused() {}\n' },
    ],
  ] as const) {
    it(`is incomplete where an older error keeps ${name} from a changed file`, async () => {
      const project = committed(files);
      project.write(edit);
      const { status, coverage } = await checkJson(project, 'check', '--native');
      assert.deepEqual([status, coverage.gaps.at(-1)!.path], ['incomplete', Object.keys(edit)[0]]);
      assert.match(coverage.gaps.at(-1)!.reason, /^An older error kept its checker from it/);
    });
  }

  for (const [name, files, file, lines] of [
    ['mypy', { 'mypy.ini': '[mypy]\n' }, 'a.py', ['a = ("é😀", nope)', 'b = ("é😀", nope)']],
    ['pyright', { 'pyrightconfig.json': '{}' }, 'a.py', ['a = ("é😀", nope)', 'b = ("é😀", nope)']],
    [
      'go vet',
      { 'go.mod': 'module a\n\ngo 1.22\n' },
      'a.go',
      ['package a; func A(a int) { _ = "é😀"; a = a }', 'func B(a int) { _ = "é😀"; a = a }'],
    ],
    [
      'cargo',
      CARGO,
      'src/lib.rs',
      ['const A: (&str, u8) = ("é😀", nope);', 'const B: (&str, u8) = ("é😀", nope);'],
    ],
  ] as const) {
    it(`gives the columns of ${name} in UTF-16 units`, async () => {
      const project = committed(files);
      project.write({ [file]: `\uFEFF${lines.join('\r\n')}\r\n` });
      const { findings } = await checkJson(project, 'check', '--native');
      assert.deepEqual(
        findings.map(({ range }) => range.start),
        lines.map((text, at) => ({ line: at + 1, column: text.search(/nope|a = a/) + 1 })),
      );
      for (const { range } of findings)
        assert.match(
          lines[range.start.line - 1].slice(range.start.column - 1, range.end.column - 1),
          /^(?:nope\)?|a = a \})$/,
        );
    });
  }

  it('says that go vet has not read a file of another platform', async () => {
    const project = committed({ 'go.mod': 'module a\n\ngo 1.22\n', 'gone.go': 'package a\n' });
    project.delete('gone.go');
    project.write({ 'a b.go': 'package a\n\nvar B = 1\n', 'a_plan9.go': 'package a\n\nvar A int = ""\n' });
    const { status, coverage } = await checkJson(project, 'check', '--native');
    assert.deepEqual([status, coverage.gaps.map((gap) => gap.path)], ['clean', ['a_plan9.go']]);
    assert.match(coverage.gaps[0].reason, /another platform/);
  });

  it('downloads nothing, and says so', async () => {
    const project = committed({
      'go.mod': 'module a\n\ngo 1.22\n\nrequire example.invalid/b v1.0.0\n',
      'Cargo.toml': `${CARGO['Cargo.toml']}[dependencies]\nno-such-crate-here = "1"\n`,
    });
    project.write({ 'a.go': 'package a\n\nimport _ "example.invalid/b"\n', 'src/lib.rs': '' });
    const { status, findings, coverage } = await checkJson(project, 'check', '--native');
    assert.deepEqual([status, findings], ['incomplete', []]);
    assert.match(coverage.gaps[0].reason, /run "go mod download" first/);
    assert.doesNotMatch(coverage.gaps[0].reason, /downloading/);
    assert.match(coverage.gaps[1].reason, /offline.*run "cargo fetch" first/s);
  });

  it('says that no checker is configured, and does not repeat a syntax error', async () => {
    const project = committed({ 'api/mypy.ini': '[mypy]\n' });
    project.write({ 'api/a.py': 'a = = 1\n', 'b.py': '' });
    const result = await checkJson(project, 'check', '--native');
    assert.deepEqual(listed(result), ['syntax/error api/a.py:1']);
    assert.match(result.coverage.gaps.at(-1)!.reason, /^No config of Pyright or mypy/);
  });

  it('runs a build script only in a copy, and ends it even when killed', async () => {
    const project = committed({ ...CARGO, 'src/lib.rs': '', 'data.txt': 'kept' });
    const [pidFile, temp] = [project.path('../pid'), project.path('../temp')];
    mkdirSync(temp);
    project.write({
      'build.rs': `fn main() {
        std::fs::remove_file("data.txt").unwrap();
        std::fs::write(${JSON.stringify(pidFile)}, std::process::id().to_string()).unwrap();
        std::thread::sleep(std::time::Duration::from_secs(120));
      }`,
    });
    const { child, done } = project.withVariables({ TMPDIR: temp }).start(['check', '--native']);
    await eventually(() => assert.ok(Number(readFileSync(pidFile, 'utf8')) > 0));
    child.kill('SIGKILL');
    await done;
    await eventually(() => assert.ok(hasEnded(Number(readFileSync(pidFile, 'utf8')))));
    assert.equal(project.read('data.txt'), 'kept');
    project.write({ 'build.rs': 'fn main() {}' });
    assert.equal((await checkJson(project, 'check', '--native')).status, 'clean');
    assert.deepEqual(readdirSync(temp), []);
  });
});
