import assert from 'node:assert/strict';
import path from 'node:path';
import { describeEachCompiler } from '../support/compilers';
import { REPOSITORY } from '../support/project';

const FILES = `
  --- ts-oracle.json
  { "types": { "cellsDir": "./cells/" } }
  --- ids.ts
  declare const tag: unique symbol;
  const state = Symbol();
  export type Brand<T, Name> = T & { readonly [tag]: Name };
  export type Phantom = string & { readonly __brand: 'Phantom' };
  export type Keyed = number & { readonly [tag]: true };
  export type Helped = Brand<string, 'Helped'>;
  export type Flavoured = string & { _flavour?: 'Flavoured' };
  export type Flag = Brand<boolean, 'Flag'>;
  export type Sorted = Brand<number[], 'Sorted'>;
  export type Checked = { name: string } & { __checked: never };
  export interface Token { readonly [tag]: 'Token'; text: string }
  export type Id<Of> = string & { __of: Of };

  export type Plain = { a: 1 } & { b: 2 };
  export type Shoe = { size: number } & { brand: 'Acme' };
  export type Tagged = { value: 1 } & { _tag: 'Some' };
  export type Row = { id: string } & { __typename: 'Row' };
  export type Listed = { id: string } & { [Symbol.iterator](): Iterator<1> };
  export type Open = string & {};
  export type Pin = string & { length: 4 };
  export type Either = Phantom | Helped;
  export interface Stateful { [state]: number; text: string }

  export function toHelped(text: string): Helped { return text as Helped; }
  export const fetchHelped = async (): Promise<Helped | null> => null;
  export function assertHelped(text: string): asserts text is Helped {}
  export const Helpers = { of: (text: string) => text as Helped, size: 1 };
  export function trim(helped: Helped): Helped { return helped; }
  export const toPhantom = (text: string) => text as Phantom;
  export const tryHelped = (text: string | Helped): { ok: true; value: Helped } | { ok: false } => ({ ok: false });
  export const helpedOf = (row: { id: Helped }) => row.id;
  const hiddenHelped = (text: string) => text as Helped;
  export class Helper { private static of(text: string) { return text as Helped; } }

  declare class Sealed { private seal: never }
  export type Locked = { a: 1 } & Sealed;
  export interface Product { id: string; _brandId: number }
  export type Kinded = { id: string } & { __kind: 'a' | 'b' };
  export type Cached = { a: 1 } & { [state]: Map<string, number> };
  export type Suggested = string & { _?: never };
  --- guessed.ts
  import type { Opaque, Simplify } from 'not-installed';
  export type Guessed = Opaque<string, 'Guessed'>;
  export type Other = Simplify<string>;
  --- cells/orders/index.ts
  export type { OrderId } from './order';
  --- cells/orders/order.ts
  export type OrderId = string & { __brand: 'OrderId' };
  export type Secret = string & { __brand: 'Secret' };
  --- cells/users/user.ts
  export {};
  --- main.ts
  export {};
`;

const LIBRARIES = {
  zod: `import { z } from 'zod';
    export const Sku = z.string().brand<'Sku'>();
    export type Sku = z.infer<typeof Sku>;
    export const Grams = z.number().brand('Grams');`,
  effect: `import * as Brand from 'effect/Brand';
    export type Sku = string & Brand.Brand<'Sku'>;
    export const Sku = Brand.nominal<Sku>();`,
  'type-fest': `import type { Tagged } from 'type-fest';
    export type Sku = Tagged<string, 'Sku'>;
    export const toSku = (text: string) => text as Sku;`,
  valibot: `import * as v from 'valibot';
    export const SkuSchema = v.pipe(v.string(), v.brand('Sku'));
    export type Sku = v.InferOutput<typeof SkuSchema>;`,
  'ts-brand': `import { make, type Brand } from 'ts-brand';
    export type Sku = Brand<string, 'Sku'>;
    export const Sku = make<Sku>();`,
};

