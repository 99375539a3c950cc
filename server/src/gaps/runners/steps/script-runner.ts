// A test script as a whole: its runner, with the steps and wrappers around that.
import { rm } from 'node:fs/promises';
import { packageManagerOf } from '../../../files';
import { groupBy } from '../../../group-by';
import { digest } from '../../../text';
import { makeScratch } from '../../scratch';
import { runnerOfCalls } from '../combine';
import type { RunnerContext, RunnerDefinition, SetUpOptions, TestRunner } from '../runner';
import type { RunnerCall, TestScript } from '../script/test-script';
import { BuildCopy } from './build-copy';
import { withBuild } from './built-runner';
import { runStep } from './run-step';
import { callsThrough } from './wrapped-calls';

interface ScriptSource {
  folder: string;
  name: string;
  definitions: RunnerDefinition[];
  /** A pattern in the script may match other files once its steps have run. */
  read(): Promise<TestScript>;
}

type Ending = () => Promise<unknown>;

export async function runnerOfScript(source: ScriptSource, script: TestScript): Promise<TestRunner> {
  const { calls, steps } = script;
  const runner = await plainRunner(calls, script);
  const isCalledDirectly = calls.every(({ call, wrapper }) => call.program && !wrapper);
  if (steps.length === 0 && isCalledDirectly) return runner;
  return {
    ...runner,
    scriptCommand: `${packageManagerOf(source.folder)} run ${source.name}`,
    async setUp(given, options) {
      const context = { ...given, scratch: await makeScratch() };
      const endings: Ending[] = [];
      const tearDown = async (): Promise<void> => {
        for (const end of endings.splice(0).toReversed()) await end();
        await rm(context.scratch, { recursive: true, force: true });
      };
      try {
        const needed = options.skipsSteps ? { steps: [], teardown: [] } : script;
        const ready = await setUp(source, needed, { context, options, endings });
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

async function plainRunner(calls: RunnerCall[], { steps, cleansUp }: TestScript): Promise<TestRunner> {
  const runner = await runnerOfCalls(calls);
  return {
    ...runner,
    steps: steps.map(({ text }) => text),
    capabilities: { ...runner.capabilities, cleansUp },
    runFresh: (context, job) => runner.runFresh(context, { ...job, isUndone: cleansUp }),
  };
}

/** Adds to `endings` whatever must last until the run ends. */
async function setUp(
  source: ScriptSource,
  { steps, teardown }: Pick<TestScript, 'steps' | 'teardown'>,
  { context, options, endings }: { context: RunnerContext; options: SetUpOptions; endings: Ending[] },
): Promise<TestRunner> {
  // These also run after the run was stopped.
  const unstoppable = { ...context, signal: new AbortController().signal };
  const daemons: (() => void)[] = [];
  if (teardown.length > 0)
    endings.push(async () => {
      for (const step of teardown) (await runStep(unstoppable, step)).endLeftovers();
      for (const end of daemons) end();
    });
  for (const step of steps) {
    const { failure, endLeftovers } = await runStep(context, step);
    if (teardown.length > 0) daemons.push(endLeftovers);
    else endLeftovers();
    context.signal.throwIfAborted();
    if (failure !== undefined) options.onFailure(step.text, failure);
  }

  const script = await source.read();
  const calls = script.calls.filter(({ wrapper }) => !wrapper);
  const variables: unknown[] = [];
  for (const [text, wrapped] of groupByWrapper(script.calls)) {
    const seen = await callsThrough(context, wrapped, source.definitions);
    if (seen.end) endings.push(seen.end);
    if (seen.failure !== undefined) options.onFailure(text, seen.failure);
    calls.push(...(seen.calls.length > 0 ? seen.calls : wrapped));
    variables.push(seen.calls.map(({ call }) => call.variables));
  }
  const runner = {
    ...(await plainRunner(calls, script)),
    variablesDigest: digest(JSON.stringify(variables)),
  };
  if (!steps.some(({ kind }) => kind === 'build')) return runner;
  const copy = new BuildCopy(context, options.top, steps);
  endings.push(() => copy.idle());
  return withBuild(runner, copy);
}

function groupByWrapper(calls: RunnerCall[]): Map<string, RunnerCall[]> {
  return groupBy(calls, ({ wrapper }) => (wrapper ? [wrapper.text] : []));
}
