import path from 'node:path';
import { Refusal } from '../../../refusal';
import { runCommands } from '../process/fresh-run';
import type { Launch } from '../process/process-group';
import { openProcessSession } from '../process/session';
import {
  freshOnlySession,
  type FreshRun,
  type RunnerContext,
  type RunnerDefinition,
  type RunnerSetUp,
} from '../runner';
import { commandLine, escapePattern } from '../script/command-line';
import { filesNamed } from '../script/config-files';
import { withoutFlags, type Flags } from '../script/flags';
import { findInstalled } from '../script/installed';
import type { Invocation } from '../script/invocation';
import { readJestConfig } from './config';
import { readJestReport } from './report';

/**
 * Flags that only say how a run is shown, repeated, measured or saved, or which changes it is for.
 * `--silent` and `--verbose` stay, as they decide which logs fail a run once its tests are done.
 */
const DROPPED: Flags = {
  switches:
    /^(?:--(?:no-)?(?:bail|coverage|collect-coverage|watch(?:-all|man)?|update-snapshot|only-(?:changed|failures)|last-commit|changed-files-with-ancestor|ci|json|colors?|cache|notify)|-[bfou])$/,
  withValue:
    /^--(?:output-file|shard|changed-since|cache-directory|collect-coverage-from|coverage-[\w-]+|test-results-processor)$/,
  withList: /^--(?:reporters|coverage-(?:reporters|path-ignore-patterns))$/,
};

/** The usual flags whose value is a word of its own. That of any other is taken for a pattern of test files. */
const WITH_VALUES: Flags = {
  withValue:
    /^(?:-[cwt]|--(?:config|env|preset|root-dir|seed|max-(?:workers|concurrency)|test-(?:environment|name-pattern|timeout)))$/,
  withList:
    /^--(?:(?:select-|ignore-)?projects|roots|setup-files(?:-after-env)?|test-(?:match|regex|path-ignore-patterns))$/,
};

const WORKER_VERSIONS = /^(?:2[7-9]|30)\./;

export const jest: RunnerDefinition = {
  name: 'jest',
  programs: ['jest'],
  relevantCall: (call) => ({ ...call, args: withoutFlags(call.args, DROPPED) }),
  isSetUpIn: (names, { dependencies, devDependencies }) =>
    names.some((name) => name.startsWith('jest.config.')) ||
    'jest' in { ...dependencies, ...devDependencies },
  assumed: ['--passWithNoTests'],

  async create(folder, invocations) {
    const { home, version } = await findInstalled(folder, 'jest');
    return setUpJest(folder, invocations, {
      home,
      version,
      main: path.join(home, 'bin', 'jest.js'),
      shownAs: 'npx jest',
    });
  },
};

interface JestProgram {
  /** Those of the package `jest`. */
  home: string;
  version: string;
  /** The script that starts it with its command line, and the command that stands for that script. */
  main: string;
  shownAs: string;
}

export async function setUpJest(
  folder: string,
  invocations: Invocation[],
  { home, version, main, shownAs }: JestProgram,
): Promise<RunnerSetUp> {
  const config = await readJestConfig(folder, invocations);
  // The cache is the run's own, as it would otherwise remember files as compiled with no type check.
  const launch = (
    { scratch, tests }: RunnerContext,
    { args, variables, nodeArgs }: Invocation,
    ours: string[],
    starter: string[] = [],
  ): Launch => ({
    args: [
      ...nodeArgs,
      ...starter,
      main,
      ...args,
      '--ci',
      '--coverage=false',
      '--watchman=false',
      `--cacheDirectory=${path.join(scratch, 'jest')}`,
      ...(tests ? [`--filter=${path.join(__dirname, 'jest-filter.js')}`] : []),
      ...ours,
    ],
    folder,
    variables,
    nodeOptions: `--require ${JSON.stringify(path.join(__dirname, 'jest-preload.js'))}`,
  });
  return {
    version,
    capabilities: {
      runsSubpackages: config.listsProjects,
      runsServedText: true,
      hasExpect: true,
      timeouts: 'argument',
    },
    async open(context, workers) {
      if (context.tests && config.hasFilter)
        throw new Refusal(
          'Test files cannot be chosen, as that would replace the "filter" of this jest config.',
          'Leave them out in that filter, and run without --tests and "gaps.tests".',
        );
      if (!WORKER_VERSIONS.test(version))
        return freshOnlySession(`jest ${version} is not one of the versions 27 to 30`);
      const launches = invocations.map((call) =>
        launch(
          context,
          call,
          [`--reporters=${path.join(__dirname, 'jest-reporter.js')}`],
          [path.join(__dirname, 'jest-worker.js'), home],
        ),
      );
      const calls = launches.map((worker) => ({ worker }));
      return openProcessSession(
        {
          name: 'jest',
          configFiles: [
            ...config.files,
            ...(await filesNamed(folder, /^(?:babel\.config|\.babelrc|\.swcrc|tsconfig\.)/)),
          ],
          serial: config.hasOneWorker,
          servesNatively: false,
          calls,
        },
        context,
        workers,
      );
    },
    async runFresh(context, job) {
      const run = (only: string[]): Promise<FreshRun> =>
        runCommands(
          context,
          job,
          invocations.map((call) => ({
            launch: (report: string) =>
              launch(context, call, [
                '--reporters=default',
                ...(job.setAside ? ['--bail=0'] : []),
                '--json',
                `--outputFile=${report}`,
                ...only,
              ]),
            read: readJestReport,
          })),
        );
      const takesFiles = invocations.length === 1 && !invocations.some(namesTestFiles);
      if (!job.files || !takesFiles) return run([]);
      const some = await run(['--runTestsByPath', ...job.files]);
      // Jest runs one file in its main process and several in workers, where what comes after the tests fails nothing.
      const failedAfterTests = some.failure && some.testsRun > 0 && !some.failure.file;
      return failedAfterTests ? run([]) : some;
    },
    commandLines(only) {
      const name = only?.titles.length ? ['-t', `^${escapePattern(only.titles.join(' '))}$`] : [];
      const filter = only ? ['--runTestsByPath', only.file, ...name] : [];
      return invocations.map((call) =>
        commandLine(
          { ...call, args: [...call.args, ...filter] },
          shownAs,
          main.slice(main.lastIndexOf('node_modules')).replaceAll('\\', '/'),
        ),
      );
    },
  };
}

/** Jest would take such a pattern for a path, once it is given paths to run. */
export function namesTestFiles({ args }: Pick<Invocation, 'args'>): boolean {
  return withoutFlags(args, WITH_VALUES).some((word) => /^(?!-)|^--test-?path-?pattern/i.test(word));
}
