// Its arguments are jest's folder and command line. It starts jest with that, and sets this file as jest's `runner`. Instead of running the
// tests that jest passes to it, it becomes a test worker.
import Module, { createRequire } from 'node:module';
import path from 'node:path';
import type { FoundTests } from '../../../probe/core/protocol';
import { Switchboard } from '../../../probe/core/switchboard';
import { takeJobs } from '../../../probe/node/worker/take-jobs';
import type { GlobalConfig, Test } from './api';
import { JestFileRunner } from './file-runner';
import { loadedWithTests, resolveImport } from './imports';
import { takeOver } from './take-over';
import { parseOnDemand } from './ts-jest';

const USUAL_RUNNER = /[\\/]jest-runner[\\/]build[\\/]index\.js$/;

const [, home = ''] = process.argv.splice(1, 2);
const fromCore = createRequire(createRequire(path.join(home, 'package.json')).resolve('@jest/core'));
const original = takeOver(fromCore, __filename);
parseOnDemand();
// Before babel-jest lists the globals that the factory of a mock may use, as a loop in one counts its turns.
Switchboard.shared();
Module.runMain();

export default class WorkerRunner {
  constructor(
    private readonly globalConfig: GlobalConfig,
    private readonly context: object,
  ) {}

  runTests(tests: Test[], watcher: object): Promise<void> {
    const { globalConfig, context } = this;
    const fromRunner = createRequire(fromCore.resolve('jest-runner'));
    const projects = [...new Set(tests.map((test) => test.context))];
    return takeJobs(
      { ...describe(tests), loadedWithTests: loadedWithTests(projects) },
      (services) => new JestFileRunner({ fromRunner, globalConfig, context, tests, watcher }, services),
      { hasOwnRealms: true, resolve: (request) => resolveImport(projects, request) },
    );
  }
}

function describe(tests: Test[]): FoundTests {
  const configs = [
    ...new Set(tests.map(({ context: { config } }) => original.projects.get(config) ?? config)),
  ];
  const hooks = [original.globalConfig, ...configs]
    .flatMap((config) => [config?.globalSetup, config?.globalTeardown])
    .flatMap((file) => file ?? []);
  const reasons = {
    'the jest config has a global setup or teardown': hooks.length > 0,
    'the jest config has a runner of its own': configs.some(({ runner }) => !USUAL_RUNNER.test(runner)),
    'jest does not run its tests with jest-circus': configs.some(
      ({ testRunner, runtime }) => runtime || !testRunner.includes('jest-circus'),
    ),
  };
  return {
    units: [...new Set(tests.map((test) => test.path))].map((file) => ({
      path: file,
      group: '',
      runsIn: 'reused worker',
    })),
    freshBecause: Object.entries(reasons).find(([, holds]) => holds)?.[0],
    configFiles: original.files,
    setupFiles: [
      ...hooks,
      ...configs.flatMap(({ setupFiles, setupFilesAfterEnv }) => [...setupFiles, ...setupFilesAfterEnv]),
    ],
    // With two cores or fewer one worker is also jest's default, so only its config's text can tell.
    serial: false,
  };
}
