import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import vm from 'node:vm';
import { transformSync } from 'esbuild';
import * as fc from 'fast-check';
import { classifyResult } from '../../src/gaps/run/classify';
import { applied, runnableIn } from '../support/mutants';

const provenIn = (source: string, file?: string) =>
  runnableIn(source, file).filter(({ facts }) => facts.equivalence && !facts.proof);

const NUMBERS = [0, -0, 1, -1, 2.5, 5, 100, 101, NaN, Infinity, -Infinity];
const TEXTS = ['', 'a', 'ab', 'abb', 'bab', ' a ', '#'];
const ANYTHING = [...NUMBERS, ...TEXTS, '5', null, undefined, true, [], [1], {}];

/** What the exported `f` gives for each pair of inputs. */
function behaviourOf(source: string, inputs: unknown[]) {
  const module = { exports: {} as { f: (...given: unknown[]) => unknown } };
  vm.runInThisContext(`(module) => { ${transformSync(source, { loader: 'ts', format: 'cjs' }).code} }`)(
    module,
  );
  const attempt = (a: unknown, b: unknown) => {
    try {
      return inspect(module.exports.f(a, b));
    } catch (error) {
      return (error as Error).name;
    }
  };
  return inputs.flatMap((a) => inputs.map((b) => attempt(a, b)));
}

function assertHolds(source: string, inputs: unknown[]) {
  const proven = provenIn(source);
  const original = proven.length > 0 && behaviourOf(source, inputs);
  for (const { mutant } of proven)
    assert.deepEqual(behaviourOf(applied(source, mutant), inputs), original, `${mutant.label} in ${source}`);
  return proven.map(({ mutant }) => mutant.label);
}

const onNumbers = (body: string) => `export function f(a: number, b: number) { ${body} }`;
const onTexts = (body: string) => `export function f(a: string, b: string) { ${body} }`;
const guarded = (helper: string, call = 'g(`${a}`)') =>
  `function g(x: string${helper.startsWith('=') ? ' ' : ') '}${helper}\nexport function f(a: string) { return ${call} }`;
const FILL = 'const out = Array.from({ length: n }); for (let i = 0; i < n; i++)';

