import assert from 'node:assert/strict';
import vm from 'node:vm';
import * as fc from 'fast-check';
import { classify, CLASSES } from '../../src/gaps/classes';
import { unapplied } from '../../src/gaps/classes/does-not-apply';
import type { GapCandidate } from '../../src/gaps/classes/gap-class';
import { applied, runnableIn } from '../support/mutants';

const liveIn = (text: string) => runnableIn(text, 'src/ignore?.ts');

/** Every operator and every kind of fact, in the very words that a directive must not use. */
const HOSTILE = liveIn(`
  export function approve(ignore, equivalent = 'why?') {
    if (ignore && ignore) return ignore < equivalent ? ignore : equivalent;
    if (ignore === \`ignore \${equivalent}?\`) throw new Error('approve \`this\`?');
    for (let i = 0; i < ignore?.length; i++) ignore.push(-i * 1, { equivalent: true, ...ignore });
    switch (ignore) { case 'approve': ignore ??= helper(ignore.trim(), []); }
    return /^ignore?$/.test(ignore) ? (ignore > 3 ? 3 : ignore) : equivalent.includes('?');
  }
  const helper = (approve) => Math.min(approve, 1) + approve;
`);

const text = fc.oneof(
  fc.constantFrom('ignore', 'is it equivalent?', '`approve`', '``', '', 'a\nb'),
  fc.string(),
);
const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined });
const test = fc.record({ file: text, position: fc.constant('0'), titles: fc.array(text, { maxLength: 2 }) });
const assertion = fc.record({ matcher: text, file: maybe(text), line: fc.nat() });
const change = fc.record({ test, before: maybe(text), after: maybe(text) });
const relation = fc.constantFrom('less', 'equal', 'greater', 'unequal', 'unordered', 'unknown');
const rarely = <T>(value: fc.Arbitrary<T>) =>
  fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary: value });
const measured = fc
  .record({
    steady: fc.array(test, { maxLength: 3 }),
    unsteady: fc.array(fc.record({ test, chance: maybe(text) }), { maxLength: 2 }),
    observation: rarely(fc.record({ test, assertion, before: text, after: text, bothSides: fc.boolean() })),
    assertions: rarely(fc.record({ test, before: fc.nat(), after: fc.nat() })),
    seen: fc
      .array(fc.tuple(fc.oneof(relation, fc.constantFrom('true', 'false')), test), { maxLength: 2 })
      .map((pairs) => new Map(pairs)),
    operands: fc.array(
      fc.record({
        site: fc.constant(0),
        relation,
        left: fc.oneof(text, fc.constant('1')),
        right: text,
        test,
      }),
      { maxLength: 2 },
    ),
    change: maybe(change),
    result: rarely(change),
  })
  // A survivor was run by some test.
  .filter(({ steady, unsteady }) => steady.length + unsteady.length > 0);
const failure = fc.record({
  kind: fc.constantFrom('error', 'unhandled', 'crash'),
  by: maybe(fc.constantFrom('assertion', 'assertion', 'test', 'hook', 'import')),
  message: text,
  test,
  assertion: maybe(assertion),
  random: rarely(fc.record({ chance: maybe(text) })),
  agreement: fc.boolean(),
  owners: fc.array(text, { minLength: 1, maxLength: 2 }),
});
const findings = fc.oneof(
  { weight: 6, arbitrary: fc.record({ status: fc.constant('Survived'), measured: maybe(measured) }) },
  {
    weight: 1,
    arbitrary: fc.record({
      status: fc.constant('NoCoverage'),
      nearestCoverage: maybe(
        fc.record({ nearestTest: maybe(text), runs: fc.constantFrom('nothing', 'file', 'function') }),
      ),
    }),
  },
  {
    weight: 2,
    arbitrary: fc.record({
      status: fc.constant('Killed'),
      failures: fc.array(failure, { minLength: 1, maxLength: 2 }),
    }),
  },
);

describe('any gap', () => {
  it('has exactly one class, and a directive that offers no way out', () => {
    const occurred = new Set<string>();
    const property = fc.property(
      fc.constantFrom(...HOSTILE),
      findings,
      maybe(fc.nat()),
      (live, found, matches) => {
        for (const gap of [
          classify({ ...live, ...found } as GapCandidate),
          unapplied(live.mutant, matches).gap,
        ]) {
          assert.ok(gap, 'no class applies');
          assert.equal(CLASSES.filter(({ name }) => name === gap.class).length, 1);
          occurred.add(gap.class);
          for (const words of [gap.directive, gap.step]) {
            const ours = words.replace(/`[^`]+`/g, '_');
            assert.doesNotMatch(
              ours,
              /equivalent|ignor|approv|[?`\n<>[\]*]|undefined[.,]? (?!is)\b_|\bNaN\b/i,
              words,
            );
          }
          assert.match(gap.directive, /\.$/);
        }
      },
    );
    fc.assert(property, { seed: 4004, numRuns: 3000 });
    assert.deepEqual([...occurred].toSorted(), CLASSES.map(({ name }) => name).toSorted());
  });
});

