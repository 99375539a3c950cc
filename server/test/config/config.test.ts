import assert from 'node:assert/strict';
import { parseConfig } from '../../src/config';
import { isSourceFile, matchesAny } from '../../src/files';
import { RUNNER_NAMES } from '../../src/gaps';
import { Refusal } from '../../src/refusal';

describe('the config', () => {
  it('can name every runner', () => {
    for (const runner of RUNNER_NAMES)
      assert.equal(parseConfig(JSON.stringify({ gaps: { runner } })).gaps.runner, runner);
  });

  it('may be empty, and may hold comments and trailing commas', () => {
    assert.deepEqual(parseConfig('// nothing yet'), { exclude: [], gaps: {} });
    assert.deepEqual(parseConfig('{\r\n  /* few */ "gaps": { "workers": 2, },\r\n}'), {
      exclude: [],
      gaps: { workers: 2 },
    });
  });

  for (const [text, cause, fix] of [
    [
      '{\n  "gaps": { "worker": 2 }\n}',
      /^ts-oracle\.json:2:13: unknown key "worker"/,
      /nearest valid key is "workers"/,
    ],
    ['{ "exlude": [] }', /:1:3: unknown key "exlude"/, /"exclude"/],
    [
      '{ "gaps": { "mutants": [{ "name": "a", "file": "a", "find": "a", "replace": "", "fnd": 1 }] } }',
      /unknown key "fnd"/,
      /"find"/,
    ],
    ['{ "gaps": { "workers": 1,\n"workers": 2 } }', /:2:1: "workers" is set twice/, /Keep one/],
    ['{ "gaps": { "workers": "2" } }', /:1:24: gaps\.workers: .*expected number/, /Correct/],
    ['{ "exclude": ["a" "b"] }', /:1:19: comma expected/, /Correct the JSON/],
    [
      '{ "gaps": { "mutants": [\n{ "name": "a", "find": "a", "replace": "" }] } }',
      /:2:1: gaps\.mutants\.0\.file is missing/,
      /Add it/,
    ],
    ['[]', /:1:1: the config: .*expected object/, /Correct/],
  ] as const) {
    it(`refuses ${JSON.stringify(text)}`, () => {
      assert.throws(
        () => parseConfig(text),
        (error) => error instanceof Refusal && cause.test(error.message) && fix.test(error.fix),
      );
    });
  }

  it('takes a glob as people type it', () => {
    for (const glob of ['src/gen', './src/gen/', '/src/gen', 'src\\gen', 'src/gen/**', '**/*.pb.ts']) {
      assert.deepEqual(
        ['src/gen/a.pb.ts', 'src/general.ts'].filter(matchesAny([glob])),
        ['src/gen/a.pb.ts'],
        glob,
      );
    }
    const [composed, decomposed] = ['caf\u00e9', 'cafe\u0301'];
    assert.ok(matchesAny([composed])(`${decomposed}/a.ts`) && matchesAny([decomposed])(`${composed}/a.ts`));
  });
});

describe('a source file', () => {
  it('is code that is no test, config or declaration', () => {
    const sources = ['index.js', 'src/a.tsx', 'lib/b.cjs', 'src/app.config.ts', 'src/contest/latest.ts'];
    const others = [
      'a.test.ts',
      'src/a.spec.jsx',
      'test/helper.ts',
      'src/__mocks__/a.ts',
      'a.test-d.ts',
      'a.bench.ts',
      'src/a.d.mts',
      'vite.config.ts',
      'pkg/eslint.config.mjs',
      '.storybook/main.ts',
      'vitest.setup.ts',
      'a.json',
    ];
    assert.deepEqual([...sources, ...others].filter(isSourceFile), sources);
  });
});