describe('a proof that a mutant is equivalent', () => {
  const cases: [source: string, inputs: unknown[], ...labels: string[]][] = [
    [onNumbers('return a > 100 ? 100 : a'), NUMBERS, '> → >='],
    [onNumbers('if (a < 1) return 1; if (a > 100) return 100; return a'), NUMBERS, '< → <=', '> → >='],
    [onNumbers('if (a >= 5) a = 5; return a'), NUMBERS, '>= → >'],
    [`const FREE = 5; ${onNumbers('return a > FREE ? 10 + (a - FREE) * 2 : 10')}`, NUMBERS, '> → >='],
    [onNumbers('const d = Math.abs(a - b); return d > 0 ? d : 0'), NUMBERS, '> → >='],
    [onTexts('return a.length > b.length ? a.length : b.length'), TEXTS, '> → >='],
    [onTexts('let most = 0; if (a.length > most) most = a.length; return most'), TEXTS, '> → >='],
    [onTexts('return a < b ? a : b'), TEXTS, '< → <='],
    [onTexts(`const n = a.length; ${FILL} out[i] = a[i]; return out`), TEXTS, 'drop field length'],
    [onTexts('return /ab+/.test(a)'), TEXTS, 'regex b+ → b'],
    [`const B = /b+a/; ${onTexts('return B.test(a)')}`, TEXTS, 'regex b+ → b'],
    [onTexts('a = a.trim(); return a.indexOf(b) !== -1'), TEXTS, 'indexOf → lastIndexOf'],
    [onTexts('return a.match(/a*(b)?/) || []'), ANYTHING, '[] → ["mutant"]'],
    [onTexts('const all = [0]; return (all.push(1), all)'), TEXTS, 'all.push(1) → undefined'],
    [
      guarded("{ if (typeof x !== 'string') throw new Error('no'); return x }"),
      ANYTHING,
      "typeof x !== 'string' → false",
      "'no' → ''",
    ],
    [
      guarded('{ if (x === null || x === undefined) return; return x }'),
      ANYTHING,
      'x === null || x === undefined → false',
      '|| → &&',
    ],
    [guarded('{ return x?.length }'), ANYTHING, 'drop ?. after x'],
    [guarded("= 'none') { return x }"), ANYTHING, "'none' → ''"],
    [
      'const g = (n: number) => { if (n < 0) return; return n }; export const f = () => g(1) + g(2)',
      [0],
      'n < 0 → false',
      '< → <=',
    ],
  ];
  for (const [source, inputs, ...labels] of cases)
    it(`holds for ${source}`, () => assert.deepEqual(assertHolds(source, inputs), labels));

  const GUARD = '{ if (x === undefined) return 0; return 1 }';
  for (const [why, source, file] of [
    ['-0 differs from 0', onNumbers('return a < b ? a : b')],
    ['-0 differs from 0', onNumbers('return a < 0 ? -a : a')],
    ['-0 differs from 0', onNumbers('return a > 0 ? a : 0')],
    ['a product can be -0', onTexts('const n = -1 * a.length; return n < 0 ? n : 0')],
    ['the branches differ', onNumbers('return a > 5 ? a + 1 : 5')],
    ['a branch has an effect', onNumbers('if (a > 5) { b++; return 5 } return a')],
    ['a text can equal a number', 'export const f = (a) => (a > 5 ? 5 : a)'],
    ['a default is no type', 'export const f = (a = 1) => (a > 5 ? 5 : a)', 'a.js'],
    ['any can be a text', 'export const f = (a: any) => { const n: number = a; return n > 5 ? 5 : n }'],
    ['a cast proves nothing', 'export const f = (a: unknown) => ((a as number) > 5 ? 5 : (a as number))'],
    ['a caller casts', `${onNumbers('return a > 5 ? 5 : a')} export const g = (s: any) => f(s, 1)`],
    ['a getter runs again', 'export const f = (o: { n: number }) => (o.n > 5 ? 5 : o.n)'],
    ['a setter runs', 'export const f = (o: { n: number }, a: number) => { if (a > 5) o.n = 5 }'],
    ['a length can be a getter', 'export const f = (a: Sized) => (a.length > 5 ? 5 : a.length)'],
    ['a write changes the type', onNumbers('a = g(); return a > 5 ? 5 : a')],
    ['a pattern writes', onNumbers('[a] = g(); return a > 5 ? 5 : a')],
    ['arguments writes', onNumbers("arguments[0] = '5'; return a > 5 ? 5 : a")],
    ['the name is shadowed', onNumbers('if (a > 5) { const a = b; return a } return 5')],
    ['Math is shadowed', 'export const f = (Math: M) => { const n = Math.abs(1); return n > 5 ? 5 : n }'],
    ['other files call it', `export function g(x: string) ${GUARD} g('a')`],
    ['other files call it', `function g(x: string) ${GUARD} g('a'); export { g }`],
    ['other scripts call it', `function g(x: string) ${GUARD} g('a')`],
    ['it is handed on', guarded(GUARD, "[g('a'), a.split('').map(g)]")],
    ['a caller passes what it was given', guarded(GUARD, 'g(a)')],
    ['a caller casts', guarded(GUARD, "[g('a'), g(undefined as unknown as string)]")],
    ['a caller leaves it out', guarded(GUARD, "[g('a'), g()]")],
    ['a caller spreads', guarded(GUARD, "[g('a'), g(...a)]")],
    ['eval may call it', guarded(GUARD, "[g('a'), eval(a)]")],
    ['a number can be NaN', 'const g = (n) => (n ? 1 : 2); export const f = (a) => g(Math.abs(a))'],
    ['the condition has an effect', 'export const f = (g) => ([g()] ? 1 : 2)'],
    [
      'the loop can end early',
      onTexts(`const n = a.length; ${FILL} { if (b) break; out[i] = 1 } return out`),
    ],
    ['the loop reads the array', onTexts(`const n = a.length; ${FILL} out[i] = out.length; return out`)],
    ['the size can be a fraction', onNumbers(`const n = a; ${FILL} out[i] = 1; return out`)],
    ['the match is used', onTexts('return /ab+/.exec(a)')],
    ['the pattern is exported', `export const B = /ab+/; ${onTexts('return B.test(a)')}`],
    ['the search goes on from the match', `const B = /ab+/g; ${onTexts('return B.test(a)')}`],
    ['more follows the quantifier', onTexts('return /^ab+$/.test(a)')],
    ['the pattern can fail', onTexts('return a.match(/^a*$/) || []')],
    ['the place is used', onTexts('return a.indexOf(b) > 0')],
    ['the search has a start', onTexts('return a.indexOf(b, 1) === -1')],
  ]) {
    it(`is not claimed where ${why}: ${source}`, () => assert.deepEqual(provenIn(source, file), []));
  }

  it('holds wherever it is claimed for a random choice between numbers', () => {
    const atom = fc.constantFrom('a', 'b', 'n', '0', '5', '-a', 'a - 5', 'a * 0', 'n + 0', '5 - n');
    const operand = fc.constantFrom('a', 'b', 'n', '0', '5');
    const start = fc.constantFrom('Math.abs(a)', 'a', 'a * b', '0', '5', '-0', 'Math.abs(a) - 5', 'b + 0');
    const shape = fc.constantFrom('return C ? X : Y', 'if (C) return X; return Y', 'if (C) n = X; return n');
    const parts = fc.tuple(start, shape, operand, fc.constantFrom('<', '>='), operand, atom, atom);
    let claims = 0;
    const property = fc.property(parts, ([first, form, left, order, right, x, y]) => {
      const choice = form.replace('C', `${left} ${order} ${right}`).replace('X', x).replace('Y', y);
      claims += assertHolds(onNumbers(`let n = ${first}; ${choice}`), [0, -0, 5, -5, 1, NaN]).length;
    });
    fc.assert(property, { seed: 1601, numRuns: 400 });
    assert.ok(claims > 100, `${claims} claims`);
  });

  it('holds wherever it is claimed for a random guard and its callers', () => {
    const argument = fc.constantFrom(
      'a',
      '`${a}`',
      '1',
      '0',
      "''",
      'null',
      '',
      '[a]',
      'a ?? 1',
      '!a',
      '[] || a',
    );
    const check = fc.constantFrom(
      'x',
      '!x',
      'x == null',
      'x !== undefined',
      "typeof x === 'string'",
      'x > 0',
      "x === ''",
    );
    const parts = fc.tuple(
      argument,
      argument,
      check,
      fc.constantFrom('&&', '||'),
      check,
      fc.constantFrom('', ' = 2'),
    );
    let claims = 0;
    const property = fc.property(parts, ([one, two, left, join, right, fallback]) => {
      const helper = `function g(x${fallback}) { return ${left} ${join} ${right} ? x?.length : (x ?? 'none') }`;
      claims += assertHolds(`${helper} export const f = (a) => [g(${one}), g(${two})]`, [
        0,
        1,
        '',
        'a',
        null,
        undefined,
      ]).length;
    });
    fc.assert(property, { seed: 1602, numRuns: 150 });
    assert.ok(claims > 100, `${claims} claims`);
  });

  it('makes the mutant Ignored, unless a test detects it all the same', () => {
    const [clamp] = provenIn(onNumbers('return a > 100 ? 100 : a'));
    const verdict = (outcome: object) => classifyResult('/', clamp, { outcome, coveredBy: [] } as never);
    const { status, reason, gap } = verdict({ status: 'Survived' });
    assert.deepEqual(
      [status, reason, gap],
      ['Ignored', 'equivalent: both branches give the same value where `a` equals `100`.', undefined],
    );
    assert.equal(verdict({ status: 'Killed', message: 'cast' }).status, 'Killed');
  });
});
