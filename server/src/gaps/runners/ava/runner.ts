import path from 'node:path';
import { relativeTo } from '../../../files';
import type { TestUnit } from '../../probe/core/protocol';
import { fileChooser } from '../process/file-choice';
import { runCommands } from '../process/fresh-run';
import { importResolver } from '../process/node-imports';
import type { Launch } from '../process/process-group';
import { openProcessSession } from '../process/session';
import { freshOnlySession, type RunnerDefinition, type TestFile } from '../runner';
import { commandLine } from '../script/command-line';
import { configFilesOf } from '../script/config-files';
import { flagsWith, withoutFlags, type Flags } from '../script/flags';
import { findInstalled } from '../script/installed';
import type { Invocation } from '../script/invocation';
import { readManifest } from '../script/manifest';
import { REPORT_VARIABLE } from './messages';

/** Flags that only say how a run is shown, repeated or saved. */
const DROPPED: Flags = {
  switches: /^(?:--(?:no-)?(?:fail-fast|tap|verbose|watch|update-snapshots|color)|-[tuvw])$/,
};
const WITH_VALUE = /^(?:-[cmT]|--(?:config|concurrency|match|node-arguments|timeout))$/;
const CONFIGS = { flag: /^--config$/, usual: /^ava\.config\./ };

/** Earlier versions are CommonJS, and have other workers. */
const FIRST_WORKER_VERSION = 4;

export const ava: RunnerDefinition = {
  name: 'ava',
  programs: ['ava'],
  relevantCall: (call) =>
    /^(?:debug|reset-cache)$/.test(call.args[0] ?? '')
      ? undefined
      : { ...call, args: withoutFlags(call.args, DROPPED) },
  isSetUpIn: (names, manifest) =>
    manifest.ava !== undefined || names.some((name) => CONFIGS.usual.test(name)),
  assumed: [],

  async create(folder, invocations) {
    const { home, version } = await findInstalled(folder, 'ava');
    const bin = (await readManifest(home))?.bin;
    const program = path.join(home, typeof bin === 'string' ? bin : Object(bin).ava);
    const launch = ({ nodeArgs, args, variables }: Invocation): Launch => ({
      args: [...nodeArgs, path.join(__dirname, 'ava-main.js'), program, ...args],
      folder,
      variables,
    });
    const calls = invocations.map((call) => ({
      discover: launch(call),
      workerFor: ({ nodeArgs = [], variables }: TestUnit): Launch => ({
        args: [...nodeArgs, path.join(__dirname, 'ava-worker.js'), home],
        folder,
        variables: { ...call.variables, ...variables },
      }),
    }));
    const chooseFiles = fileChooser(calls.map((call) => call.discover));
    return {
      version,
      capabilities: { dialect: 'ava' },
      async open(context, workers) {
        if (Number.parseInt(version) < FIRST_WORKER_VERSION)
          return freshOnlySession(`ava ${version} is older than ${FIRST_WORKER_VERSION}`);
        const configFiles = await configFilesOf(folder, invocations, CONFIGS);
        const session = await openProcessSession(
          { name: 'ava', configFiles, servesNatively: true, calls },
          context,
          workers,
        );
        return { ...session, testFiles: await withImports(folder, session.testFiles, session.setupFiles) };
      },
      async runFresh(context, job) {
        const lists = await chooseFiles(context, job);
        const commands = invocations.flatMap((call, index) => {
          const files = lists[index];
          if (files?.length === 0) return [];
          const named = files
            ? onFiles(
                call,
                files.map((file) => relativeTo(folder, file)),
              )
            : call;
          return {
            launch: (report: string) =>
              launch({
                ...named,
                args: [job.setAside ? '--no-fail-fast' : '--fail-fast', ...named.args],
                variables: { ...call.variables, [REPORT_VARIABLE]: report },
              }),
          };
        });
        return runCommands(context, job, commands);
      },
      commandLines: (only) =>
        invocations.map((call) => {
          const own = only ? onFiles(call, [only.file]) : call;
          const match = (only?.titles ?? []).map((title) => `--match=${title.replace(/^!|\*/g, '\\$&')}`);
          return commandLine({ ...own, args: [...match, ...own.args] }, 'npx ava', 'node_modules/.bin/ava');
        }),
    };
  },
};

/** In place of the call's own patterns. Ava takes each name for a glob, and what follows `--` is for the tests. */
function onFiles(call: Invocation, files: string[]): Invocation {
  const end = [...call.args, '--'].indexOf('--');
  const flags = call.args.slice(0, end).filter(flagsWith(WITH_VALUE));
  const patterns = files.map((file) => file.replace(/[*?[\]{}()!]/g, '?'));
  return { ...call, args: [...flags, ...patterns, ...call.args.slice(end)] };
}

/** What ava loads before each test file may change how imports resolve. */
async function withImports(folder: string, units: TestFile[], setUp: string[]): Promise<TestFile[]> {
  const [{ nodeArgs = [], variables = {} } = {}] = units;
  if (setUp.length > 0 || units.some(({ group }) => group !== units[0]?.group)) return units;
  const imports = await importResolver(folder, { args: [], nodeArgs, variables });
  return units.map((unit) => ({ ...unit, imports }));
}
