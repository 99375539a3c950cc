import assert from 'node:assert/strict';
import { describeEachCompiler, tsconfig } from '../support/compilers';

const FILES = {
  'tsconfig.json': tsconfig({ paths: { '@/*': ['./src/*'] } }),
  'ts-oracle.json': '{ "exclude": ["generated"], "types": { "cellsDir": "src/cells", "seam": "api.ts" } }',
  'src/env.d.ts': 'declare const loose: any;\ndeclare function take(text: string): void;\n',
  'src/cells/tax/api.ts': 'export const rate = 1;\n',
  'src/cells/tax/table.ts': 'export const table = 1;\n',
  'src/cells/cart/cart.ts': 'export {};\n',
  'src/main.ts': 'export {};\n',
};

/** Each `«` marks where a value is reported. */
const ANY_USES = [
  '«loose();',
  'new «loose();',
  '«loose`text`;',
  '«loose.a.b[0].c();',
  '«JSON.parse("").a;',
  'take(«loose);',
  'take(«loose.a);',
  'const { a } = «loose;',
  'for (const b of «loose) take(«b);',
  'const c: number = «loose;',
  'const d: { text: string }[] = [{ text: «loose }, «loose];',
  'let e = ""; e = «loose;',
  'function f() { return «loose; }',
  'const g = (): string => «loose;',
  'async function h(p: Promise<any>) { «(await p).a; (await «loose.a()).b; }',
  'const i = loose, j: unknown = loose, k = typeof loose === "string" && loose.length;',
  'JSON.stringify(loose); [loose];',
  'function l(): unknown { return loose; }',
  'async function m(): Promise<unknown> { return loose; }',
  'function n(value: unknown, many: { any: "any" }) { take(many.any); return value; }',
  'import { gone } from "./gone"; gone.a(); take(gone()); const o = () => gone;',
  'async function q() { (await import("./gone")).a; const { b } = await import("./gone"); b(); }',
  'function* r(n?: number): Generator<number> { yield «loose; n ??= «loose; }',
  'class P extends Error { constructor() { super(«loose); import("./main"); } }',
  'async function s(p: Promise<any>): Promise<Date> { return «p; }',
  'async function t(p: Promise<any>): Promise<Date> { return «await p; }',
  'async function u(p: Promise<any>): Promise<unknown> { if (p) return p; return await p; }',
  'function v(input: unknown): string[] { return «Array.isArray(input) ? input : []; }',
  'function w(): Map<string, number> { return new Map(); }',
  'const x = (p: Promise<void>) => p.catch((error) => «error.message.length);',
  'const y = (m: Map<string, any[]>) => { const a: Map<string, Date[]> = «m, b: Map<string, unknown> = m; };',
  'declare const expect: { any(type: unknown): any }; const z: { id: number } = { id: expect.any(Number) };',
];

