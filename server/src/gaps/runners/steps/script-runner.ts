// A test script as a whole: its runner, with the steps and wrappers around that.
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { findUp, packageManagerOf } from '../../../files';
import { digest } from '../../../text';
import { isVolatile } from '../../probe/node/inputs/input-names';
import { makeScratch } from '../../scratch';
import { runnerOfCalls } from '../combine';
import type { RunnerContext, RunnerDefinition, SetUpOptions, TestRunner } from '../runner';
import { commandsOfScript } from '../script/script-commands';
import { compilerSteps, type RunnerCall, type TestScript } from '../script/test-script';
import { BuildCopy } from './build-copy';
import { withBuild } from './built-runner';
import { runScript } from './run-script';

interface ScriptSource {
  folder: string;
  name: string;
  /** All that are known, and those whose calls count. */
  definitions: RunnerDefinition[];
  wanted: RunnerDefinition[];
  /** A pattern in the script may match other files once its steps have run. */
  read(): Promise<TestScript>;
}

type Ending = () => Promise<unknown>;

/** These start nothing that the tests could need. */
const ONLY_SETS_VARIABLES = /^(?:\w+=\S*\s+)*(?:npx\s+)?(?:dotenvx?|env-cmd|doppler|op|infisical)\s[^;&|]*$/;

export async function runnerOfScript(source: ScriptSource, script: TestScript): Promise<TestRunner> {
  const { calls, steps, mayHideFailure } = script;
  const runner = await plainRunner(source, calls, script);
  const isPlain = steps.length === 0 && calls.every(({ call, isWrapped }) => call.program && !isWrapped);
  const mayWatch = calls.some(({ call }) =>
    /\s(?:--watch|-w\b)/.test(call.variables.npm_lifecycle_script ?? ''),
  );
  const ownBuild = steps.some(({ kind }) => kind === 'build')
    ? []
    : compilerSteps(await commandsOfScript(source.folder, 'build'));
  const hasOwnBuild = ownBuild.some(({ kind }) => kind === 'build');
  return {
    ...runner,
    hasOwnBuild,
    wholeScript:
      mayHideFailure || mayWatch ? undefined : { command: commandOf(source), folder: source.folder, isPlain },
    async setUp(given, options) {
      const { builtFile, top } = options;
      if (isPlain && !builtFile) return { ...runner, hasOwnBuild };
      const context = { ...given, scratch: await makeScratch() };
      const endings: Ending[] = [];
      const tearDown = async (): Promise<void> => {
        for (const end of endings.splice(0).toReversed()) await end();
        await rm(context.scratch, { recursive: true, force: true });
      };
      try {
        let ready = isPlain ? runner : await setUp(source, script, { context, options, endings });
        const copy = BuildCopy.of(context, top, ownBuild);
        if (builtFile && copy && (await copy.reproduces(builtFile))) {
          endings.push(() => copy.idle());
          ready = withBuild(ready, copy);
        }
        ready = { ...ready, hasOwnBuild };
        if (endings.length > 0) return { ...ready, tearDown };
        await tearDown();
        return ready;
      } catch (error) {
        await tearDown();
        throw error;
      }
    },
  };
}

function commandOf({ folder, name }: ScriptSource): string {
  return `${packageManagerOf(folder)} run ${name}`;
}

async function plainRunner(
  source: ScriptSource,
  calls: RunnerCall[],
  { steps, laterSteps }: TestScript,
): Promise<TestRunner> {
  const runner = await runnerOfCalls(callsThatCount(source, calls));
  const cleansUp = [...steps, ...laterSteps].some(({ kind }) => kind === 'files');
  return {
    ...runner,
    steps: steps.map(({ text }) => text),
    capabilities: { ...runner.capabilities, cleansUp },
    runFresh: (context, job) => runner.runFresh(context, { ...job, isUndone: cleansUp }),
  };
}

/** The package's own calls come before those of another package. Beside a runner on Node, bun mostly repeats its tests. */
function callsThatCount({ folder, wanted }: ScriptSource, calls: RunnerCall[]): RunnerCall[] {
  const preferences: ((call: RunnerCall) => boolean)[] = [
    ({ definition }) => wanted.includes(definition),
    (call) => path.relative(findUp(call.folder, 'package.json') ?? folder, folder) === '',
    ({ definition }) => !definition.isOutsideNode,
  ];
  return preferences.reduce(
    (left, isPreferred) => (left.some(isPreferred) ? left.filter(isPreferred) : left),
    calls,
  );
}

/** Adds to `endings` whatever must last until the run ends. */
async function setUp(
  source: ScriptSource,
  before: TestScript,
  { context, options, endings }: { context: RunnerContext; options: SetUpOptions; endings: Ending[] },
): Promise<TestRunner> {
  const isWrapped = before.calls.some((call) => call.isWrapped);
  if (options.skipsSteps && !isWrapped) return plainRunner(source, before.calls, before);

  const command = commandOf(source);
  const shown = before.calls.filter(({ call, definition }) => call.program && !definition.isOutsideNode);
  const text = shown[0]?.call.variables.npm_lifecycle_script ?? '';
  const mayStartServer = isWrapped && (before.steps.length > 0 || !ONLY_SETS_VARIABLES.test(text));
  const holdsAt =
    shown.length > 0 && (mayStartServer || before.laterSteps.length > 0) ? shown.length : undefined;
  options.onStart(command);
  const seen = await runScript(context, { ...source, command, expected: before.calls, holdsAt });
  if (seen.end) endings.push(seen.end);
  if (seen.failure !== undefined) options.onFailure(command, seen.failure);

  const script = await source.read();
  const calls = isWrapped && seen.calls.length > 0 ? seen.calls : script.calls;
  const variables = calls.flatMap(({ call }) =>
    Object.entries(call.variables).filter(([name]) => !isVolatile(name)),
  );
  const runner = {
    ...(await plainRunner(source, calls, script)),
    variablesDigest: isWrapped ? digest(JSON.stringify(variables)) : undefined,
  };
  const copy = BuildCopy.of(context, options.top, script.steps);
  if (!copy) return runner;
  endings.push(() => copy.idle());
  return withBuild(runner, copy);
}
