import assert from 'node:assert/strict';
import { plan } from '../support/faithful';
import { watchLoops } from '../support/loops';

/** A program, and the label of the mutant that is on. */
type Row = [text: string, mutant?: string];

const ENDLESS: Record<string, Row> = {
  'a counter that runs away': ['for (let i = 0; i < 3; i++) ;', '++ → --'],
  'a counter that is tested for truth': ['for (let n = 3; n--; ) ;', '-- → ++'],
  'a search that runs off the front': [
    'const a = [1, 2], seen = []; for (let i = 0; i < a.length; i++) { if (a[i] === 2) return; seen.push(a[i]); }',
    '++ → --',
  ],
  'a scan that runs off the end': ["const s = 'ab'; for (let i = 0; s[i] !== ';'; ) i++;"],
  'a scan by character code': ["const s = 'a;'; for (let i = 0; s.charCodeAt(i) !== 59; ) i++;", '++ → --'],
  'a counter that has passed its bound': ['for (let i = 1; i !== 4; i += 2) ;'],
  'a counter below any length': ['const f = () => {}, a = [1]; for (let i = 0; i < a.length; i--) f(a);'],
  'a skipped call': ['const q = [1]; while (q.length > 0) { q.shift(); }', 'skip q.shift()'],
  'a forced exit': ['for (let i = 0; ; i++) if (i > 2) break;', 'i > 2 → false'],
  'a value that has settled': ['for (let n = Infinity; n > 4; ) n = Math.floor(n / 3);'],
  'not a number': ['let l; for (let o = 0; ; o++) { const s = o <= l ? 1 : o - l; if (0 < s) return; }'],
  'a property that runs away': ['const o = { n: 1, m() { while (this.n > 0) this.n += 2; } }; o.m();'],
  'a string that stays': ["let s = 'ab'; while (s.includes('a')) s = s.slice(0);"],
  'an empty queue': ['const q = []; while (q.length < 5) q.shift();'],
  'a set that stays': ['const s = new Set([1]); while (s.size > 0 && s.has(1)) ;'],
  'a step that is undone': ['const f = () => 1; for (let i = 0; i < 3; ) { i--; if (f()) i++; }'],
  'an outer loop': ['const a = [1, 2]; for (let p = 0; p < 1; ) for (const x of a) if (x > 5) p++;'],
  'a break of something inner': ['let n = 1; while (n) { switch (n) { case 1: break; default: n = 0; } }'],
  'a caught error': ["for (let i = 0; i < 3; i--) try { JSON.parse('') } catch {}"],
  'awaits that let no timer run': ['for (let i = 0; i < 3; i--) await i;'],
};

const ENDING: Record<string, Row> = {
  'an empty queue that fills': [
    'const q = []; let i = 0; while (q.length < 5) { q.pop(); if (++i > 20) q.push(1, 2); }',
  ],
  'an index that comes back to the items': ['const a = [1]; for (let i = -20; a[i] !== 1; i++) ;'],
  'an item with a negative key': ['const a = [1]; a[-20] = 2; for (let i = 0; a[i] !== 2; i--) ;'],
  'an inherited item': ['const a = [1]; Array.prototype[20] = 2; for (let i = 0; a[i] !== 2; i++) ;'],
  'an array that outgrows its index': ['const a = []; for (let i = 20; a[i] !== 1; i++) a.push(1, 1);'],
  'an index with a fraction': ["for (let i = 1.875; 'ab'.charAt(i) === 'b'; i += 0.0078125) ;"],
  'an item that a call moves': ['const a = [1, 1, 1, 2]; while (a[0] !== 2) a.shift();'],
  'a built-in that changes its argument': [
    'const a = new Int8Array(1); while (a[0] < 20) Atomics.add(a, 0, 1);',
  ],
  'a mutant in the bound': ['const ms = 4; for (let i = 0; i < ms / 4; i++) ;', '/ → *'],
  'a flag that a counter sets': ['let done = false, i = 0; while (!done) if (++i > 20) done = true;'],
  'a flag that a callee sets': ['let done, i = 0; const f = () => { done = ++i > 20; }; while (!done) f();'],
  'a property that a method sets': [
    'const o = { i: 0, f() { this.done = ++this.i > 20; } }; while (!o.done) o.f();',
  ],
  'a property set through an alias': [
    'const o = { n: 0 }, all = [o]; for (let i = 0; o.n < 20; i++) all[i % 1].n++;',
  ],
  'a getter': ['let i = 0; const o = { get more() { return ++i < 20; } }; while (o.more) ;'],
  'a setter': ['let i = 0; const o = { set x(_) { i++; } }; while (i < 20) o.x = 1;'],
  'a getter that counts': ['let i = 0; const o = { get x() { return i++; } }; while (i < 20) o.x;'],
  'a proxy': ['let i = 0; const o = new Proxy({ a: 1 }, { get: () => ++i < 20 }); while (o.a) ;'],
  'a queue that keeps its length': [
    'const q = [0]; while (q.length) { const n = q.pop(); if (n < 20) q.push(n + 1); }',
  ],
  'an array that grows by its items': ['const a = []; while (a.length < 20) a[a.length] = 0;'],
  'a value that changes seldom': [
    'for (let i = 0; ; i++) { const s = Math.floor(i / 10); if (s > 1) break; }',
  ],
  'a counter that turns round': ['for (let i = 1, by = 9; i > 0; by--) i += by;'],
  'a counter that wraps': ['for (let i = 1; i > 0; i = (i + 2 ** 27) | 0) ;'],
  'a typed array that wraps': ['const a = new Int8Array([110]); while (a[0] > 0) a[0]++;'],
  'a regular expression with a place': ["const r = /a/g; while (r.test('aaaa')) ;"],
  'a name that the body hides': ['let n = 0; while (n < 9) { n++; { let n = 0; n--; } }'],
  'a case that falls through': ['let n = 0; while (n < 9) switch (1) { case 1: default: n++; }'],
  'an exit from a handler': [
    "let i = 0, ok = 1; while (ok) try { ok = 0; JSON.parse(++i < 9 ? '1' : ''); ok = 1; } catch {}",
  ],
  'a continue of an outer loop': ['a: for (const x of [1]) for (let i = 0; ; i++) if (i > 9) continue a;'],
  'only an error for an exit': [
    'const f = (i) => { if (i > 9) throw i; }; try { for (let i = 0; true; i++) f(i); } catch {}',
  ],
  'a generator': ['function* g() { let on = 1; while (on) yield 1; } const [a, b] = g();'],
  'other code during an await': [
    'let on = 1; (async () => { await 0; await 0; on = 0; })(); while (on) await 0;',
  ],
};

function watch([text, label]: Row) {
  const { instrumented, mutants } = plan(`async function main() { ${text} }\nawait main();`, 'a.js');
  const planned = mutants.find(({ mutant }) => mutant.label === label);
  assert.equal(planned?.mutant.label, label);
  return watchLoops(instrumented, (planned && 'switch' in planned ? planned.switch : -1) ?? -1, 60);
}

describe('the proof that a loop cannot end', () => {
  for (const [name, row] of Object.entries(ENDLESS))
    it(`is found for ${name}`, async () =>
      assert.deepEqual(await watch(row), { isProved: true, outcome: 'ran on' }));

  for (const [name, row] of Object.entries(ENDING))
    it(`is not found for ${name}`, async () =>
      assert.deepEqual(await watch(row), { isProved: false, outcome: 'ended' }));
});
