import assert from 'node:assert/strict';
import path from 'node:path';
import { jest } from '../../src/gaps/runners/jest/runner';
import { errorIn } from '../../src/gaps/runners/process/fresh-run';
import { mocha } from '../../src/gaps/runners/mocha/runner';
import { nodeTest } from '../../src/gaps/runners/node-test/runner';
import { commandsOfScript } from '../../src/gaps/runners/script/script-commands';
import { CMD, SH } from '../../src/gaps/runners/script/shell';
import { readTestScript } from '../../src/gaps/runners/script/test-script';
import { vitest } from '../../src/gaps/runners/vitest/runner';
import { Project } from '../support/project';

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
  [{ test: 'cd app && with-db --fresh vitest' }, ['(in app) (wrapped) ']],
  [{ test: 'A=${NEVER_SET:-18} B=${NEVER_SET-} vitest ${NEVER_SET:=src}' }, ['A=18 B= src']],
  [{ test: "echo $(date; pwd) ${} && vitest -t '$(a)' -t '^b$'" }, ['-t|$(a)|-t|^b$']],
  [{ test: 'vitest --config unit.ts run src' }, ['--config|unit.ts|src']],
  [{ test: 'vitest --mode dev --project bench' }, ['--mode|dev|--project|bench']],
  [{ test: 'vitest --config unit.ts bench' }, []],
  [{ test: 'vitest run list' }, ['list']],
  [{ test: 'vitest --api 3000 --lastFailed --output-file=a src' }, ['src']],
  [{ test: 'c8 -r lcov node --expose-gc node_modules/vitest/vitest.mjs' }, ['--expose-gc ']],
  [{ test: 'dotenv -e a -- node --expose-gc node_modules/.bin/vitest' }, ['--env-file=a --expose-gc ']],
  [{ test: 'nyc --reporter text -i ./a.js vitest' }, ['--require=./a.js ']],
];

const OTHER_RUNNERS: typeof CASES = [
  [{ test: 'node --import tsx --test test/*.ts' }, ['--import tsx test/*.ts']],
  [
    { test: 'node --test --title unit --experimental_loader ./l.js a.js' },
    ['--title unit --experimental_loader ./l.js a.js'],
  ],
  [{ test: 'tsx --tsconfig a.json --test' }, ['--tsconfig a.json ']],
  [{ test: 'nyc -r lcov mocha --require tsx -R dot' }, ['--require|tsx']],
  [{ test: 'rimraf .cache/jest && eslint mocha && pnpm exec mocha' }, ['files: rimraf .cache/jest', '']],
  [{ test: 'yarn jest src' }, ['src']],
  [{ test: 'npm run unit --silent -- src', unit: 'jest' }, ['src']],
  [{ test: 'mocha $npm_package_name-$npm_lifecycle_event' }, ['shop-test']],
  [{ test: '(cd app && npm test) && mocha' }, ['(in app) of-app', '']],
  [{ test: 'npm --prefix app test' }, ['(in app) of-app']],
  [{ test: 'pnpm -r test' }, []],
  [{ test: 'emulators exec "jest -i"' }, ['(wrapped) -i']],
  [{ test: 'with-db npm run unit', unit: 'mocha' }, ['(wrapped) ']],
  [{ test: 'node serve.js & sleep 1 && mocha' }, ['other: node serve.js & sleep 1', '(wrapped) ']],
];

const STEPS: typeof CASES = [
  [{ test: 'next lint && npm run lint --workspaces && deno fmt && jest' }, ['']],
  [{ test: 'echo hello && echo {} > out/package.json && jest' }, ['files: echo {} > out/package.json', '']],
  [
    { test: 'npm run generate:types && jest', 'generate:types': 'prisma generate' },
    ['other: prisma generate', ''],
  ],
  [{ test: 'run-p -r serve unit', serve: 'http-server', unit: 'jest' }, ['other: http-server', '(wrapped) ']],
  [
    { pretest: 'rm -rf out || true; tsc', test: 'mocha out', posttest: 'codecov' },
    ['files: rm -rf out || true', 'build: tsc', 'out'],
  ],
  [{ test: 'xo && tsc --noEmit && npm run types && prettier --write . && jest', types: 'tsc -p a' }, ['']],
  [
    { test: 'npm run build && node gen.js && jest', build: 'node make.js' },
    ['build: node make.js', 'other: node gen.js', ''],
  ],
  [{ test: 'db up && jest; db down; coveralls' }, ['other: db up', '', 'then: db down']],
];

const ON_WINDOWS: typeof CASES = [
  [{ test: 'set MODE=test&& mocha' }, ['MODE=test ']],
  [{ test: 'set "A=b c" & SET B=%a% && mocha' }, ['A=b c B=b c  ']],
  [
    { test: 'node_modules\\.bin\\mocha.cmd test\\a.js "my tests\\b.js" 2>&1 | more' },
    ['test\\a.js|my tests\\b.js'],
  ],
  [{ test: "mocha app/**/* it's a^&b %NEVER_SET% $HOME" }, ["app/**/*|it's|a&b|%NEVER_SET%|$HOME"]],
  [{ test: 'cd /d app && cross-env A=1 mocha' }, ['A=1 (in app) ']],
];

describe('the test script', () => {
  let project: Project;
  before(
    () => void (project = new Project({ 'app/package.json': '{ "scripts": { "test": "jest of-app" } }' })),
  );

  const read = async (scripts: object, shell = SH) => {
    project.write({ 'package.json': JSON.stringify({ name: 'shop', scripts }) });
    return readTestScript(await commandsOfScript(project.root, 'test', shell), [
      vitest,
      jest,
      mocha,
      nodeTest,
    ]);
  };

  for (const test of [
    'vitest $(find test -name "*.ts")',
    'A=`date` vitest',
    'vitest "${A%.js}"',
    'vitest ${A:-$B}',
    'vitest ${}',
    '. ./.env.test && vitest',
    'D=tmp && vitest $D',
    'if [ -n "$CI" ]; then vitest run; fi',
  ])
    it(`${test} needs a shell`, async () => assert.ok((await read({ test })).calls[0].isWrapped));

  for (const [shell, cases] of [
    [SH, [...CASES, ...OTHER_RUNNERS, ...STEPS]],
    [CMD, ON_WINDOWS],
  ] as const)
    for (const [scripts, expected] of cases)
      it(`${scripts.test}${shell === CMD ? ', in cmd.exe' : ''}`, async () => {
        const { steps, calls, laterSteps } = await read(scripts, shell);
        const found = calls.map(({ call: { args, variables, inherited, nodeArgs }, folder, isWrapped }) =>
          [
            ...Object.entries(variables).flatMap((pair) =>
              inherited?.includes(pair[0]) ? [] : pair.join('='),
            ),
            ...nodeArgs,
            ...(folder === project.root ? [] : [`(in ${path.basename(folder)})`]),
            ...(isWrapped ? ['(wrapped)'] : []),
            args.join('|'),
          ].join(' '),
        );
        assert.deepEqual(
          [
            ...steps.map(({ kind, text }) => `${kind}: ${text}`),
            ...found,
            ...laterSteps.map(({ text }) => `then: ${text}`),
          ],
          expected,
        );
      });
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
      const call = { args: given.split(' '), variables: {}, nodeArgs: [] };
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
