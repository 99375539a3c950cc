import assert from 'node:assert/strict';
import { checkTexts, listed } from '../support/checks';

const ON_WINDOWS = 'if sys.platform == "win32":\n  import a\n';
const cyclesIn = async (before: string, after: string, b = ON_WINDOWS) =>
  listed(await checkTexts({ 'a.py': before, 'b.py': b }, { 'a.py': after, 'b.py': b }));

describe('a cycle between Python modules, one of which imports only on Windows', () => {
  for (const [branch, isCycle] of [
    ['if sys.platform == "win32"', true],
    ["if sys.platform == 'linux'", false],
    ['if sys.platform != "win32"', false],
    ['if sys.platform != "darwin"', true],
    ['if sys.platform.startswith("win")', true],
    ['if sys.platform.startswith(("linux", "freebsd"))', false],
    ['if not sys.platform.startswith("win")', false],
    ['if sys.platform in ("cygwin", "win32")', true],
    ['if sys.platform not in {"cygwin", "win32"}', false],
    ['if sys.platform in (\n  "linux",  # Why.\n)', false],
    ['if sys.platform in "win32 cygwin"', true],
    ['if sys.platform in "win32-cygwin"', true],
    ['if "linux" in sys.platform', false],
    ['if "linux" == sys.platform', false],
    ['if platform.system().lower() != "windows"', false],
    ['if sys.platform in SUPPORTED', true],
    ['if sys.platform == name', true],
    ['if os.name == "posix"', false],
    ['if os.name == "nt"', true],
    ['if platform.system() == "Darwin"', false],
    ['if fast and (os.name == "posix")', false],
    ['if fast or os.name == "posix"', true],
    ['if not (fast and os.name == "nt")', true],
    ['if os.name == "nt": pass\nelse', false],
    ['if os.name == "nt": pass\nelif fast', false],
    ['if fast: pass\nelif os.name == "nt": pass\nelse', false],
    ['if os.name == "posix": pass\nelif fast: pass\nelse', true],
    ['if os.name == "posix":\n if fast', false],
  ] as const)
    it(`is ${isCycle ? 'reported' : 'none'} under ${JSON.stringify(branch)}`, async () => {
      const line = branch.split('\n').length + 1;
      assert.deepEqual(
        await cyclesIn('', `${branch}:\n  import b\n`),
        isCycle ? [`graph/cycle a.py:${line}`] : [],
      );
    });

  it('is new where only another platform had the import, and is shown at the import for Windows', async () => {
    const before = 'if os.name == "posix":\n  import b\n';
    assert.deepEqual(await cyclesIn(before, `${before}else:\n  import b\n`), ['graph/cycle a.py:4']);
  });

  it('is inherited where the test is reworded in a way that cannot be read', async () => {
    assert.deepEqual(
      await cyclesIn('if os.name == "nt":\n  import b\n', 'if WINDOWS:\n  import b\n', 'import a\n'),
      [],
    );
  });

  it('is inherited where Windows had it', async () => {
    assert.deepEqual(await cyclesIn('if os.name == "nt":\n  import b\n', 'import b\n'), []);
  });
});

describe('a cycle between Python modules on a rare platform', () => {
  it('is reported', async () => {
    const [a, b] = ['b', 'a'].map((name) => `if sys.platform.startswith("freebsd"):\n  import ${name}\n`);
    assert.deepEqual(await cyclesIn('', a, b), ['graph/cycle a.py:2']);
  });

  it('is none where the other import is for all other platforms', async () => {
    const b = 'if sys.platform not in ("win32", "cygwin"):\n  import a\n';
    assert.deepEqual(await cyclesIn('', 'if sys.platform in ("win32", "cygwin"):\n  import b\n', b), []);
  });
});
