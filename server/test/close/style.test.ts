// A new test looks like its neighbours, and goes where the project would put it.
import assert from 'node:assert/strict';
import { runInThisContext } from 'node:vm';
import * as fc from 'fast-check';
import { newFileFor } from '../../src/gaps/close/destinations';
import { printValue } from '../../src/gaps/close/write/print';
import { snapshot } from '../../src/gaps/probe/core/search/snapshot';
import { isLiteral } from '../../src/gaps/probe/core/search/values';
import { closed, plainRun } from '../support/closing';
import { Project } from '../support/project';
import { install } from '../support/runners';

const SOURCE = `
function fee(total) {
  if (total < 0) throw new RangeError('Below zero.');
  return total > 100 ? 0 : 5;
}
const box = (width) => ({ area: width * 3 });
module.exports = { fee, box };`;

describe('the style of a new test', () => {
  it('follows the assertions and the imports of each file', async () => {
    const styles = {
      expect: [
        "const { expect } = require('chai');",
        'expect(fee(200)).to.equal(0);\n  expect(fee(20)).to.equal(5);',
      ],
      should: ["require('chai').should();", 'fee(200).should.equal(0);\n  fee(20).should.equal(5);'],
      chai: [
        "const { assert } = require('chai');",
        'assert.strictEqual(fee(200), 0);\n  assert.strictEqual(fee(20), 5);',
      ],
      named: [
        "const { strictEqual } = require('node:assert');",
        'strictEqual(fee(200), 0);\n  strictEqual(fee(20), 5);',
      ],
    };
    const files = Object.entries(styles).flatMap(([name, [imports, body]]) => [
      [`src/${name}.js`, SOURCE],
      [
        `test/${name}.js`,
        `${imports}\nconst { fee } = require('../src/${name}');\n\nit('should charge', function () {\n  ${body}\n});\n`,
      ],
    ]);
    const project = new Project(
      { ...Object.fromEntries(files), 'package.json': '{ "scripts": { "test": "mocha" } }' },
      { vitest: null },
    );
    install(project, ['mocha', 'chai'], 'mocha-10');
    const { open } = await closed(project, '--write');
    assert.deepEqual(open, []);
    const expected = {
      expect: [
        /expect\(fee\(100\)\)\.to\.equal\(5\);/,
        /expect\(\(\) => fee\(-1\)\)\.to\.throw\('Below zero\.'\);/,
        /\.to\.deep\.equal\(\{ area/,
      ],
      should: [/fee\(100\)\.should\.equal\(5\);/, /\(\(\) => fee\(-1\)\)\.should\.throw\(/],
      chai: [
        /assert\.strictEqual\(fee\(100\), 5\);/,
        /assert\.throws\(\(\) => fee\(-1\), 'Below zero\.'\);/,
        /assert\.deepEqual\(box/,
      ],
      named: [
        /\{ deepStrictEqual, strictEqual, throws \} = require/,
        /throws\(\(\) => fee\(-1\), \{ message: 'Below zero\.' \}\);/,
      ],
    };
    for (const [name, patterns] of Object.entries(expected))
      for (const pattern of [
        ...patterns,
        /const \{ box, fee \} = require/,
        /it\('fee should return 5 when total equals 100', function \(\) \{/,
      ])
        assert.match(project.read(`test/${name}.js`), pattern);
    assert.ok(plainRun(project).passes);
  });

  it('adds a name to the import of a default, and does not import the module again', async () => {
    const project = new Project({
      'src/fee.js': 'export default () => 1;\nexport const fee = (total) => (total > 100 ? 0 : 5);\n',
      'test/fee.test.js': `import { expect, it } from 'vitest';\nimport one from '../src/fee.js';\n\nit('is one', () => {\n  expect(one()).toBe(1);\n});\n`,
    });
    await closed(project, '--write');
    assert.deepEqual(project.read('test/fee.test.js').match(/.*fee\.js.*/g), [
      "import one, { fee } from '../src/fee.js';",
    ]);
  });

  it('keeps a byte order mark, CRLF, tabs and a lack of semicolons, in a diff that git applies', async () => {
    const test =
      '\uFEFFimport { expect, test } from "vitest"\r\nimport { fee } from "../src/my fee.js"\r\n\r\ntest("is free", () => {\r\n\texpect([fee(200), fee(20)]).toEqual([0, 5])\r\n})\r\n';
    const project = new Project({
      'src/my fee.js': 'export const fee = (total) => (total > 100 ? 0 : 5);\n',
      'test/my fee.test.js': test,
    });
    const whole = `${test}\r\ntest("fee returns 5 when total equals 100", () => {\r\n\texpect(fee(100)).toBe(5)\r\n})\r\n`;
    project.write({ '../new.patch': (await closed(project)).diff });
    project.git('apply', '../new.patch');
    assert.equal(project.read('test/my fee.test.js'), whole);
    project.write({ 'test/my fee.test.js': test });
    const { stdout } = await project.run('close', '--write');
    assert.equal(project.read('test/my fee.test.js'), whole);
    assert.match(
      stdout,
      /^\+\texpect\(fee\(100\)\)\.toBe\(5\)$[^]*records what the code does today.*Check the expected values/m,
    );
  });

  it("is laid out by the project's formatter, which changes no other line", async () => {
    const test = (name: string, call: string) =>
      `import { expect, it } from 'vitest';\nimport { ${name} } from './${name}.js';\n\nit('works', () => {\n  expect(${call}).toBeDefined();\n});\n`;
    const project = new Project({
      '.prettierrc': '{ "singleQuote": true, "bracketSpacing": true, "printWidth": 44 }',
      'src/tidy.js': "export const tidy = (name) => ({ name, kind: 'some long kind' });\n",
      'src/tidy.test.js': test('tidy', "tidy('a')"),
      'src/messy.js': "export const messy = (name) => ({ name, kind: 'other' });\n",
      'src/messy.test.js': test('messy', "messy( 'a' )"),
    });
    install(project, ['prettier']);
    const { diff, added } = await closed(project);
    assert.match(added, /toEqual\(\{\n {4}name: 'a',\n {4}kind: 'some long kind',\n {2}\}\);/);
    assert.match(added, /toEqual\(\{ name: 'a', kind: 'other' \}\);/);
    assert.doesNotMatch(diff, /^-(?!--)/m);
  });

  it('adds to the only file that the test script names, as a new one would not run', async () => {
    const project = new Project(
      `
      --- package.json
      { "type": "module", "scripts": { "test": "node --test test/all.js" } }
      --- src/net.js
      export const net = (gross) => gross - 7;
      --- test/all.js
      import test from 'node:test';
      test('runs', (t) => {
        t.diagnostic('ok');
      });`,
      { vitest: null },
    );
    const run = await closed(project, '--write');
    assert.equal(run.testFor('net: - → +').file, 'test/all.js');
    assert.ok(plainRun(project).passes);
    assert.ok(!plainRun(project, run.named('net: - → +')).passes);
  });

  const PLACES: [source: string, tests: string[], expected: string][] = [
    ['src/b.ts', ['test/a.test.ts'], 'test/b.test.ts'],
    ['src/b.ts', ['src/a.spec.ts'], 'src/b.spec.ts'],
    ['src/x/index.ts', ['test/a.js'], 'test/x.js'],
    ['src/y/b.ts', ['src/x/__tests__/c.test.ts', 'src/__tests__/a.test.ts'], 'src/y/__tests__/b.test.ts'],
    ['src/y/b.ts', ['test/x/c.test.ts', 'test/a.test.ts'], 'test/y/b.test.ts'],
    ['src/y/b.ts', ['src/a.test.ts'], 'src/b.test.ts'],
    ['lib/b.ts', ['src/a.test.ts', 'src/x/c.test.ts'], 'src/b.test.ts'],
  ];
  for (const [source, tests, expected] of PLACES)
    it(`puts the tests of ${source} in ${expected}, where there is ${tests.join(' and ')}`, () => {
      assert.equal(newFileFor(source, tests[0], tests, [source, 'src/a.ts', 'src/x/c.ts']), expected);
    });

  it('writes any value as one line of code that gives it back', () => {
    const options = {
      classes: [],
      hidden: [],
      volatile: [],
      nameOf: () => undefined,
      earlierCalls: new Map(),
    };
    const text = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.string({ unit: fc.constantFrom(...'\'"`\\${}\n\u2028'.split('')) }),
    );
    const values = fc.anything({
      key: text,
      values: [text, fc.double(), fc.bigInt(), fc.constantFrom(null, undefined, true)],
      withSet: true,
      withMap: true,
      maxDepth: 2,
    });
    const roundTrip = (value: unknown, quote: string) => {
      const taken = snapshot(value, options);
      fc.pre(isLiteral(taken));
      const code = printValue(taken, { quote });
      assert.doesNotMatch(code, /[\p{C}\u2028\u2029]/u);
      assert.deepEqual(runInThisContext(`(${code})`), value);
    };
    fc.assert(fc.property(values, fc.constantFrom("'", '"'), roundTrip), { seed: 1, numRuns: 500 });
  });
});
