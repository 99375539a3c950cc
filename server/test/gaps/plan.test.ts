import assert from 'node:assert/strict';
import { parseTarget, planFile, type Target } from '../../src/gaps';
import { outline, parseSource } from '../../src/syntax';

const plan = (text: string, part: Omit<Target, 'path'> = {}) =>
  planFile({ file: 'a.ts', text, parts: [part], firstSwitch: 0 });

describe('the outline', () => {
  it('has each top-level function and method under a name of its own', () => {
    const text = `
      export function a() { function inner() {} }
      export const b = wrap(() => 1, () => 2), c = function () {};
      class D { e = () => 1; #f() {} get g() { return 1 } set g(v) {} static h() {} h() {} }
      const i = { j() {}, 'k-l': () => 1 };
      namespace M { export function n() {} }
      exports.o = () => 1;
      (function () { function p() {} })();
      export default () => 1;`;
    assert.deepEqual(
      outline(parseSource('a.ts', text)).map(({ name }) => name),
      [
        'a',
        'b',
        'c',
        'D.e',
        'D.#f',
        'D.get g',
        'D.set g',
        'D.h',
        'D.h~2',
        'i.j',
        'i.k-l',
        'M.n',
        'exports.o',
        'p',
        'default',
      ],
    );
  });
});

describe('a target', () => {
  const text =
    'const a = () => 1 > 2;\nclass Cart {\n  add() { return 1 === 2 }\n  get size() { return true }\n}\n';
  const symbols = (part: Omit<Target, 'path'>) => [
    ...new Set(plan(text, part).mutants.map(({ mutant }) => mutant.symbol)),
  ];

  it('selects lines, a function, a method or a class', () => {
    assert.deepEqual(symbols({ lines: { from: 3, to: 3 } }), ['Cart.add']);
    assert.deepEqual(symbols({ symbol: 'a' }), ['a']);
    assert.deepEqual(symbols({ symbol: 'size' }), ['Cart.get size']);
    assert.deepEqual(symbols({ symbol: 'Cart' }), ['Cart.add', 'Cart.get size']);
  });

  it('is read from its text, unless a file has that very name', () => {
    assert.deepEqual(
      parseTarget('src/[id].ts:3-9', () => false),
      { path: 'src/[id].ts', lines: { from: 3, to: 9 } },
    );
    assert.deepEqual(
      parseTarget('C:\\a.ts:3', () => false),
      { path: 'C:\\a.ts', lines: { from: 3, to: 3 } },
    );
    assert.deepEqual(
      parseTarget('a.ts#Cart.#add', () => false),
      { path: 'a.ts', symbol: 'Cart.#add' },
    );
    assert.deepEqual(
      parseTarget('a.js#b.js', () => true),
      { path: 'a.js#b.js' },
    );
  });
});

describe('the ignore comment', () => {
  const ignored = (text: string) =>
    plan(text).mutants.flatMap((planned) =>
      'verdict' in planned ? `${planned.mutant.label}: ${planned.verdict.reason}` : [],
    );

  it('covers the named operators in the next statement alone', () => {
    const text =
      '// ts-oracle-ignore equality, boolean: only logged\r\nif (a === b) {\n  c = true;\n}\nd = e === f;';
    assert.deepEqual(ignored(text), ['=== → !==: only logged', 'true → false: only logged']);
  });

  it('covers a member or a field, and nothing past the end of its block', () => {
    assert.deepEqual(ignored('x = {\n/* ts-oracle-ignore boolean: why */\na: true,\nb: false }'), [
      'true → false: why',
    ]);
    assert.deepEqual(ignored('{ a;\n// ts-oracle-ignore boolean: why\n}\nb = true'), []);
  });

  it('has no effect without a reason or on an unknown operator, and says so', () => {
    const text =
      '// ts-oracle-ignore boolean\na = true;\n// ts-oracle-ignore bolean: why\nb = true;\n// ts-oracle-ignore unsafe/any: why\nc;';
    assert.deepEqual(ignored(text), []);
    assert.deepEqual(plan(text).notes, [
      'a.ts:1: this comment has no effect, as it gives no reason after a colon.',
      'a.ts:3: this comment has no effect on "bolean", which is no operator. The nearest is "boolean".',
    ]);
  });
});
