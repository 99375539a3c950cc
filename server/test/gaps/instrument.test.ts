import assert from 'node:assert/strict';
import { globSync } from 'tinyglobby';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parseSource } from '../../src/syntax';
import { assertFaithful, assertMarkersHold, behaviour, plan } from '../support/faithful';
import { applied } from '../support/mutants';
import { REPOSITORY } from '../support/project';
import { describeStress } from '../support/versions';

const PROGRAMS: Record<string, string> = {
  'types around values': `
    type Flag = boolean; const [a, b] = [1, 2];
    log(({ on: true }) satisfies { on: true }, [a + 1] as const, (a < b) as Flag, <number>(a * b), (a - b)!)`,
  'short circuits, targets and this': `
    const o = { n: 1, b: [{ n: 2, c() { return this.n } }], m() { return this.n } }, none = log(undefined);
    const key = () => log('k');
    log(o?.b[0].c(), none?.b[0].c(), none?.b?.c, (o?.m)(), o.m?.(), o?.b!.length, o.b.slice(1)?.length);
    o[key()] = 1; o[key()] += 2; o[key()]++; log(delete o?.n, delete none?.n, o, o.b?.some((x) => x.n > 1));`,
  'nullish beside logical': `
    const [a, b, c] = log([0, null, 2]);
    log(a ?? b ?? c, (a ?? b) && c, b ?? (a && c), a || b || c, a && b || c, c && c && a)`,
  'no semicolons': `
    let a = 1, i = 0
    a > 0 && a < 2 && log('between')
    i++
    ;[1].length > 0 || log('none')
    !(a > 1) && log('not')
    let f
    f ||= () => { return 1 }
    (() => log(f(), i))()
    if (a) for (const x of [1]) log(x)
    else log('else')
    if (a) do log('once')
    while (log(0))
    else log('else')`,
  'function names': `
    const f = () => 1, o = { g: () => 2, ['h']: function () {} }; let l; l ??= () => 3;
    const C = class { m = () => 4 }; const d = (p = () => 5) => p.name;
    log(f.name, o.g?.name, o.h?.name, l?.name, C.name, new C().m.name, d())`,
  classes: `
    class A { static s = 1 + 1; static { log(A.s > 1) } #p = [1];
      ['k'] = true
      constructor(public n = 2 * 2) { log(n) } get p() { return #p in this && this.#p } }
    class B extends A { constructor(private m: number) { log(m - 1); super(m + 1); log(this.m) } get p() { return super.p || 0 } }
    log(new B(3).p, new A())`,
  'await, yield and labels': `
    function* g() { const x = (yield 1 + 1) ?? 5; yield x > 1 ? 'a' : 'b' }
    async function h() { 'use strict'
      await log('first'); return (await Promise.resolve(2)) * 3 + Number(this === undefined) }
    outer: for (const i of [1, 2]) inner: for (const j of [1, 2]) { if (j > i) continue outer; log(i, j) }
    log([...g()], await h())`,
  using: `
    const dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose');
    const open = (name) => ({ [dispose]: () => log(name) });
    { using file = open('file'); log(1 < 2) }`,
  'results and operands that count their uses': `
    const n = { valueOf: () => log(1) }, f = (a) => { if (a > 1) return log(a), 2; switch (a) { case 0: return-a } }
    const g = () => ({ a: n < 2, b: n == 1, c: typeof none === 'undefined' })
    log(f(2), f(0), f(1), g())`,
  'object fields': `
    const base = { inherited: 1 }, s = { t: 1 }, k = 2;
    const o = { __proto__: base, k, ...s, [log('key')]: log(3), get g() { return super.inherited }, k: 4 };
    log(o, o.inherited, o.g)`,
  'expressions on several lines': `
    const a = log(1) // one
      > 0 && /* two
      */ [1, 2].map((x) => {
        interface I { a: 1
          b(): void }
        let y = x // three
        y++
        return \`\${y}
          z\\
          w\` + 'u\\
          v'
      })
    log(a)`,
  'emoji, CRLF and a shebang':
    '#!/usr/bin/env node\r\nconst a = "😀".length\r\n  > 1 && `x\r\ny`\r\nlog(a)\r\n',
};