describe('the function that a test can call', () => {
  const HELPER = 'function helper(n) { return n * 2 }';
  const MAIN = 'function main(n) { return helper(n) }';
  for (const [rest, entry] of [
    [`module.exports = main; ${MAIN}`, 'main'],
    [`${MAIN}; module.exports = { main }`, 'main'],
    [`${MAIN}; export = main`, 'main'],
    [`${MAIN}; exports.main = main; exports.helper = helper`, 'helper'],
    [`${MAIN}; const api = { helper }; module.exports = api`, 'helper'],
    ['exports.run = function (n) { return helper(n) }', 'exports.run'],
    ['var app = (module.exports = {}); app.use = function (n) { return helper(n) }', 'app.use'],
    [MAIN, 'helper'],
    ['export const run = withRetry(helper)', 'run'],
  ]) {
    it(`is ${entry} beside ${rest}`, () => assert.equal(liveIn(`${HELPER}; ${rest}`)[0]?.facts.entry, entry));
  }
});

describe('a directive', () => {
  const stale = { file: 'a.test.ts', position: '0', titles: ['fresh', 'with no tag', 'is stale'] };
  function gapOf(source: string, label: string, changed: 'change' | 'result', before = '1', after = '2') {
    const live = liveIn(source).find(({ mutant }) => mutant.label === label) ?? assert.fail(label);
    const values = { [changed]: { test: stale, before, after } };
    const found = { steady: [stale], unsteady: [], seen: new Map(), operands: [], ...values };
    return (
      classify({ ...live, status: 'Survived', measured: found } as GapCandidate) ?? assert.fail('no class')
    );
  }

  it('names the change first, and a test with its suite', () => {
    const { directive } = gapOf('export const f = (n) => n * 2', '* → /', 'result');
    assert.match(directive, /^`\* → \/` turned .* in the test `is stale` of `with no tag` in `a.test.ts`, /);
  });

  it('asks for no call of a function that is not exported', () => {
    const { step, directive } = gapOf(
      'const f = (n) => n * 2; exports.g = (n) => f(n) > 0',
      '* → /',
      'result',
    );
    assert.equal(step, 'assert on a result that depends on what `f` returns');
    assert.doesNotMatch(directive, /the same call/);
  });

  it('shows each space of a run, where their number matters', () => {
    const source = "export const f = (s) => s === 'a  b'";
    const { directive } = gapOf(source, "'a \\x20b' → ''", 'change', '"x y"', '"x  y"');
    assert.ok(directive.includes('turned `"x y"` into `"x \\x20y"`'), directive);
    assert.ok(directive.includes("where `s` is `'a \\x20b'`"), directive);
  });

  for (const [source, label, step] of [
    [
      'export function f(s) { if (s.isEmpty) return s; return s.cut }',
      's.isEmpty → false',
      'add a test whose result needs the early exit where `s.isEmpty` is truthy',
    ],
    ['export function f(seen, n) { seen.push(n * 2) }', '* → /', 'assert on a result that depends on `seen`'],
    [
      'export function f(a) { const n: number = a * 2; g(n) }',
      '* → /',
      'assert on a result that depends on `n`',
    ],
  ]) {
    it(`asks for what a test can do about ${label} in ${source}`, () =>
      assert.equal(gapOf(source, label, 'change').step, step));
  }

  for (const [source, step] of [
    ['function f() { return "x" } export {}', 'remove `f`, or use it'],
    ['export function f({ a = "x" }) {}', 'add a test where `a` is undefined'],
    [
      'export function f(a: string) { if (a === null) return "x" }',
      'add a test where `a === null` is true, with a cast',
    ],
  ]) {
    it(`says how to reach the text in ${source}`, () => {
      const live = liveIn(source).find(({ mutant }) => mutant.operator === 'string')!;
      assert.equal(
        classify({ ...live, status: 'NoCoverage', nearestCoverage: { runs: 'function' } })?.step,
        step,
      );
    });
  }

  it('asks for no part of a match that is only tested', () => {
    const kindFor = (use: string) =>
      liveIn(`export const f = (s) => /ab+/.${use}(s)`).at(-1)?.facts.input?.kind;
    assert.deepEqual([kindFor('exec'), kindFor('test')], ['regex-part', 'regex-no-example']);
  });

  it('asks for a text with and without what is looked for', () => {
    const { step } = gapOf("export const f = (s) => s.indexOf('%')", "'%' → ''", 'change');
    assert.equal(step, "assert on the result where `s` has `'%'` in one case and not in another");
  });
});

