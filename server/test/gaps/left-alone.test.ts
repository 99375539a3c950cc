import assert from 'node:assert/strict';
import { plan } from '../support/faithful';
import { mutantsOf } from '../support/mutants';

/** Each text has `a + 1` where it is to be mutated, and `b - 1` where it is not. */
function itMutatesOnlySums(texts: string[]) {
  for (const text of texts)
    it(text, () => {
      const arithmetic = mutantsOf(text).filter(({ operator }) => operator === 'arithmetic');
      assert.deepEqual(
        arithmetic.map(({ label }) => label),
        (text.match(/a \+ 1/g) ?? []).map(() => '+ → -'),
      );
    });
}

function itHasNoMutants(texts: string[]) {
  for (const text of texts) it(text, () => assert.deepEqual(mutantsOf(text), []));
}

describe('in-source tests are left alone', () => {
  const TEST = "it('a', () => b - 1)";
  itHasNoMutants([
    ...[
      'import.meta.vitest != null',
      'undefined !== import.meta.vitest',
      "typeof import.meta.vitest !== 'undefined'",
      "typeof import.meta.vitest === 'object'",
      'Boolean(import.meta.vitest)',
      '!!(import.meta as any).vitest',
      "env === 'test' && import.meta.vitest",
    ].map((condition) => `if (${condition}) { ${TEST} }`),
    `import.meta.vitest?.${TEST}`,
    `import.meta.vitest!.describe.each([1])('a', () => b - 1)`,
    `import.meta.vitest && ${TEST}`,
    `!import.meta.vitest || ${TEST}`,
    `import.meta.vitest ? ${TEST} : null`,
    `const api = import.meta.vitest; if (api) { ${TEST} }`,
    `const { it } = import.meta.vitest ?? {}; if (it) ${TEST}`,
    `const api = import.meta.vitest; const it = api?.it; it?.('a', () => b - 1)`,
    `const isLive = !import.meta.vitest; if (!isLive) ${TEST}`,
  ]);

  describe('and not the code beside them', () =>
    itMutatesOnlySums([
      'if (import.meta.vitest) f(b - 1); else f(a + 1)',
      'if (import.meta.vitest == null) f(a + 1); else f(b - 1)',
      'if (import.meta.vitest || debug) f(a + 1)',
      '!import.meta.vitest && f(a + 1)',
      'import.meta.vitest ?? f(a + 1)',
      'x = import.meta.vitest ? b - 1 : a + 1',
      'function f() { g(a + 1); if (!import.meta.vitest) return; g(b - 1); function h() { a + 1 } }',
      'const { test } = import.meta.vitest ?? {}; function f(test) { test(a + 1) } test?.(b - 1)',
      'const { it } = import.meta.vitest ?? {}; for (const it of all) it.add(a + 1)',
      'const now = import.meta.vitest?.vi.fn() ?? real; now(a + 1)',
    ]));
});

describe('calls that a runner hoists are left alone', () => {
  itHasNoMutants([
    "jest.mock('./a', () => ({ b: b - 1 }), { virtual: true })",
    "jest.unmock('./a').resetModules(); jest.enableAutomock()",
    "import { jest as j } from '@jest/globals'; j.mock('./a')",
    "import * as globals from '@jest/globals'; globals.jest.deepUnmock('./a')",
    "const NAME = 'a'; jest.mock('./a', () => NAME)",
    "const { a } = await vi.hoisted(async () => ({ a: 'a' })); vitest.mock(import('./a'))",
    "export function setUp() { vi.mock('./a') }",
  ]);

  describe('and not the code beside them', () =>
    itMutatesOnlySums([
      "function f() { jest.mock('./a', () => b - 1); return a + 1 }",
      "const mockSum = a + 1, key = a + 1; jest.mock('./a', () => ({ key: mockSum }))",
      "const sum = a + 1; vi.mock('./a', () => sum)",
      'server.mock(a + 1); jest.fn(() => a + 1)',
    ]));

  it("so a user's own mutant that changes or adds one gets no switch", () => {
    const text = "jest.mock('./a'); f(1); g(2);";
    const changes = [
      ["'./a'", "'./b'"],
      ['f(1)', "jest.mock('./c')"],
      ['g(2)', 'g(3)'],
    ];
    const authored = plan(text, 'a.js', changes).mutants.filter(
      ({ mutant }) => mutant.operator === 'authored',
    );
    assert.deepEqual(
      authored.map((planned) => 'switch' in planned && planned.switch !== undefined),
      [false, false, true],
    );
  });
});
