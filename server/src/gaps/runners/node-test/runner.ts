import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { runCommands } from '../process/fresh-run';
import type { Launch } from '../process/process-group';
import { openProcessSession } from '../process/session';
import type { RunnerDefinition } from '../runner';
import { commandLine, escapePattern } from '../script/command-line';
import { filesNamed } from '../script/config-files';
import { withoutFlags, type Flags } from '../script/flags';
import { findInstalled } from '../script/installed';
import type { Invocation } from '../script/invocation';

/** Flags that only say how a run is shown, repeated, measured or saved. */
const DROPPED: Flags = {
  switches: /^--(?:test|watch|experimental-test-coverage|test-update-snapshots|inspect(?:-brk)?)$/,
  withValue: /^--(?:test-(?:reporter(?:-destination)?|coverage-\w+|shard|rerun-failures)|watch-path)$/,
};

/** Node's flags whose value may be a word of its own. All other words that are no flags name the tests. */
const WITH_VALUE =
  /^(?:-[rC]|--(?:import|require|(?:experimental-)?loader|conditions|env-file(?:-if-exists)?|tsconfig|disable-warning|experimental-(?:test-isolation|default-type|config-file)|test-(?:concurrency|random-seed|timeout|(?:name|skip)-pattern|isolation|global-setup)))$/;

const FORCE_EXIT = '--test-force-exit';

export const nodeTest: RunnerDefinition = {
  name: 'node:test',
  programs: ['node', 'tsx'],
  relevantCall(call) {
    if (!call.args.includes('--test')) return undefined;
    const words = withoutFlags(call.args, DROPPED);
    const isFlag = (word: string, at: number): boolean =>
      word.startsWith('-') || WITH_VALUE.test(words[at - 1] ?? '');
    return {
      ...call,
      nodeArgs: [...call.nodeArgs, ...words.filter(isFlag)],
      args: words.filter((word, at) => !isFlag(word, at)),
    };
  },
  isSetUpIn: () => false,
  assumed: [],

  async create(folder, invocations) {
    const usesTsx = invocations.some(({ program }) => program === 'tsx');
    const tsx = usesTsx ? path.join((await findInstalled(folder, 'tsx')).home, 'dist', 'cli.mjs') : '';
    const launch = (
      { program, nodeArgs, args, variables }: Invocation,
      ours: string[],
      files = args,
    ): Launch => ({
      args: [...(program === 'tsx' ? [tsx] : []), ...nodeArgs, '--test', ...ours, ...files],
      folder,
      variables,
    });
    const reporter = `--test-reporter=${pathToFileURL(path.join(__dirname, 'node-test-reporter.mjs')).href}`;
    const calls = invocations.map((call) => ({
      discover: {
        ...launch(call, []),
        nodeOptions: `--require ${JSON.stringify(path.join(__dirname, 'node-test-discovery.js'))}`,
      },
      workerFor: ({ nodeArgs = [] }: { nodeArgs?: string[] }): Launch => ({
        // The flag goes to our script and not to Node, which would end the worker.
        args: [
          ...nodeArgs.filter((word) => word !== FORCE_EXIT),
          '--test-reporter=dot',
          path.join(__dirname, 'node-test-worker.js'),
          ...nodeArgs.filter((word) => word === FORCE_EXIT),
        ],
        folder,
        variables: call.variables,
      }),
    }));
    return {
      version: '',
      capabilities: {},
      open: async (context, workers) =>
        openProcessSession(
          {
            name: 'node:test',
            configFiles: await filesNamed(folder, /^tsconfig\./),
            servesNatively: true,
            calls,
          },
          context,
          workers,
        ),
      runFresh(context, job) {
        // From Node 22 on these are globs.
        const named =
          invocations.length === 1 && job.files?.every((file) => !/[*?[\]{}()]/.test(file))
            ? job.files
            : undefined;
        const commands = invocations.map((call) => ({
          launch: (report: string) =>
            launch(call, [reporter, `--test-reporter-destination=${report}`], named),
        }));
        return runCommands(context, job, commands);
      },
      // Node 20 matches a test's own name alone, and runs a suite only if that matches too.
      commandLines(only) {
        const filter = (only?.titles ?? [])
          .slice(-1)
          .map((title) => `--test-name-pattern=^${escapePattern(title)}$`);
        return invocations.map(({ program, nodeArgs, args, ...call }) =>
          commandLine(
            {
              ...call,
              nodeArgs: [],
              args: [...nodeArgs, '--test', ...filter, ...(only ? [only.file] : args)],
            },
            program === 'tsx' ? 'npx tsx' : 'node',
            '',
          ),
        );
      },
    };
  },
};