describe('a proof of dead code', () => {
  const proven = (body: string) => liveIn(`function f(a, b) { ${body} }`).filter(({ facts }) => facts.proof);
  const INPUTS = [
    '0',
    '-0',
    '1',
    '2.5',
    'NaN',
    "''",
    "'3'",
    '3n',
    'null',
    'undefined',
    'true',
    '[2]',
    '({ b: 1 })',
  ];
  const outcome = (program: string, a: string, b: string) =>
    vm.runInThisContext(
      `(() => { ${program}; try { return f(${a}, ${b}) } catch (error) { return error.name } })()`,
    );

  for (const body of [
    'return a && a',
    'return (a || (a)) + 1',
    'return a ?? a',
    "return typeof a === 'string' && !b ? b : b",
    'if (a) return b; return b',
    'if (a !== b) {} else {}',
    'return a * 1',
    'a /= 1; return a',
    'return a * -1',
    'return a << 0',
    'return a && a?.b',
    'return',
    `if (!a || a === '#') return 1; return a === '' ? 2 : 3`,
    'const c = a; if (c == null) { if (c) return 1 } return 2',
  ]) {
    it(`holds for ${body}`, () => {
      const source = `function f(a, b) { ${body} }`;
      assert.notDeepEqual(proven(body), []);
      for (const { mutant } of proven(body))
        for (const a of INPUTS)
          for (const b of INPUTS)
            assert.deepEqual(outcome(applied(source, mutant), a, b), outcome(source, a, b));
    });
  }

  it('is looked for quickly in a long chain of checks', () => {
    const chain = Array.from({ length: 60 }, (_, at) => `a === ${at}`).join(' || ');
    assert.deepEqual(proven(`if (${chain}) return 1`), []);
  });

  it('holds wherever it is claimed for a condition after earlier checks', () => {
    const atom = fc.constantFrom(
      'a',
      'b',
      'a == null',
      'a != null',
      'a === null',
      "a === ''",
      'a !== 0',
      'a === 1',
      'a === true',
    );
    const pair = fc.tuple(atom, fc.constantFrom(' && ', ' || '), atom).map((parts) => parts.join(''));
    const check = fc.oneof(
      atom,
      pair,
      fc.oneof(atom, pair).map((inner) => `!(${inner})`),
    );
    let claims = 0;
    const property = fc.property(check, check, check, (first, second, third) => {
      const body = `if (${first}) return 1; return ${second} ? (${third} ? 2 : 3) : 4`;
      const source = `function f(a, b) { ${body} }`;
      for (const { mutant } of proven(body)) {
        claims++;
        for (const a of [...INPUTS, 'false', '0n'])
          for (const b of ['0', '1'])
            assert.equal(outcome(applied(source, mutant), a, b), outcome(source, a, b));
      }
    });
    fc.assert(property, { seed: 4005, numRuns: 300 });
    assert.ok(claims > 50, `${claims} claims`);
  });

  for (const body of [
    'return a.b && a.b',
    'return a() || a()',
    'return a() ? b : b',
    'return a > 1 ? b : b',
    'if (a) b(); b()',
    'return a + 0',
    'return 1 * a',
    'return a % 1',
    'return a || a?.b',
    'return b && a?.b',
    'return a < b ? a : b',
    'if (!a) return 1; a = b; return a ? 2 : 3',
    'if (!a) return 1; arguments[0] = b; return a ? 2 : 3',
    'if (!a) return 1; { const a = b; return a ? 2 : 3 }',
    'if (!c) return 1; { const c = b; return c ? 2 : 3 }',
    'const c = g(); if (!a) return c; function g() { return a ? 2 : 3 }',
    'if (a == 0) return 1; return a == 0 ? 2 : 3',
    'if (a === null) return 1; return a == null ? 2 : 3',
  ]) {
    it(`is not claimed for ${body}`, () => assert.deepEqual(proven(body), []));
  }
});

describe("a regular expression's input", () => {
  for (const literal of [
    /^ab$/,
    /\bcat\b/,
    /^\d+$/,
    /^[^/]*\.ts$/,
    /^colou?r$/i,
    /^(?:a|bc{2,3})$/,
    /^\s*x/,
    /(?:^|,) *?no-cache/,
    /^On behalf of (.*) <(.*)>, I hereby add my Signed-off-by to this commit: (.*)$/,
  ]) {
    it(`tells each mutant of ${literal} apart`, () => {
      for (const { mutant, facts } of liveIn(`x = ${literal}`)) {
        const example = facts.input && 'text' in facts.input ? facts.input.text : assert.fail(mutant.label);
        assert.notEqual(
          literal.exec(example)?.[0],
          vm.runInThisContext(mutant.replacement).exec(example)?.[0],
        );
      }
    });
  }

  it('is not looked for long in a pattern that blows up', () => {
    const [{ facts }] = liveIn('x = /^(?:a{40}|a*a*a*a*a*a*a*a*a*a*a*a*)*(?=b)/');
    assert.ok(facts.input?.kind === 'regex-no-example');
    assert.equal(facts.input.removed, '^');
  });
});
