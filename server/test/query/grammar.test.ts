import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { DOMAINS } from '../../src/query/domains';
import { FALLBACKS } from '../../src/query/envelope';
import { isQuery, NotAQuery, parseQuery, printPart, printQuery, scan } from '../../src/query/grammar';
import { seeded } from '../support/fuzz';
import { REPOSITORY } from '../support/project';

const tricky = fc.string({
  unit: fc.constantFrom('a', 'AS', ' ', ',', '"', '\\', '#', '\n', '\t', '😀'),
  maxLength: 12,
});

describe('the grammar of a query', () => {
  const valid: [string, ...string[]][] = [
    ['src/a.ts#f, types, v1.2.0 AS signature', 'src/a.ts#f', 'types', 'v1.2.0', 'signature'],
    ['  my file.ts ,types,\tnow   AS  x y ', 'my file.ts', 'types', 'now', 'x y'],
    [',,AS', '', '', '', ''],
    ['"a, b AS c","d","e"AS"f"', 'a, b AS c', 'd', 'e', 'f'],
    [
      String.raw`"say \"x\" \\ src\a", b"c, CLASS ASK as AS d`,
      String.raw`say "x" \ src\a`,
      'b"c',
      'CLASS ASK as',
      'd',
    ],
  ];
  for (const [text, ...parts] of valid)
    it(`reads ${text}`, () => assert.deepEqual(Object.values(parseQuery(text)), parts));

  const invalid: [string, number, string][] = [
    ['', 0, 'Expected "," after the ref'],
    ['a, b AS c', 5, 'Expected "," after the domain'],
    ['a, b, c', 7, 'Expected "AS" after the time'],
    ['a, b, c, d AS e', 7, 'Expected "AS" after the time'],
    ['a, b, c AS d AS e', 13, 'Expected the end after the schema'],
    ['"a" b, c, d AS e', 4, 'Expected "," after the ref'],
    ['a, "b, c AS d', 3, 'This quote is never closed'],
    [`${'é'.repeat(2045)},,AS xyz`, 2051, 'The query is longer than 4 KiB'],
  ];
  for (const [text, ...expected] of invalid)
    it(`refuses ${text.slice(0, 20)}, with the place`, () =>
      assert.deepEqual([scan(text).error?.offset, scan(text).error?.problem], expected));

  it('tells a query from other text, which it refuses with the character and the form', () => {
    assert.deepEqual(['a, b, c AS d', 'a, b, c'].map(isQuery), [true, false]);
    assert.throws(() => parseQuery('a, b, c'), {
      message: 'At character 8 of the query: Expected "AS" after the time.',
      fix: /^Write it as <ref>, <domain>, <time> AS <schema>/,
    });
  });

  it('gives an editor what has been typed after an open quote', () =>
    assert.deepEqual(scan('a, "b c').parts.at(-1), { value: 'b c', start: 3, end: 7 }));

  it('quotes no part that needs none', () => {
    const plain = ['a', 'a b', 'a#b', 'CLASS AS_', 'HAS b', 'ASK'];
    assert.deepEqual(plain.map(printPart), plain);
  });

  it('takes exactly 4 KiB', () => assert.equal(parseQuery(`${'a'.repeat(4092)},,AS`).ref.length, 4092));

  it('reads back any parts that it prints', () => {
    const query = fc.record(
      { ref: tricky, domain: tricky, time: tricky, schema: tricky },
      { noNullPrototype: true },
    );
    fc.assert(
      fc.property(query, (parts) => assert.deepEqual(parseQuery(printQuery(parts)), parts)),
      seeded(3000),
    );
  });

  it('gives any text either parts that print and read back, or a place within it', () => {
    const piece = fc.oneof(
      tricky,
      fc.string({ unit: fc.constantFrom('AS', '"', '\r', '\u00A0', '\u2028', '\uFEFF', '\uD83D', '\0') }),
    );
    const separator = fc.constantFrom(',', ',', ' AS ', 'AS', '');
    const anyText = fc.oneof(
      fc.array(fc.tuple(piece, separator), { maxLength: 5 }).map((pairs) => pairs.flat().join('')),
      fc.tuple(piece, piece, piece, piece).map(([a, b, c, d]) => `${a},${b},${c} AS ${d}`),
    );
    const property = fc.property(anyText, (text) => {
      const { parts, error } = scan(text);
      assert.ok(error ? error instanceof NotAQuery && error.offset <= text.length : parts.length === 4);
      const offsets = [0, ...parts.flatMap(({ start, end }) => [start, end]), text.length];
      assert.deepEqual(
        offsets,
        offsets.toSorted((a, b) => a - b),
      );
      if (!error) assert.deepEqual(parseQuery(printQuery(parseQuery(text))), parseQuery(text));
    });
    fc.assert(property, seeded(3000));
  });

  it('has a page in plain ASCII, with each schema and the order of the fallbacks', () => {
    const page = readFileSync(path.join(REPOSITORY, 'docs/ask.md'), 'utf8').replace(/ +/g, ' ');
    assert.doesNotMatch(page, /[^\n -~]/);
    for (const [name, fields] of DOMAINS.flatMap(({ schemas }) => Object.entries(schemas)))
      assert.ok(page.includes(`- \`${name}\`: \`${fields.join('`, `')}\`\n`), name);
    assert.deepEqual(
      Array.from(page.matchAll(/^\d\. `(.*?)`/gm), ([, name]) => name),
      FALLBACKS,
    );
  });
});