describeEachCompiler('findings', FILES, (served) => {
  const findings = async (file: string, content?: string) =>
    (await served.serve.validate(file, content)).conform_findings;

  it('name each use of an any value once, where it enters', async () => {
    const lines = ANY_USES.map((line) => line.replaceAll('«', ''));
    const found = (await findings('src/main.ts', lines.join('\n'))).filter(
      ({ rule }) => rule === 'unsafe/any-value',
    );
    for (const { line, character } of found.toReversed()) {
      lines[line - 1] = `${lines[line - 1].slice(0, character)}«${lines[line - 1].slice(character)}`;
    }
    assert.deepEqual(lines, ANY_USES);
    assert.match(
      found.find(({ line }) => line === 6)!.message,
      /^`loose` is `any`, and is used as `string` without a check\./,
    );
  });

  it('report one cast once, under the most specific rule', async () => {
    served.project.write({ 'src/id.ts': "export type Id = string & { __brand: 'Id' };" });
    const cases = {
      'const a = 1 as any;': ['unsafe/any'],
      'take(<any>1);': ['unsafe/any'],
      '(1 as any).b;': ['unsafe/any'],
      'const c = (1 as any) as string[];': ['unsafe/any'],
      "const d = '' as any as Id;": ['unsafe/forged-brand'],
      "const e = '' as unknown as Id;": ['unsafe/forged-brand'],
      'const f = ((_: any) => 1) as Function;': ['unsafe/cast', 'unsafe/any'],
    };
    const found = await findings(
      'src/main.ts',
      [...Object.keys(cases), "import type { Id } from './id';"].join('\r\n'),
    );
    const rulesOn = (at: number) => found.filter(({ line }) => line === at + 1).map(({ rule }) => rule);
    assert.deepEqual(Object.fromEntries(Object.keys(cases).map((code, at) => [code, rulesOn(at)])), cases);
  });

  it('follow an import through an alias to another cell', async () => {
    const found = await findings(
      'src/cells/cart/cart.ts',
      "import { rate } from '@/cells/tax/api';\nimport { table } from '@/cells/tax/table.js';",
    );
    assert.deepEqual(
      found.map(({ rule, line }) => [rule, line]),
      [['cell/isolation', 2]],
    );
    assert.match(found[0].message, /Import from '@\/cells\/tax\/api\.js' instead/);
  });

  it('are there in all text that the compiler parses', async () => {
    for (const before of ['function g() { await 1; }', 'const c;', "import defer * as n from './main';"]) {
      const found = await findings('src/main.ts', `${before}\nexport let y: any;`);
      assert.deepEqual(
        found.map(({ rule }) => rule),
        ['unsafe/any'],
        before,
      );
    }
  });

  it('are missing with a reason from text that cannot be read', async () => {
    const { unchecked, degraded } = await served.serve.validate('src/main.ts', 'let a: any = (;');
    assert.deepEqual([unchecked, degraded], ['src/main.ts:1:15 does not parse: Unexpected token.', true]);
  });

  it('survive half of an emoji in an overlay', async () => {
    await served.serve.ask('update', { file: 'src/half.ts', content: 'export const half = "\uD83D";' });
    assert.deepEqual(
      await served.serve.codes('src/main.ts', "import { half } from './half';\ntake(half.length);"),
      [2345],
    );
    await served.serve.ask('update', { file: 'src/half.ts', content: null });
  });

  it('come with the errors that are in no file', async () => {
    served.project.write({
      'bare/tsconfig.json': '{ "compilerOptions": { "noLib": true, "types": [] } }',
      'bare/a.ts': 'export {};',
    });
    assert.deepEqual([...new Set(await served.serve.codes('bare/a.ts'))], [2318]);
  });

  it('leave out excluded files, and the untyped values of JavaScript', async () => {
    assert.deepEqual(await findings('generated/api.ts', 'export let a: any;'), []);
    assert.deepEqual(await findings('src/plain.js', 'export const size = (list) => list.length;'), []);
  });

  it('are inherited if the file has them at HEAD, which a commit moves', async () => {
    const { project } = served;
    const dated = async (content?: string) =>
      (await findings('src/main.ts', content)).map(
        ({ rule, baselined }) => `${baselined ? 'old' : 'new'} ${rule}`,
      );
    const text =
      'export function a(x: any) {\n  x.go();\n}\nexport function b(y: Date) {\n  y.getTime();\n}\n';
    project.write({ 'src/main.ts': text });
    assert.deepEqual(await dated(), ['new unsafe/any', 'new unsafe/any-value']);
    project.commit();
    const old = ['old unsafe/any', 'old unsafe/any-value'];
    assert.deepEqual(await dated(), old);
    assert.deepEqual(await dated(`// Moved, and saved on Windows.\n\n${text}`.replaceAll('\n', '\r\n')), old);
    assert.deepEqual(await dated(text.replace('x.go();', 'x.go(); x.go();')), [
      ...old,
      'new unsafe/any-value',
    ]);

    project.write({ 'src/main.ts': text.replace('Date', 'any') });
    assert.deepEqual(await dated(), [...old, 'new unsafe/any', 'new unsafe/any-value']);
    project.commit();
    assert.deepEqual(await dated(), [...old, ...old]);
  });
});
