import path from 'node:path';
import { runCommands } from '../process/fresh-run';
import type { Launch } from '../process/process-group';
import { openProcessSession } from '../process/session';
import { freshOnlySession, type RunnerContext, type RunnerDefinition } from '../runner';
import { commandLine, escapePattern } from '../script/command-line';
import { configFilesOf } from '../script/config-files';
import { withoutFlags, type Flags } from '../script/flags';
import { findInstalled } from '../script/installed';
import type { Invocation } from '../script/invocation';

/** Flags that only say how a run is shown or repeated. */
const DROPPED: Flags = {
  switches: /^(?:--(?:no-)?(?:watch|bail|colors?|growl|inspect(?:-brk)?)|-[wbcCG])$/,
  withValue: /^(?:--reporter(?:-options?)?|-R|-O|--watch-(?:files|ignore))$/,
};

/** Mocha takes `--no-watch` for a flag of Node's, and starts another Node with that flag alone. */
const NO_WATCH = '--watch=false';

const CONFIGS = { flag: /^--(?:config|package)$/, usual: /^\.mocharc/ };

/** Earlier versions load their files in another way. */
const FIRST_WORKER_VERSION = 8;

export const mocha: RunnerDefinition = {
  name: 'mocha',
  programs: ['mocha', '_mocha'],
  relevantCall: (call) => ({ ...call, args: withoutFlags(call.args, DROPPED) }),
  isSetUpIn: (names, manifest) =>
    manifest.mocha !== undefined || names.some((name) => CONFIGS.usual.test(name)),
  assumed: [],

  async create(folder, invocations) {
    const { home, version } = await findInstalled(folder, 'mocha');
    const launch = ({ tests }: RunnerContext, call: Invocation, ours: string[], bails = true): Launch => ({
      args: [
        ...call.nodeArgs,
        // Node finds `mocha` in the old versions, and `mocha.js` in the new.
        path.join(home, 'bin', 'mocha'),
        ...ours,
        ...(tests ? ['--require', path.join(__dirname, 'mocha-filter.js')] : []),
        ...call.args,
        NO_WATCH,
        `--bail=${bails}`,
      ],
      folder,
      variables: call.variables,
    });
    const asWorker = ['--require', path.join(__dirname, 'mocha-worker.js')];
    return {
      version,
      capabilities: { timeouts: 'method' },
      open: async (context, workers) =>
        Number.parseInt(version) < FIRST_WORKER_VERSION
          ? freshOnlySession(`mocha ${version} is older than ${FIRST_WORKER_VERSION}`)
          : openProcessSession(
              {
                name: 'mocha',
                configFiles: await configFilesOf(folder, invocations, CONFIGS),
                servesNatively: true,
                calls: invocations.map((call) => ({ worker: launch(context, call, asWorker) })),
              },
              context,
              workers,
            ),
      // Always the whole suite: its files share one process, and mocha adds those of its config to any that are named.
      runFresh: (context, job) =>
        runCommands(
          context,
          job,
          invocations.map((call) => ({
            launch: (report) =>
              launch(
                context,
                call,
                [
                  '--reporter',
                  path.join(__dirname, 'mocha-reporter.js'),
                  '--reporter-option',
                  `report=${encodeURIComponent(report)}`,
                ],
                !job.setAside,
              ),
          })),
        ),
      commandLines(only) {
        const filter = only?.titles.length ? ['--grep', `^${escapePattern(only.titles.join(' '))}$`] : [];
        return invocations.map((call) =>
          commandLine(
            { ...call, args: [...call.args, ...filter] },
            'npx mocha',
            'node_modules/mocha/bin/mocha',
          ),
        );
      },
    };
  },
};
