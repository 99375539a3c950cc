import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { fileChooser } from '../process/file-choice';
import { runCommands } from '../process/fresh-run';
import type { Launch } from '../process/process-group';
import { openProcessSession } from '../process/session';
import type { RunnerDefinition } from '../runner';
import { commandLine, escapePattern } from '../script/command-line';
import { filesNamed } from '../script/config-files';
import { withoutFlags, type Flags } from '../script/flags';
import { findInstalled } from '../script/installed';
import type { Invocation } from '../script/invocation';
import { isNodeFlag } from '../script/node-flags';
import { importResolver } from '../process/node-imports';

/** Flags that only say how a run is shown, repeated, measured or saved. */
const DROPPED: Flags = {
  switches: /^--(?:test|watch|experimental-test-coverage|test-update-snapshots|inspect(?:-brk)?)$/,
  withValue: /^--(?:test-(?:reporter(?:-destination)?|coverage-\w+|shard|rerun-failures)|watch-path)$/,
};

const FORCE_EXIT = '--test-force-exit';

export const nodeTest: RunnerDefinition = {
  name: 'node:test',
  programs: ['node', 'tsx'],
  relevantCall(call) {
    if (!call.args.includes('--test')) return undefined;
    const words = withoutFlags(call.args, DROPPED);
    return {
      ...call,
      nodeArgs: [...call.nodeArgs, ...words.filter(isNodeFlag)],
      args: words.filter((word, at) => !isNodeFlag(word, at, words)),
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
    const resolvers = await Promise.all(invocations.map((call) => importResolver(folder, call)));
    const calls = invocations.map((call, index) => ({
      imports: resolvers[index],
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
    const chooseFiles = fileChooser(calls.map((call) => call.discover));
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
      async runFresh(context, job) {
        const lists = await chooseFiles(context, job);
        const commands = invocations.flatMap((call, index) => {
          const files = lists[index];
          if (files?.length === 0) return [];
          const named = files && asArguments(files, context.tests !== undefined);
          return {
            launch: (report: string) =>
              launch(call, [reporter, `--test-reporter-destination=${report}`], named),
          };
        });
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

/** From Node 22 on, a name is a glob. If one looks like a glob, all tests run instead, unless the choice is the user's. */
function asArguments(files: string[], isByUser: boolean): string[] | undefined {
  return isByUser || files.every((file) => !/[*?[\]{}()]/.test(file)) ? files : undefined;
}
