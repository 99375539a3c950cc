import assert from 'node:assert/strict';
import { jest } from '../../src/gaps/runners/jest/runner';
import { errorIn } from '../../src/gaps/runners/process/fresh-run';
import { invocationsOf, needsShell } from '../../src/gaps/runners/script/test-script';
import { relevantArguments } from '../../src/gaps/runners/vitest/arguments';

const CASES: [Record<string, string>, string[]][] = [
  [{ test: 'vitest' }, ['']],
  [{ test: 'pnpm lint && vitest run --typecheck', lint: 'eslint .' }, ['']],
  [
    { test: 'cross-env TZ=UTC npx vitest --run -c "my config.ts" 2>&1 | tee log' },
    ['TZ=UTC -c|my config.ts'],
  ],
  [
    { test: 'vitest --coverage src --reporter dot --coverage.provider=v8 -u --bail 1 --globals' },
    ['src|--globals'],
  ],
  [{ test: 'A=1 npm run unit -- --globals', unit: 'B=2 vitest run' }, ['A=1 B=2 --globals']],
  [
    { test: 'run-s lint test:*', 'test:a': 'vitest --project a', 'test:b': 'vitest --project b' },
    ['--project|a', '--project|b'],
  ],
  [
    { test: 'node --no-warnings node_modules/vitest/vitest.mjs run src/*.test.ts' },
    ['--no-warnings src/*.test.ts'],
  ],
  [{ test: 'yarn again', again: 'yarn test' }, []],
  [
    { test: 'export A=1 && dotenv -e a -e b -- vitest --silent --no-cache' },
    ['A=1 --env-file=b --env-file=a '],
  ],
  [{ test: 'cd app && with-db --fresh vitest' }, ['(cd app) (with-db --fresh) ']],
  [{ test: 'A=${NEVER_SET:-18} B=${NEVER_SET-} vitest ${NEVER_SET:=src}' }, ['A=18 B= src']],
  [{ test: "echo $(date; pwd) ${} && vitest -t '$(a)' -t '^b$'" }, ['-t|$(a)|-t|^b$']],
  [{ test: 'jest' }, []],
  [{ test: 'vitest --config unit.ts run src' }, ['--config|unit.ts|src']],
  [{ test: 'vitest --mode dev --project bench' }, ['--mode|dev|--project|bench']],
  [{ test: 'vitest --config unit.ts bench' }, ['no tests']],
  [{ test: 'vitest run list' }, ['list']],
  [{ test: 'vitest --api 3000 --lastFailed --output-file=a src' }, ['src']],
  [{ test: 'c8 -r lcov node --expose-gc node_modules/vitest/vitest.mjs' }, ['--expose-gc ']],
  [{ test: 'dotenv -e a -- node --expose-gc node_modules/.bin/vitest' }, ['--env-file=a --expose-gc ']],
  [{ test: 'nyc --reporter text -i ./a.js vitest' }, ['--require=./a.js ']],
];

describe('the test script', () => {
  for (const test of [
    'vitest $(find test -name "*.ts")',
    'A=`date` vitest',
    'vitest "${A%.js}"',
    'vitest ${A:-$B}',
    'vitest ${}',
  ])
    it(`${test} needs a shell`, () =>
      assert.ok(invocationsOf('vitest', { folder: __dirname, scripts: { test } }, 'test').some(needsShell)));

  for (const [scripts, expected] of CASES) {
    it(scripts.test, () => {
      const found = invocationsOf('vitest', { folder: __dirname, scripts }, 'test').map(
        ({ args, variables, nodeArgs, skippedCommands }) =>
          [
            ...Object.entries(variables).map((pair) => pair.join('=')),
            ...nodeArgs,
            ...skippedCommands.map((part) => `(${part})`),
            relevantArguments(args)?.join('|') ?? 'no tests',
          ].join(' '),
      );
      assert.deepEqual(found, expected);
    });
  }
});

describe("jest's flags", () => {
  for (const [given, kept] of [
    ['--bail src/unit', 'src/unit'],
    ['--reporters default jest-junit -i', '-i'],
    ['--coverageReporters text lcov --coverageDirectory out src', 'src'],
    ['--update-snapshot --watch-all=false --collect-coverage src', 'src'],
    [
      '--onlyFailures --lastCommit --colors false --silent --verbose --env jsdom',
      '--silent --verbose --env jsdom',
    ],
  ])
    it(`${given} leaves ${kept}`, () => {
      const call = { args: given.split(' '), variables: {}, nodeArgs: [], skippedCommands: [] };
      assert.equal(jest.relevantCall(call)?.args.join(' '), kept);
    });
});

describe('why a command failed', () => {
  for (const [output, line] of [
    [
      'a.js:1\nError.captureStackTrace(a);throw b\n      ^\n\nTypeError: no port\n  at a.js:1',
      'TypeError: no port',
    ],
    [
      'Error [ERR_REQUIRE_ESM]: not here\n  at a.js:1\n\nNode.js v20.19.0\n',
      'Error [ERR_REQUIRE_ESM]: not here',
    ],
    ["a.js:1\nthrow 'no port'\n^\nno port\n\nNode.js v20.19.0\n", 'no port'],
  ])
    it(line, () => assert.equal(errorIn(output), line));
});
