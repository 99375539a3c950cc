import { existsSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { installedOnDemand } from './on-demand';
import { Project, REPOSITORY } from './project';
import { describeVersion, type Selection } from './versions';

export type Runner = 'vitest' | 'jest' | 'mocha' | 'node:test' | 'jasmine' | 'ava' | 'bun';

export interface Setup extends Selection {
  runner: Runner;
  name: string;
  script: string;
  /** Of the source and the tests. TypeScript that is not in a `module` package is compiled to CommonJS. */
  extension: 'js' | 'ts';
  type?: 'module';
  /** Packages, from the repository or from a folder of `toolchains`. */
  packages: string[];
  toolchain?: string;
  /** In place of a toolchain: large packages, with their versions, that are installed when a test first needs them. */
  onDemand?: string[];
  vitest?: string;
  files?: Record<string, string>;
}

const TSCONFIG = {
  'tsconfig.json':
    '{ "compilerOptions": { "target": "es2022", "module": "commonjs", "esModuleInterop": true, "allowImportingTsExtensions": true, "noEmit": true, "types": [] } }',
};

/** Lets ava run the fixtures that all runners share. It has no suites, and takes no title twice. */
const AVA_AS_BDD = `import test from 'ava';
const titles = [];
const unique = (title) => title + '·'.repeat(titles.push(title) && titles.filter((other) => other === title).length - 1);
export const describe = (_, body) => body();
export const it = Object.assign((title, body) => test.serial(unique(title), () => body()), { skip: test.skip });
export const beforeEach = (body) => test.beforeEach(() => body());`;

export const SETUPS = {
  vitest: {
    runner: 'vitest',
    name: 'vitest',
    script: 'vitest run --testTimeout=1500',
    extension: 'ts',
    type: 'module',
    packages: [],
  },
  vitest2: {
    runner: 'vitest',
    name: 'vitest 2',
    script: 'vitest run --testTimeout=1500',
    extension: 'ts',
    type: 'module',
    packages: [],
    vitest: '2',
    isMatrix: true,
  },
  tsJest: {
    runner: 'jest',
    name: 'jest 29 with ts-jest',
    script: 'jest --coverage --testTimeout=1500',
    extension: 'ts',
    packages: ['jest', 'ts-jest', 'typescript'],
    toolchain: 'jest-29',
    isMatrix: true,
    files: { ...TSCONFIG, 'jest.config.js': "module.exports = { preset: 'ts-jest' };" },
  },
  babelJest: {
    runner: 'jest',
    name: 'jest 30 with babel-jest, on ES modules',
    script: 'node --experimental-vm-modules node_modules/jest/bin/jest.js --testTimeout=1500',
    extension: 'ts',
    type: 'module',
    packages: ['jest', '@babel/preset-typescript'],
    toolchain: 'jest-30',
    isMatrix: true,
    files: {
      'babel.config.json': '{ "presets": ["@babel/preset-typescript"] }',
      'jest.config.js': "export default { extensionsToTreatAsEsm: ['.ts'] };",
    },
  },
  swcJest: {
    runner: 'jest',
    name: 'jest 30 with swc',
    script: 'jest --testTimeout=1500',
    extension: 'ts',
    packages: ['jest', '@swc/jest', 'jest-environment-jsdom'],
    toolchain: 'jest-30',
    files: { 'jest.config.json': '{ "transform": { "\\\\.ts$": "@swc/jest" } }' },
  },
  tsNodeMocha: {
    runner: 'mocha',
    name: 'mocha 10 with ts-node',
    script: 'nyc mocha -R dot --timeout 1500 test/*.test.ts',
    extension: 'ts',
    packages: ['mocha', 'chai', 'ts-node', 'typescript'],
    toolchain: 'mocha-10',
    isMatrix: true,
    files: { ...TSCONFIG, '.mocharc.json': '{ "require": "ts-node/register" }' },
  },
  mocha: {
    runner: 'mocha',
    name: 'mocha 12, on ES modules',
    script: 'mocha --timeout 1500',
    extension: 'js',
    type: 'module',
    packages: ['mocha', 'chai'],
  },
  tsxMocha: {
    runner: 'mocha',
    name: 'mocha 12 with tsx',
    script: "mocha --import=tsx 'test/*.ts'",
    extension: 'ts',
    type: 'module',
    packages: ['mocha', 'tsx'],
    isMatrix: true,
  },
  nodeTest: {
    runner: 'node:test',
    name: 'node:test',
    script: 'node --test',
    extension: 'js',
    type: 'module',
    packages: [],
  },
  tsxNodeTest: {
    runner: 'node:test',
    name: 'node:test with tsx',
    script: 'tsx --test test/*.test.ts',
    extension: 'ts',
    packages: ['tsx'],
    isMatrix: true,
  },
  strippedNodeTest: {
    runner: 'node:test',
    name: 'node:test with type stripping',
    script: "node --experimental-strip-types --test 'test/*.test.ts'",
    extension: 'ts',
    type: 'module',
    packages: [],
    node22: 'only',
  },
  jasmine: {
    runner: 'jasmine',
    name: 'jasmine 7',
    script: "jasmine --helper=test/helper.cjs 'test/*.test.js'",
    extension: 'js',
    type: 'module',
    packages: ['jasmine'],
    toolchain: 'jasmine-7',
    isMatrix: true,
    files: {
      'test/helper.cjs':
        'jasmine.DEFAULT_TIMEOUT_INTERVAL = 1500; jasmine.getEnv().configure({ forbidDuplicateNames: false });',
    },
  },
  ava: {
    runner: 'ava',
    name: 'ava 6',
    script: "ava --timeout=30s 'test/*.test.js'",
    extension: 'js',
    type: 'module',
    packages: ['ava'],
    toolchain: 'ava-6',
    isMatrix: true,
    files: { 'ava.config.js': 'export default { failWithoutAssertions: false };', 'test/bdd.js': AVA_AS_BDD },
  },
  bun: {
    runner: 'bun',
    name: 'bun',
    script: 'bun test --timeout 1500',
    extension: 'ts',
    type: 'module',
    packages: ['bun'],
    onDemand: ['bun@1.5.0'],
    isMatrix: true,
  },
  reactScripts: {
    runner: 'jest',
    name: 'react-scripts 5',
    script: "react-scripts test --env=node --testTimeout=1500 --roots=. --testMatch='**/test/*.test.js'",
    extension: 'js',
    packages: ['react-scripts', 'react-app-polyfill'],
    onDemand: ['react-scripts@5.0.1', 'react@18.3.1'],
    isMatrix: true,
  },
} satisfies Record<string, Setup>;

/** For the suites that each runner must pass. Node 22 changes nothing in them that it does not for the others. */
export const FURTHER_RUNNERS: Setup[] = [
  SETUPS.vitest2,
  SETUPS.jasmine,
  SETUPS.ava,
  SETUPS.bun,
  SETUPS.reactScripts,
];

export const inMatrix = (setup: Setup): Setup => ({ ...setup, isMatrix: true });
export const alsoOnNode22 = (setup: Setup): Setup => ({ node22: 'also', ...setup });
export const onlyOnNode22 = (setup: Setup): Setup => ({ ...setup, node22: 'only' });

/**
 * One set-up of each runner, for behaviour that all runners share. Node 20 starts a process for each run of a
 * node:test file, which is slow and cannot show what one run leaves to the next, so that runner is tested on Node 22.
 */
export const everyRunner = (jest: Setup = SETUPS.swcJest): Setup[] => [
  SETUPS.vitest,
  inMatrix(jest),
  inMatrix(SETUPS.mocha),
  onlyOnNode22(SETUPS.nodeTest),
];

/** With node:test on both versions of Node, for behaviour that depends on when the test process ends. */
export const EVERY_RUNNER_AND_NODE = [
  SETUPS.vitest,
  ...[SETUPS.swcJest, SETUPS.mocha, alsoOnNode22(SETUPS.nodeTest)].map(inMatrix),
];

export function describeEach(title: string, setups: Setup[], body: (setup: Setup) => void) {
  for (const setup of setups) describeVersion(`${title}: ${setup.name}`, setup, () => body(setup));
}

/** In the fixture, `.x` stands for the extension. Each test file gets `assert`, and the source's exports as `a`. */
export function projectFor(setup: Setup, fixture: string) {
  const { runner, script, extension, type, packages, toolchain, onDemand, files } = setup;
  const imports = [
    /jest|mocha|jasmine|bun/.test(runner)
      ? ''
      : `import { beforeEach, describe, it } from '${runner === 'ava' ? './bdd.js' : runner}';`,
    "import assert from 'node:assert/strict';",
    `import * as a from '../src/a.${extension}';`,
  ];
  const text = fixture
    .replace(/^( *)--- test\/.*\.test\.x$/gm, `$&\n$1${imports.join(' ')}`)
    .replaceAll(/\.x\b/g, `.${extension}`);
  const project = new Project(text, { vitest: runner === 'vitest' ? (setup.vitest ?? '4.1') : null });
  const manifest = JSON.stringify({ type, scripts: { test: script } });
  project.write({ 'package.json': manifest });
  for (const [file, content] of Object.entries(files ?? {}))
    if (!project.has(file)) project.write({ [file]: content });
  install(project, packages, onDemand ? installedOnDemand(onDemand) : toolchain);
  project.git('add', '.');
  return project;
}

export function install(project: Project, packages: string[], toolchain?: string, into = 'node_modules') {
  const base = toolchain ? path.resolve(__dirname, '..', 'toolchains', toolchain) : REPOSITORY;
  const from = createRequire(path.join(base, 'index.js'));
  for (const name of packages) {
    // Not every package exports its manifest.
    const manifests = from.resolve.paths(name)!.map((folder) => path.join(folder, name, 'package.json'));
    const manifest = realpathSync(manifests.find((file) => existsSync(file))!);
    const { bin = {} } = from(manifest);
    project.link(`${into}/${name}`, path.dirname(manifest));
    const program = typeof bin === 'string' ? bin : bin[name];
    if (program) project.link(`${into}/.bin/${name}`, path.join(path.dirname(manifest), program));
  }
}
