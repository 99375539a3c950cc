import path from 'node:path';
import { runCommands } from '../process/fresh-run';
import type { Launch } from '../process/process-group';
import { openProcessSession } from '../process/session';
import { freshOnlySession, type RunnerDefinition } from '../runner';
import { commandLine, escapePattern } from '../script/command-line';
import { configFilesOf } from '../script/config-files';
import { withoutFlags, type Flags } from '../script/flags';
import { findInstalled } from '../script/installed';
import type { Invocation } from '../script/invocation';
import { FRESH_RUN_VARIABLE, type FreshRunSettings } from './messages';

/** Flags that only say how a run is shown or shared out. A value always follows an equals sign. */
const DROPPED: Flags = { switches: /^--(?:(?:no-)?color|fail-fast|verbose|list-[\w-]+|reporter|parallel)$/ };

const COMMAND = /^(?:init|examples|help|version|enumerate|-[hv])$/;

/** Earlier versions do not wait for their files to load. */
const FIRST_WORKER_VERSION = 4;

export const jasmine: RunnerDefinition = {
  name: 'jasmine',
  programs: ['jasmine'],
  relevantCall: (call) =>
    COMMAND.test(call.args[0] ?? '') ? undefined : { ...call, args: withoutFlags(call.args, DROPPED) },
  isSetUpIn: (_, { devDependencies }) => 'jasmine' in devDependencies,
  assumed: [],

  async create(folder, invocations) {
    const { home, version } = await findInstalled(folder, 'jasmine');
    const launch = ({ nodeArgs, args, variables }: Invocation, fresh?: FreshRunSettings): Launch => ({
      args: [
        ...nodeArgs,
        path.join(__dirname, 'jasmine-main.js'),
        path.join(home, 'bin', 'jasmine.js'),
        ...args,
      ],
      folder,
      variables: fresh ? { ...variables, [FRESH_RUN_VARIABLE]: JSON.stringify(fresh) } : variables,
    });
    return {
      version,
      capabilities: { hasExpect: true, dialect: 'jasmine', timeouts: 'argument' },
      open: async (context, workers) =>
        Number.parseInt(version) < FIRST_WORKER_VERSION
          ? freshOnlySession(`jasmine ${version} is older than ${FIRST_WORKER_VERSION}`)
          : openProcessSession(
              {
                name: 'jasmine',
                configFiles: [
                  ...(await configFilesOf(folder, invocations, { flag: /^--config$/, usual: /^jasmine\./ })),
                  ...['mjs', 'json', 'js'].map((ending) =>
                    path.join(folder, 'spec/support', `jasmine.${ending}`),
                  ),
                ],
                servesNatively: true,
                calls: invocations.map((call) => ({ worker: launch(call) })),
              },
              context,
              workers,
            ),
      // Always the whole suite, as its files share one process.
      runFresh: (context, job) =>
        runCommands(
          context,
          job,
          invocations.map((call) => ({ launch: (report) => launch(call, { report, bails: !job.setAside }) })),
        ),
      commandLines(only) {
        const filter = only?.titles.length ? [`--filter=^${escapePattern(only.titles.join(' '))}$`] : [];
        return invocations.map((call) =>
          commandLine(
            { ...call, args: [...call.args, ...filter] },
            'npx jasmine',
            'node_modules/jasmine/bin/jasmine.js',
          ),
        );
      },
    };
  },
};
