import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { applyEdits, Lines } from '../../src/text';
import { checkTexts } from '../support/checks';

async function check(text: string, file = 'src/cells/cart/a.ts', types: object = { cellsDir: 'src/cells' }) {
  const config = JSON.stringify({ types, checks: { rules: LOW_LIMITS } });
  const result = await checkTexts(
    {},
    { [file]: text, 'ts-oracle.json': config, 'src/cells/tax/index.ts': '' },
  );
  return { ...result, lines: new Lines(text) };
}

const LOW_LIMITS = { 'interface/members': { limit: 2 }, 'interface/exports': { limit: 2 } };

/** Each finding's exact range is between `«` and `»`. A case with none is valid. */
const CASES: Record<string, (string | [code: string, file: string])[]> = {
  'unsafe/any': [
    'let a: «any», b: Map<«any», «any»[]>;',
    'function f<T = «any»>(/* 🛒 */ a = 1 as «any») {}',
    "const any = { any: 'any' }; let many: unknown; // any",
    ['export const a: «any»;', 'src/a.d.ts'],
    ['let a: any;', 'src/a.test.ts'],
  ],
  'unsafe/cast': [
    '«a as B»; «<B>a»; f(«a.b as unknown»);',
    '«a as unknown as B»; «(a as unknown) as B»; «<B>(<unknown>a)»; «[1] as const as B»;',
    'const a = {\n  b: 1,\n} as «Long»;',
    "[1] as const; <const>['a']; a satisfies B; import * as c from 'c'; export { c as d };",
    ['<p>{«a as B»}</p>;', 'a.tsx'],
    ['a as B;', 'test/helper.ts'],
  ],
  'unsafe/non-null': [
    '«a!».b; f(«c[0]!»);',
    'a\n  .b()«!»;',
    '!a; a != b; class C { d!: string }',
    ['a!;', 'a.spec.ts'],
  ],
  'unsafe/suppression': [
    '// «@ts-nocheck»\n//«@ts-ignore» with a reason\na;\n/// «@ts-ignore»\nb;',
    '// «@ts-expect-error»\na;\n/* «@ts-expect-error»: */\nb;\n/**\r\n * «@ts-ignore» */\nc;',
    "// @ts-expect-error - it is a test\na;\n// Never use @ts-ignore.\n'// @ts-ignore'; // @ts-check",
    '// «@TS-NOCHECK»\n// «@ts-ignore»-next-line\na;\n// @TS-IGNORE\n// @ts-nochecks',
    ['<p>{/* «@ts-ignore» */}</p>;', 'a.test.jsx'],
  ],
  'cell/isolation': [
    "import a from «'../tax/table'»; import type { B } from «'../tax/deep/index.js'»;",
    "export * from «'../tax/a'»; import(«`../tax/b`»); require(«'../tax/c'»); type D = import(«'../tax/d'»).D;",
    "import '../tax'; import '../tax/'; import '../tax/index.js'; import './deep/own'; import '../cart/own';",
    "import '../../shared/util'; import '../loose.js'; import 'tax/table'; import(name);",
    ["import './cells/tax/table';", 'src/main.ts'],
  ],
  'syntax/error': [
    'let a = «;»',
    'f(\r\n  «]»',
    'declare module "a"; @a class B { constructor(@c d) {} }',
    ['with (a) { var package = 010; }', 'a.js'],
    ['export const a = «010»;', 'a.js'],
  ],
  'complexity/parameters': [
    'function «f»(a, b, c, d, e,\n f) {}',
    'class A { «constructor»(a, b, c, d, e, ...f) {\n} }',
    'run(«(a, b, c, d, e, f) =>» {\n});',
    'function f(this: A, a, b, c, d, { e, f }) {}',
  ],
  'interface/exports': [
    'const a = 1, b = 2, c = 3; export { a, b, «c» };',
    ['module.exports = { a, b, «c: 1» };', 'a.cjs'],
    'export function f(): void; export function f(a?: 1) {} export type T = 1; export const T = 1;',
    "export { a, b } from 'a'; import { c } from 'c'; export { c }; export * from 'd';",
    ['export const a = 1, b = 2, c = 3;', 'a.test.ts'],
  ],
  'interface/members': [
    'interface «I» {\n a: 1; b(): void; [key: string]: unknown }',
    'class C { constructor() {} get a() { return 1; } set a(b) {} private c = 1; #d = 1; e(): void; e(f?: 1) {} }',
    ['interface I { a: 1; b: 2; c: 3 }', 'a.d.ts'],
  ],
  'marker/malformed': [
    '/** «@implements spec://» */ a; /** «@verifies spec:a/b» */ b; /** «@informs spec://a#b#c» */ c;',
    '/**\n * «@deviates spec://a»\n * @param b the reason of another tag\n */ function f(b) {}',
    '/** @deviates spec://a#b\n * on the next line */ a; /** @documents spec://a/b.c#D-1~r2 */ b;',
    '/** «@implements\n * spec:a» */ a; /** @example\n * ```\n * @deviates spec://a\n * ```\n */ b;',
    '/** @implements {Shape} */ class A {} /** @implements Special */ class B {} // @implements spec:',
  ],
};