describeEachCompiler('brands', FILES, (served) => {
  const branded = async (file: string, content?: string) =>
    (await served.serve.scope(file, content)).branded.map(
      ({ name, base, seam, heuristic }) => `${name}: ${base} in ${seam}${heuristic ? '?' : ''}`,
    );
  const forged = async (content: string, file = 'main.ts') =>
    (await served.serve.validate(file, content)).conform_findings.filter(
      ({ rule }) => rule === 'unsafe/forged-brand',
    );

  it('are found in every spelling, and nothing else is', async () => {
    assert.deepEqual((await branded('ids.ts')).toSorted(), [
      'Checked: { name: string; } in ids.ts',
      'Flag: boolean in ids.ts',
      'Flavoured: string in ids.ts',
      'Helped: string in ids.ts',
      'Id: string in ids.ts',
      'Keyed: number in ids.ts',
      'Locked: { a: 1; } in ids.ts',
      'OrderId: string in cells/orders/index.ts',
      'Phantom: string in ids.ts',
      'Sorted: number[] in ids.ts',
      'Token: { text: string; } in ids.ts',
    ]);
  });

  it('are listed once, from the seams, the file and its imports, and only a guess says so', async () => {
    const content =
      "import '../orders/order';\nimport type {} from '../../guessed';\nexport type Own = 1 & { __own: 1 };";
    assert.deepEqual(await branded('cells/users/user.ts', content), [
      'OrderId: string in cells/orders/index.ts',
      'Own: 1 in cells/users/user.ts',
      'Secret: string in cells/orders/order.ts',
      'Guessed: string in guessed.ts?',
    ]);
  });

  it("come with the file's cell and seam", async () => {
    const placeOf = async (file: string) =>
      served.serve.scope(file).then(({ cell, seam_file }) => [cell, seam_file]);
    assert.deepEqual(await placeOf('cells/orders/order.ts'), ['orders', 'cells/orders/index.ts']);
    assert.deepEqual(await placeOf('cells/users/user.ts'), ['users', null]);
    assert.deepEqual(await placeOf('main.ts'), [null, null]);
  });

  it('are described on the type and on a value, with the functions that make one', async () => {
    const makers = [
      ['toHelped', 24],
      ['fetchHelped', 25],
      ['assertHelped', 26],
      ['Helpers.of', 27],
      ['tryHelped', 30],
    ].map(([name, line]) => ({ name, file: 'ids.ts', line }));
    const expected = {
      name: 'Helped',
      base: 'string',
      heuristic: false,
      declared: { file: 'ids.ts', line: 6 },
      makers,
    };
    for (const code of [
      'let a: Hel‸ped;',
      "const ‸a = toHelped('');",
      'function f(‸a?: Helped) {}',
      "let ‸a: Brand<string, 'Helped'>;",
    ]) {
      const { brand } = await served.serve.type(
        'main.ts',
        `import { toHelped, type Brand, type Helped } from './ids';\n${code}`,
      );
      assert.deepEqual(brand, expected, code);
    }
    assert.equal(
      (await served.serve.type('main.ts', "import type { Plain } from './ids';\nlet ‸a: Plain;")).brand,
      undefined,
    );
  });

  it('are also made by the exported functions of other files that assert them', async () => {
    served.project.write({
      'keyed.ts': `import type { Keyed } from './ids';
        export const toKeyed = (n: number) => n as Keyed;
        function isKeyed(n: number): n is Keyed { return n > 0; }
        export { isKeyed };
        const hidden = (n: number) => n as Keyed;
        export const keyOf = (row: { key: Keyed }): Keyed => row.key;
        export const next = (key: Keyed) => (key + 1) as Keyed;`,
      'keyed.test.ts': "import type { Keyed } from './ids';\nexport const fake = () => 1 as Keyed;",
    });
    const { brand } = await served.serve.type(
      'main.ts',
      "import type { Keyed } from './ids';\nlet ‸a: Keyed;",
    );
    assert.deepEqual(brand?.makers, [
      { name: 'toKeyed', file: 'keyed.ts', line: 2 },
      { name: 'isKeyed', file: 'keyed.ts', line: 3 },
    ]);
    const [{ message }] = await forged(
      "import type { Keyed } from './ids';\nexport const own = () => 1 as Keyed;",
    );
    assert.match(message, /Use `toKeyed` or `isKeyed` instead/);
    served.project.delete('keyed.ts');
  });

  it("are not a library's interfaces that the project adds a member to", async () => {
    const code =
      "export {};\ndeclare global { interface ArrayBuffer { _brand?: 'ArrayBuffer' } }\nlet ‸a: ArrayBuffer;";
    const { display, brand } = await served.serve.type('main.ts', code);
    assert.deepEqual([display, brand], ['let a: ArrayBuffer', undefined]);
  });

  it('are forged by a cast in any module but their own', async () => {
    const findings = await forged(`import type { Helped, Id, Keyed, Plain, Token } from './ids';
      type Own = string & { __brand: 'Own' };
      type Renamed = Helped;
      declare const maybe: Helped | undefined;
      export const fine = ['' as Own, maybe as Helped, {} as Plain, [] as const, <T extends Helped>(t: T) => t as Helped];
      'a' as Helped;
      <Keyed>1;
      'a' as unknown as Renamed | null;
      ({}) as Token;
      '' as Id<Date>;`);
    assert.deepEqual(
      findings.map(({ line }) => line),
      [6, 7, 8, 9, 10],
    );
    assert.match(findings[0].message, /brand `Helped`, skipping the checks in ids\.ts\. Use `toHelped` or /);
    assert.match(findings[1].message, /Add a function there/);
    assert.deepEqual(await forged(served.project.read('ids.ts'), 'ids.ts'), []);
  });

  for (const [library, code] of Object.entries(LIBRARIES)) {
    it(`are found when they are ${library}'s`, async function () {
      const { project, serve, version } = served;
      // Their declarations are written for later compilers.
      if (version === '5.0' && library !== 'zod') this.skip();
      project.link(`node_modules/${library}`, path.join(REPOSITORY, 'node_modules', library));
      project.write({ 'sku.ts': code });
      const use =
        "import type { Sku } from './sku';\ndeclare const item: { sku: Sku };\nitem.s‸ku;\n'' as Sku;";
      const { brand } = await serve.type('main.ts', use);
      const maker = {
        zod: 'Sku.parse',
        effect: 'Sku',
        'type-fest': 'toSku',
        valibot: 'parse(SkuSchema, …)',
        'ts-brand': 'Sku',
      }[library];
      assert.deepEqual(
        [
          brand?.name,
          brand?.base,
          brand?.heuristic,
          brand?.declared?.file,
          brand?.makers.map(({ name }) => name),
        ],
        ['Sku', 'string', false, 'sku.ts', [maker]],
      );
      assert.equal((await forged(use.replace('‸', ''))).length, 1);
      assert.deepEqual((await branded('sku.ts')).slice(1).toSorted(), [
        ...(library === 'zod' ? ['Grams: number in sku.ts'] : []),
        'Sku: string in sku.ts',
      ]);
    });
  }
});
