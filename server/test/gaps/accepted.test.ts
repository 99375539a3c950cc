import assert from 'node:assert/strict';
import { parseConfig, settingsIn } from '../../src/config';
import { withItem } from '../../src/storage';
import { runnableIn } from '../support/mutants';

const FEE = `export function fee(total: number, zone = 'home') {
  if (total > 100.50 && zone !== 'far') return [0, 1].map(n => n * 2);
  return { total, zone };
}`;

const keysIn = (text: string, file?: string) =>
  runnableIn(text, file).flatMap(({ mutant, key }) => (mutant.symbol === 'fee' ? key : []));

describe('the key of an accepted mutant', () => {
  it('is its own', () => assert.equal(new Set(keysIn(FEE)).size, keysIn(FEE).length));

  it('holds in another place, in another file, and through a formatter', () => {
    const formatted = `const other = 1 > 2\r
export function fee(\r
\ttotal: number,\r
\tzone = "home",\r
) {\r
\tif (\r
\t\t(total > 100.5) && // the limit\r
\t\tzone !== "far"\r
\t) {\r
\t\treturn [0, 1,].map((n) => n * 2)\r
\t}\r
\treturn {total, zone,}\r
}`;
    assert.deepEqual(keysIn(formatted, 'lib/b.ts'), keysIn(FEE));
  });

  it('does not pass to a like mutant that is added before it, and ends with its statement', () => {
    const boundaries = (text: string) =>
      runnableIn(text).flatMap(({ mutant, key }) => (mutant.label === '> → >=' ? key : []));
    const [own] = boundaries(FEE);
    const added = boundaries(FEE.replace('  if', '  zone = total > 100.50 ? zone : zone + 1;\n  if'));
    assert.equal(added.indexOf(own), 1);
    assert.notEqual(boundaries(FEE.replace('100.50', '200'))[0], own);
  });
});

describe('a gap that is added to the config', () => {
  const entry = { file: 'a.ts', reason: 'a "b"\n[ c ]', mutants: ['k', 'l'] };
  const LINE = '{ "file": "a.ts", "reason": "a \\"b\\"\\n[ c ]", "mutants": ["k", "l"] }';
  for (const [before, after] of [
    ['', '{\n  "gaps": {\n    "accepted": [\n      *\n    ]\n  }\n}\n'],
    [
      '{\r\n\t"exclude": ["a",  "b"] // why\r\n}',
      '{\r\n\t"exclude": ["a",  "b"], // why\r\n\t"gaps": {\r\n\t\t"accepted": [\r\n\t\t\t*\r\n\t\t]\r\n\t}\r\n}',
    ],
    [
      '{\n    "gaps": {\n        "workers": 2,\n        /* last */\n    },\n}',
      '{\n    "gaps": {\n        "workers": 2,\n        /* last */\n        "accepted": [\n            *\n        ],\n    },\n}',
    ],
    ['{ "gaps": { "accepted": [] } }', '{ "gaps": { "accepted": [\n  *\n] } }'],
    [
      '{\n  "gaps": { "accepted": [\n    * // old\n  ] }\n}',
      '{\n  "gaps": { "accepted": [\n    *, // old\n    *\n  ] }\n}',
    ],
    ['{"gaps":{"workers":2}}', '{"gaps":{"workers":2,\n  "accepted": [\n    *\n  ]\n}}'],
  ].map((texts) => texts.map((text) => text.replace(/(?<= |\t)\*(?!\/)/g, LINE)))) {
    it(`changes no other text, and no setting, of ${JSON.stringify(before)}`, () => {
      const edited = withItem(before, ['gaps', 'accepted'], entry);
      assert.equal(edited, after);
      assert.deepEqual(parseConfig(edited).gaps.accepted?.at(-1), entry);
      assert.equal(settingsIn(edited), settingsIn(before));
    });
  }
});