describe('the rules', () => {
  for (const [rule, cases] of Object.entries(CASES)) {
    for (const [marked, file] of cases.map((one) => (typeof one === 'string' ? [one] : one))) {
      it(`${rule}: ${JSON.stringify(marked)}`, async () => {
        const text = marked.replace(/[«»]/g, '');
        const { findings, lines } = await check(text, file);
        const marks = findings
          .filter((finding) => finding.rule === rule)
          .map(({ range }) => lines.spanOf(range))
          .flatMap(({ start, end }) => [
            { start, end: start, text: '«' },
            { start: end, end, text: '»' },
          ]);
        assert.equal(applyEdits(text, marks), marked);
      });
    }
  }

  it('fix only what is safe to fix', async () => {
    const text = '// @ts-ignore why\nlet a: any, b: keyof any, c: (...d: any[]) => any;';
    const { findings, lines } = await check(text);
    const edits = findings.flatMap(({ fix }) => (fix ? { ...lines.spanOf(fix.range), text: fix.text } : []));
    assert.equal(
      applyEdits(text, edits),
      '// @ts-expect-error why\nlet a: unknown, b: keyof any, c: (...d: any[]) => unknown;',
    );
  });

  it('offer no unknown where other types are matched against the any', async () => {
    const { findings } = await check(`
      type A<T extends (...a: readonly any[]) => void> = T extends (x: any) => infer R ? R : never;
      type B = Record<any, 1> | { [key in any]: 1 } | ((...a: Array<any>) => void);
      function f<T extends any>(a: Record<string, any>) {}`);
    assert.deepEqual(
      findings.map(({ fix }) => fix?.range.start.line),
      [...Array(5).fill(undefined), 4, 4],
    );
  });

  it('name the import of the seam, in the style of the one that they flag', async () => {
    const instead = async (specifier: string, cellsDir: string, seam?: string) =>
      (await check(`import '${specifier}';`, 'src/cells/cart/deep/a.ts', { cellsDir, seam })).findings[0]
        .help;
    assert.equal(await instead('../../tax/a', './src/cells/'), "Import from '../../tax' instead.");
    assert.equal(await instead('../../tax/a.js', 'src\\cells'), "Import from '../../tax/index.js' instead.");
    assert.equal(
      await instead('../../tax', '/src/cells', 'public.ts'),
      "Import from '../../tax/public' instead.",
    );
  });

  it("keep the user's code in a message as it is, but short", async () => {
    assert.match((await check("a['{value} $&']!;")).findings[0].message, /`a\['\{value\} \$&'\]`/);
    assert.ok((await check(`f(${'argument,\n'.repeat(500)})!;`)).findings[0].message.length < 200);
  });

  it('honour an ignore comment that names them and gives a reason', async () => {
    const { findings, ignored } = await check(`
      // ts-oracle-ignore unsafe/any, unsafe/suppression: the feed has no schema
      // @ts-ignore
      let a: any = b!;
      // ts-oracle-ignore unsafe/any
      let c: any;`);
    assert.deepEqual(
      [ignored, ...findings.map(({ rule, range }) => `${rule} ${range.start.line}`)],
      [2, 'unsafe/non-null 4', 'unsafe/any 6'],
    );
  });
});

describe('a fingerprint', () => {
  const DECLARATIONS = [
    'function f(a: any) { const b: any = () => a as B; }',
    'class C { d: any; e(a: any) { return a!; } }',
    'interface I { a: any }',
    'type T = any;',
    'export const g = (a: any) => a as B;',
  ];
  const fingerprints = async (text: string) =>
    (await check(text)).findings.map(({ fingerprint }) => fingerprint).toSorted();

  it('is unique, and stays when declarations move and white space changes', async () => {
    const expected = await fingerprints(DECLARATIONS.join('\n'));
    assert.equal(new Set(expected).size, 10);
    const shuffled = fc.shuffledSubarray(DECLARATIONS, { minLength: DECLARATIONS.length });
    await fc.assert(
      fc.asyncProperty(
        shuffled,
        fc.constantFrom('\n', '\r\n\r\n', ' // any\n'),
        fc.constantFrom(' ', '\t  '),
        async (order, between, space) => {
          assert.deepEqual(await fingerprints(order.join(between).replaceAll(' ', space)), expected);
        },
      ),
      { seed: 3, numRuns: 40 },
    );
  });

  it('stays when a formatter changes quotes and separators', async () => {
    assert.deepEqual(
      await fingerprints('f({ x: "a",\n} as { x: string; y: number; });'),
      await fingerprints("f({x:'a'} as {x:string, y:number})"),
    );
  });

  it('stays when another declaration or a local name changes', async () => {
    const all = await fingerprints(DECLARATIONS.join('\n'));
    for (const declaration of DECLARATIONS) {
      assert.ok(
        (await fingerprints(declaration.replace('const b', 'const renamed'))).every((one) =>
          all.includes(one),
        ),
        declaration,
      );
    }
  });
});
