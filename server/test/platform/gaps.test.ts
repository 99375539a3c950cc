import assert from 'node:assert/strict';
import type { Project } from '../support/project';
import { describeOnWindows, describeWhereCaseIsIgnored, projectWith } from './systems';

const SOURCE = `// Stryker disable ArrowFunction
    const next = (n) => n + 1; const twice = (n) => n * 2; const half = (n) => n / 2; const last = (n) => n - 1;`;
const NAMES = '{ next, twice, half, last }';
const TESTS_NEXT = "it('adds', () => assert.equal(a.next(1), 2));";
const TESTS_TWICE = "it('doubles', () => { assert.equal(a.twice(3), 6); assert.equal(a.half(0), 0); });";

async function assertVerdicts(project: Project, ...args: string[]) {
  const run = await project.run('gaps', '--workers', '1', ...args);
  assert.equal(run.code, 0, run.stdout + run.stderr);
  assert.deepEqual(
    project
      .stored()
      .filter(({ status }) => status !== 'Ignored')
      .map(({ file, symbol, status, gap }) => [file, symbol, status, gap?.class]),
    [
      ['src/a.js', 'next', 'Killed', undefined],
      ['src/a.js', 'twice', 'Killed', undefined],
      ['src/a.js', 'half', 'Survived', 'not-distinguished'],
      ['src/a.js', 'last', 'NoCoverage', 'unreached'],
    ],
    run.stdout + run.stderr,
  );
}

describeOnWindows('a test script for cmd.exe', () => {
  const head = (source: string) => `const assert = require('node:assert'); const a = require('${source}');`;
  const withScript = (test: string, tests: string) =>
    projectWith(
      ['mocha'],
      `
    --- src/a.js
    ${SOURCE}
    module.exports = ${NAMES};${tests}`,
      { scripts: { test } },
    );

  it('sets a variable with `set`', () =>
    assertVerdicts(
      withScript(
        'set MODE=test&& mocha',
        `
    --- test/a.test.js
    ${head('../src/a.js')} ${TESTS_NEXT} if (process.env.MODE === 'test') ${TESTS_TWICE}`,
      ),
    ));

  it('names a file with backslashes', () =>
    assertVerdicts(
      withScript(
        String.raw`mocha test\a.test.js`,
        `
    --- test/a.test.js
    ${head('../src/a.js')} ${TESTS_NEXT} ${TESTS_TWICE}
    --- test/other.test.js
    ${head('../src/a.js')} it('is not run', () => assert.equal(a.last(1), 0));`,
      ),
    ));

  it('leaves a pattern to the runner', () =>
    assertVerdicts(
      withScript(
        'mocha test/**/*.test.js',
        `
    --- test/a.test.js
    ${head('../src/a.js')} ${TESTS_NEXT}
    --- test/unit/twice.test.js
    ${head('../../src/a.js')} ${TESTS_TWICE}`,
      ),
    ));
});

describeWhereCaseIsIgnored('a path in another case than on disk', () => {
  const setups = [
    { name: 'mocha', test: 'mocha', type: 'module', flags: ['--verify'] },
    { name: 'vitest', test: 'vitest run --globals', type: 'module' },
    { name: 'jest', test: 'jest', type: 'commonjs' },
    { name: undefined, test: 'node --test', type: 'commonjs', flags: ['--verify'] },
  ];
  for (const { name, test, type, flags = [] } of setups)
    it(`is the same file in an import, a target and --root, under "${test}"`, async () => {
      const head = (source: string) =>
        type === 'module'
          ? `import assert from 'node:assert'; import * as a from '${source}';`
          : `const assert = require('node:assert'); const a = require('${source}');`;
      const runner = name ? '' : "const { it } = require('node:test');";
      const project = projectWith(
        name ? [name] : [],
        `
    --- src/a.js
    ${SOURCE}
    ${type === 'module' ? 'export' : 'module.exports ='} ${NAMES};
    --- test/a.test.js
    ${head('../src/a.js')} ${runner} ${TESTS_NEXT}
    --- test/other.test.js
    ${head('../Src/A.js')} ${runner} ${TESTS_TWICE}`,
        { type, scripts: { test } },
      );
      await assertVerdicts(project, 'SRC/A.js', '--root', project.root.toLowerCase(), ...flags);
    });
});
