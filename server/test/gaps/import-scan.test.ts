import assert from 'node:assert/strict';
import { mayReachAnything, scanPackageFile, scanProjectFile, type Scan } from '../../src/gaps/reach/scan';

const scan = (text: string, file = 'src/a.ts') => scanProjectFile(file, text, /['"`]src[/'"`]/);
const isUnbounded = (...scans: Scan[]) =>
  mayReachAnything((trait) => scans.some(({ traits }) => traits.includes(trait)));

describe('the imports in a text', () => {
  for (const text of [
    "import a from './a'",
    'import{a}from"./a"',
    "\uFEFFimport './a';\r\n",
    "import {\r\n  a, // it's (the) one;\r\n  b,\r\n} from './a';",
    "import { a /* 'x' */ } from './a';",
    "import { type A, b } from './a';",
    "import type from './a';",
    "export * as a from './a';",
    "export { 'a b' as c } from './a';",
    "import a = require('./a');",
    "const all = { ...require('./a') };",
    'await import(`./a`);',
    "await import(/* @vite-ignore */ './a', { with: {} });",
    "const name = './a';\nawait import(name);",
    "vi.mock(import('./a'), () => ({}));",
    "await vi.importActual<typeof b>('./a');",
    "jest.requireActual('./a');",
    "jest\n  .mock('./a');",
    "/* first */ import './a';",
    "const glob = `\n/*.js\n`;\nimport './a';\n/** a comment */",
  ])
    it(`are found in ${JSON.stringify(text)}`, () => {
      const found = scan(text);
      assert.ok(found.specifiers.includes('./a') || isUnbounded(found));
      if (!text.includes('glob')) assert.deepEqual([found.specifiers, isUnbounded(found)], [['./a'], false]);
    });

  it('do not include types, comments and modules of Node', () => {
    const text =
      "import type { A } from './a';\n// import './b';\n/**\n * import c from 'c';\n */\nimport 'node:os';";
    assert.deepEqual(scan(text), { specifiers: [], traits: [] });
  });

  for (const text of [
    'await import(`./${name}`);',
    "require('./' + name);",
    "let name = './a';\nawait import(name);",
    "const name = './a';\nfor (const name of all) await import(name);",
    'names.map(require);',
    "import.meta.glob('./*.ts');",
    "import { createRequire } from 'node:module';",
    "import { execSync } from 'child_process';",
    "new Worker(new URL('./a.ts', import.meta.url));",
    'jest.requireActual(name);',
    '/** @jest-environment ./node.js */',
    "import fs from 'node:fs'; fs.readdirSync('src');",
  ])
    it(`may lead anywhere in ${JSON.stringify(text)}`, () => assert.ok(isUnbounded(scan(text))));

  it('may lead anywhere in a test that opens files, and in source only once a path is named', () => {
    const text = "import fs from 'node:fs';";
    assert.deepEqual([isUnbounded(scan(text, 'a.test.ts')), isUnbounded(scan(text))], [true, false]);
  });

  it('may lead anywhere through a package that loads by name, once it or the project names a path', () => {
    const loader = scanPackageFile('module.exports = (name) => require(name);');
    assert.equal(isUnbounded(loader, scan('load(1)')), false);
    assert.equal(isUnbounded(loader, scan('load(__dirname)')), true);
    assert.equal(isUnbounded(scanPackageFile('exports.a = (name) => require(process.cwd() + name);')), true);
    assert.equal(isUnbounded(scanPackageFile('import { spawn } from "node:child_process"\r\n')), true);
  });
});
