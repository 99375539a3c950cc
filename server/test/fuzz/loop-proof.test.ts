import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { plan } from '../support/faithful';
import { seeded } from '../support/fuzz';
import { watchLoops } from '../support/loops';
import { describeStress } from '../support/versions';

/** `V` is a variable, `E` an expression, `C` a condition and `S` a statement. Nothing here throws. */
const SHAPES = {
  V: ['a', 'b', 'c', 'o.n', 'list[0]'],
  E: [
    'E + E',
    'V - E',
    'V * 2',
    'V / 2',
    'V % 3',
    '-V',
    'Math.floor(E)',
    '(C ? E : E)',
    '(V ?? E)',
    'f()',
    'list[V]',
    "'abc'.charCodeAt(V)",
    'V++',
  ],
  C: ['E < E', 'E >= E', 'E !== E', 'E', '!(C)', '(C && C)', '(C || C)'],
  S: [
    'V = E;',
    'V += E;',
    'V--;',
    '{ S S }',
    'if (C) { S } else { S }',
    'if (C) break;',
    'if (C) continue;',
    '{ let a = 1; S }',
    'switch (E) { case 1: S case 2: S break; default: S }',
    'for (const x of list) { V += x; S }',
    'if (list.length < 9) list.push(E);',
  ],
};
const LEAVES = {
  E: ['0', '1', '7', 'undefined', 'list.length', ...SHAPES.V],
  C: ['a < 7', 'b'],
  S: ['a++;', 'b--;'],
};

const { loop } = fc.letrec<Record<string, string>>((tie) => {
  const filled = (shape: string) =>
    fc
      .tuple(
        ...shape.split(/\b([VECS])\b/).map((piece, index) => (index % 2 ? tie(piece) : fc.constant(piece))),
      )
      .map((pieces) => pieces.join(''));
  const anyOf = (kind: keyof typeof LEAVES) =>
    fc.oneof({ maxDepth: 2 }, fc.constantFrom(...LEAVES[kind]), fc.oneof(...SHAPES[kind].map(filled)));
  return {
    V: fc.constantFrom(...SHAPES.V),
    E: anyOf('E'),
    C: anyOf('C'),
    S: anyOf('S'),
    loop: filled('while (C) { S S }'),
  };
});

describeStress('fuzzing: the proof that a loop cannot end', () => {
  it('is never found for a loop that ends, under any mutant', async () => {
    let proofs = 0;
    const property = fc.asyncProperty(loop, async (text) => {
      const start = 'let a = 0, b = 5, c = 2; const o = { n: 3 }, list = [1], f = () => (c--, o.n++);';
      const { instrumented, mutants } = plan(`${start}\n${text}`, 'a.js');
      for (const [number, { mutant }] of mutants.entries()) {
        if (mutant.span.start < start.length) continue;
        const { isProved, outcome } = await watchLoops(instrumented, number, 20);
        assert.ok(!isProved || outcome !== 'ended', mutant.label);
        proofs += Number(isProved);
      }
    });
    await fc.assert(property, seeded(30));
    assert.ok(proofs > 0);
  });
});