describe('instrumented code', () => {
  for (const [name, text] of Object.entries(PROGRAMS)) {
    it(`is faithful: ${name}`, async () => {
      assert.ok(
        !(await behaviour(text, 'a.ts')).some((entry) => entry.endsWith('Error')),
        'the program itself throws',
      );
      assert.ok((await assertFaithful(text)) > 0);
      await assertMarkersHold(text);
    });
  }

  it('is faithful: JSX', async () => {
    const text = `const n = log(2)
      log(n > 1 && <p title="a" {...{ id: 'b' }} hidden={n < 1}>
          one &amp; {n + 1}
          two   three {/* four */}
          <b>{n ? 'x' : ''}</b>
        </p>)`;
    for (const file of ['a.tsx', 'a.jsx']) await assertFaithful(text, file);
  });

  it("is faithful: the user's own mutants", async () => {
    const text = `function f(a, b) {
        if (a) log(a + b * 2)
        else log([a,
          b])
        for (const x of [a]) log(x)
        return a ? b : 0
      }
      log(f(1, 2), f(0, 3))`;
    await assertFaithful(text, 'a.ts', true, [
      ['a + b', '(a + b)'],
      ['b * 2', 'b ? 1 : 2'],
      ['log(a + b * 2)', 'return 7'],
      ['[a,\n          b]', '[b,\n a]'],
      ['log(x)', 'break'],
      ['? b :', '&& b ||'],
    ]);
  });

  it('keeps the line breaks that a tagged template can see', async () => {
    await assertFaithful('log(log(1) && String.raw`a\n\\b`)', 'a.ts', false);
  });

  it('leaves out a mutant that cannot be placed, with the reason, and keeps the others', async () => {
    const text = `let a = 1; log(${Array.from({ length: 150 }, () => 'a').join(' * ')})`;
    const { mutants, instrumented } = plan(text);
    const reasons = new Set(
      mutants.map((planned) => ('verdict' in planned ? planned.verdict.reason : 'placed')),
    );
    assert.deepEqual([...reasons], ['placed', 'Could not be placed: it is inside 100 other mutants.']);
    assert.deepEqual(await behaviour(instrumented, 'a.ts'), ['[ 1 ]']);
  });
});

describeStress('on a large real code base', () => {
  const sources = path.join(REPOSITORY, 'node_modules', 'zod', 'src');

  it('every mutant is placed, and every line keeps its number', () => {
    let count = 0;
    for (const file of globSync('{v3,v4/core,v4/classic}/**/*.ts', {
      cwd: sources,
      ignore: ['**/tests/**'],
    })) {
      const text = readFileSync(path.join(sources, file), 'utf8');
      const { mutants, instrumented } = plan(text, file);
      assert.deepEqual(
        mutants.filter((planned) => 'verdict' in planned),
        [],
      );
      assert.equal(instrumented.split('\n').length, text.split('\n').length + 2, file);
      count += mutants.length;
    }
    assert.ok(count > 10_000, `only ${count} mutants`);
  });

  it('each replacement parses as plain text', () => {
    const text = readFileSync(path.join(sources, 'v3', 'ZodError.ts'), 'utf8');
    const { mutants } = plan(text);
    assert.ok(mutants.length > 50);
    for (const { mutant } of mutants) parseSource('a.ts', applied(text, mutant));
  });

  it('the instrumented library acts as the original', async () => {
    const { build } = await import('esbuild');
    const exercise = `import { z } from './v3/index.ts';
      const schema = z.object({
        id: z.string().uuid(), tags: z.set(z.enum(['a', 'b'])).max(1), n: z.number().int().gte(2).optional(),
        u: z.union([z.date(), z.tuple([z.string().email()])]),
      }).strict();
      const bad = { id: 'x', tags: new Set(['a', 'c']), n: 1.5, u: ['a@b'], more: 1 };
      const good = { id: '123e4567-e89b-12d3-a456-426614174000', tags: new Set(), u: ['a@b.cd'] };
      for (const input of [null, {}, bad, good]) log(JSON.stringify(schema.safeParse(input)));`;
    const bundle = async (change: (text: string) => string) => {
      const { outputFiles } = await build({
        stdin: { contents: exercise, resolveDir: sources },
        bundle: true,
        write: false,
        plugins: [
          {
            name: 'change',
            setup: (plugin) =>
              plugin.onLoad({ filter: /\.ts$/ }, (file) => ({
                contents: change(readFileSync(file.path, 'utf8')),
                loader: 'ts',
              })),
          },
        ],
      });
      return behaviour(outputFiles[0].text, 'a.js');
    };
    const original = await bundle((text) => text);
    assert.equal(original.length, 4);
    assert.deepEqual(await bundle((text) => plan(text).instrumented), original);
  });
});
