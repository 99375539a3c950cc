import assert from 'node:assert/strict';
import { transformSync } from 'esbuild';
import { moduleLoading } from '../../src/gaps/imports/module-loading';
import { plan } from '../support/faithful';
import { applied } from '../support/mutants';
import { describeEach, inMatrix, onlyOnNode22, projectFor, SETUPS } from '../support/runners';
import { assertNoFreshRuns, expectVerdicts } from '../support/verdicts';

describe('the imports that a mutant erases', () => {
  const PROGRAMS: Record<string, string> = {
    'one use': 'export function f(n) { if (n > 1) a(n + 1); return n; }',
    'an else': 'export function f(n, m) { if (n && !m(1)) m(); else a(); while (n) b.c; }',
    'a short circuit': 'export const f = (n) => n.m(1) && a();',
    'two uses': 'export function f() { a(); a(); }',
    'a use in a condition': 'export const f = (n) => (a(n) && n ? 1 : 2);',
    'a use as a type': 'export function f(n: a.T): typeof a { a(); return n as a; } interface I extends a {}',
    'a hidden name': 'export function f() { a(); } export function g(a) { return a.a + { a: 1 }; }',
    'a name in a string': "export const f = () => a('a').trim() || b;",
    'a shorthand': 'export const f = () => ({ a, c: 1 });',
    'another import of the module':
      "import { c } from './a'; export { c }; export function f() { a(); b(); }",
    'a re-export': "export { a } from './c'; export function f() { a(); }",
    JSX: 'export const f = (n) => (n ? <a.B a="1" /> : null);',
  };
  const compiledImports = (text: string) =>
    Array.from(transformSync(text, { loader: 'tsx' }).code.matchAll(/from "(.*)"/g), (match) => match[1]);

  for (const [name, body] of Object.entries(PROGRAMS))
    it(`are those that a compiler drops: ${name}`, () => {
      const text = `import { a } from './a'; import * as b from './b';\n${body}`;
      const { mutants } = plan(text, 'a.tsx', [[body, `/* ${body} */`]]);
      for (const planned of mutants) {
        const kept = compiledImports(applied(text, planned.mutant));
        const dropped = [...new Set(compiledImports(text))].filter((specifier) => !kept.includes(specifier));
        assert.deepEqual(('erases' in planned && planned.erases) || [], dropped, planned.mutant.label);
      }
    });

  it('are none in JavaScript', () => {
    const { mutants } = plan("import { a } from './a'; export function f() { a(); }", 'a.js');
    assert.deepEqual(
      mutants.map((planned) => 'erases' in planned),
      [false, false],
    );
  });
});

describe('loading a module', () => {
  const DECLARATIONS = [
    'export function f() { g(); } export class A extends B { x = g(); m() { g(); } }',
    "const s = Symbol.for('s'), m = new Map([[1, /a/]]), all = Object.freeze('a b'.split(' '));",
    'const C = (() => { const F = function () {}; F.prototype = Object.create(null); return F; })();',
    'export const x = /* @__PURE__ */ make(); let n = 0; n++; enum E { A }',
    "import { createContext as make } from 'react'; export const Cart = make<number>(0);",
    "import React from 'react'; export const A = React.memo(React.forwardRef(() => useCart()));",
  ];
  const EFFECTS = [
    'register();',
    'export const x = register();',
    'globalThis.x = 1;',
    "import { table } from './t'; table.x = 1;",
    'const alias = globalThis; alias.x = 1;',
    'class A { static x = register(); }',
    '@register class A {}',
    '(() => { register(); })();',
    '[1].map((n) => register(n));',
    '[1].map(register);',
    "import { Map } from './m'; new Map();",
    "import { createContext } from './contexts'; createContext();",
    "import { createContext } from 'react'; createContext(register());",
    "import { memo } from 'react'; memo.register();",
  ];
  for (const text of [...DECLARATIONS, ...EFFECTS])
    it(`${EFFECTS.includes(text) ? 'has' : 'has no'} side effects: ${text}`, () =>
      assert.equal(moduleLoading({ file: 'a.ts', text }).hasEffects, EFFECTS.includes(text)));
});

const FIXTURE = `
  --- src/a.x
  import { viaBarrel } from '../lib/barrel.x';
  import { unreached } from '../lib/needed.x';
  import { idle } from '../lib/idle.x';
  export function first() { return viaBarrel; }
  export function second() { return unreached; }
  export function third() { return idle; }
  --- lib/barrel.x
  export * from './harmful.x';
  --- lib/harmful.x
  globalThis.strict = true;
  export const viaBarrel = 1;
  --- lib/needed.x
  globalThis.needed = true;
  export const unreached = 1;
  --- lib/idle.x
  globalThis.idle = true;
  export const idle = 1;
  --- test/a.test.x
  it('works', () => {
    assert.ok(globalThis.needed);
    assert.ok(a.first() || !globalThis.strict);
  });`;

describeEach(
  'an erased import',
  [SETUPS.vitest, inMatrix(SETUPS.swcJest), SETUPS.tsxMocha, onlyOnNode22(SETUPS.tsxNodeTest)],
  (setup) => {
    it('takes its side effects with it', async () => {
      const expected = {
        'first: body → {}': 'Survived',
        'second: body → {}': 'Killed',
        'third: body → {}': 'NoCoverage',
      };
      await expectVerdicts(projectFor(setup, FIXTURE), expected, 'src/a.ts');
    });
  },
);

describe('an unused import needs no fresh run', () => {
  it('where the tsconfig keeps it', async () => {
    const files = {
      'tsconfig.json': '{ "extends": "./base.json" }',
      'base.json': '{ "compilerOptions": { "verbatimModuleSyntax": true } }',
    };
    const project = projectFor({ ...SETUPS.vitest, files }, FIXTURE);
    const expected = { 'first: body → {}': 'Killed', 'second: body → {}': 'NoCoverage' };
    assertNoFreshRuns(await expectVerdicts(project, expected, 'src/a.ts', '--verify'));
  });

  it('until its module gains a side effect that no other import brings', async () => {
    const project = projectFor(
      SETUPS.vitest,
      `
      --- vitest.config.js
      export default { resolve: { alias: { '@': new URL('./lib', import.meta.url).pathname } } };
      --- src/a.x
      import { one } from '@/one';
      import '../lib/shared';
      export function f() { return one; }
      --- lib/one.x
      import './shared';
      export const one = 1;
      --- lib/shared.x
      globalThis.shared = true;
      --- test/a.test.x
      it('works', () => assert.ok(a.f() || !globalThis.strict));`,
    );
    assertNoFreshRuns(await expectVerdicts(project, { 'body → {}': 'Survived' }, 'src/a.ts'));
    project.write({ 'lib/one.ts': 'globalThis.strict = true; export const one = 1;' });
    const { stderr } = await expectVerdicts(project, { 'body → {}': 'Survived' }, 'src/a.ts');
    assert.match(stderr, /side effects of lib\/one\.ts/);
  });
});
