import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { findProgram, findUp } from '../../../files';
import { messageOf, Refusal } from '../../../refusal';
import { BARE_VARIABLE } from '../../probe/core/protocol';
import { runCommands } from '../process/fresh-run';
import type { Launch } from '../process/process-group';
import { openProcessSession } from '../process/session';
import type { RunnerContext, RunnerDefinition } from '../runner';
import { commandLine, escapePattern } from '../script/command-line';
import { filesNamed } from '../script/config-files';
import { flagsWith, withoutFlags, type Flags } from '../script/flags';
import type { Invocation } from '../script/invocation';
import { CALL_VARIABLE, type BunCall } from './messages';

/** Flags that only say how a run is shown, repeated, measured, saved or shared out. */
const DROPPED: Flags = {
  switches:
    /^(?:--(?:bun|watch|hot|coverage|update-(?:snapshots|timings)|dots|only-failures|bail|changed|randomize|parallel)|-[bu])$/,
  withValue: /^--(?:coverage-[\w-]+|reporter(?:-[\w-]+)?|rerun-each|shard|timings|parallel-delay)$/,
};
const WITH_VALUE =
  /^(?:-[cdrt]|--(?:timeout|test-name-pattern|preload|require|import|config|cwd|define|conditions|env-file|tsconfig-override|retry|seed|max-concurrency|path-ignore-patterns|environment|globals|loader))$/;
const isFlag = flagsWith(WITH_VALUE);

export const bun: RunnerDefinition = {
  name: 'bun',
  programs: ['bun'],
  relevantCall(call) {
    const words = withoutFlags(call.args, DROPPED);
    const at = words.findIndex((word, index) => !isFlag(word, index, words));
    return words[at] === 'test' ? { ...call, args: words.toSpliced(at, 1) } : undefined;
  },
  // It needs no script and no config, so many projects have neither.
  isSetUpIn: (names, { scripts }) =>
    scripts.test === undefined && names.some((name) => /^bun\.lockb?$/.test(name)),
  isOutsideNode: true,
  assumed: [],

  async create(folder, invocations) {
    const program = findBun(folder);
    const launch = (
      { scratch }: RunnerContext,
      { args, variables }: Invocation,
      fresh?: BunCall['fresh'],
    ): Launch => {
      const filters = args.filter((word, at) => !isFlag(word, at, args));
      const call: BunCall = { program, flags: args.filter(isFlag), filters, scratch, fresh };
      return {
        args: [path.join(__dirname, 'bun-launcher.js')],
        folder,
        // The launcher runs none of the project's code. The probe guards bun from inside.
        variables: { ...variables, [BARE_VARIABLE]: '1', [CALL_VARIABLE]: JSON.stringify(call) },
      };
    };
    return {
      version: await versionOf(program),
      capabilities: { hasExpect: true, timeouts: 'argument', followsTsconfig: true },
      open: async (context, workers) =>
        openProcessSession(
          {
            name: 'bun',
            configFiles: await filesNamed(folder, /^(?:bunfig\.toml$|tsconfig\.|\.env(?:\.test)?$)/),
            servesNatively: false,
            calls: invocations.map((call) => ({ worker: launch(context, call) })),
          },
          context,
          workers,
        ),
      // Always the whole suite, as its files share one process.
      runFresh: (context, job) =>
        runCommands(
          context,
          job,
          invocations.map((call) => ({
            launch: (report) =>
              launch(context, call, { report, bails: !job.setAside, isBare: job.isBare ?? false }),
          })),
        ),
      commandLines: (only) =>
        invocations.map((call) => {
          const name = only?.titles.length ? ['-t', `^ ?${escapePattern(only.titles.join(' '))}$`] : [];
          const args = only ? [...call.args.filter(isFlag), `./${only.file}`, ...name] : call.args;
          return commandLine(
            { ...call, nodeArgs: [], args },
            program.includes('node_modules') ? 'npx bun test' : 'bun test',
            '',
          );
        }),
    };
  },
};

async function versionOf(program: string): Promise<string> {
  const { stdout } = await promisify(execFile)(program, ['--version']).catch((error: unknown) => {
    throw new Refusal(`${program} cannot be started: ${messageOf(error)}`, 'Install bun again.');
  });
  return stdout.trim();
}

/** The project's own, if it has one. An editor often lacks the folder that bun's installer adds to the PATH. */
function findBun(folder: string): string {
  const own = path.join('node_modules', 'bun', 'bin', 'bun.exe');
  const owner = findUp(folder, own);
  if (owner) return path.join(owner, own);
  const program = findProgram('bun', [path.join(homedir(), '.bun', 'bin')]);
  if (program) return realpathSync(program);
  throw new Refusal(
    `The tests in ${folder} use bun, which is not on the PATH.`,
    'Install it, and put it on the PATH.',
  );
}
