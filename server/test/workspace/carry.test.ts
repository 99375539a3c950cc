import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { carryOffsets } from '../../src/workspace/results/carry';

describe('carrying offsets over an edit', () => {
  const text = fc
    .array(fc.constantFrom('a', 'bc', ' ', '\n', '\r\n', '}', '🛒'))
    .map((parts) => parts.join(''));

  it('only ever leads to the same character, and keeps the order', () => {
    fc.assert(
      fc.property(text, text, (before, after) => {
        const carry = carryOffsets(before, after);
        let previous = -1;
        for (let offset = 0; offset < before.length; offset++) {
          const moved = carry(offset);
          if (moved === undefined) continue;
          assert.equal(after[moved], before[offset]);
          assert.ok(moved > previous);
          previous = moved;
        }
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('follows code within a changed line', () => {
    assert.equal(carryOffsets('x;\nreturn a > b;\n', 'x;\nif ( return a > b;\n')(10), 15);
  });

  it('does not take a new line for the like one below it', () => {
    assert.equal(
      carryOffsets('export function a() {}\n', 'export function (\nexport function a() {}\n')(0),
      18,
    );
  });
});
