// Runs a whole test script as the package manager does, but with its checks skipped, and a stand-in for its runner.
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readTextIfPresent } from '../../../text';
import { Journal } from '../../confine/journal';
import { preloadVariables } from '../../probe/node/preload-variables';
import { inShell, SKIP_CHECKS, skippingChecks } from '../command/runner';
import { errorIn } from '../process/fresh-run';
import { ProcessGroup } from '../process/process-group';
import type { RunnerContext, RunnerDefinition } from '../runner';
import { asRunnerCall, type RunnerCall } from '../script/test-script';
import { WATCH_VARIABLE, type SeenCall, type Watch } from './seen-call';

export interface ScriptRequest {
  command: string;
  folder: string;
  definitions: RunnerDefinition[];
  /** The calls that the script's text shows. */
  expected: RunnerCall[];
  /** The script waits at the call with this number, from 1, until it is ended. */
  holdsAt?: number;
}

interface ScriptRun {
  calls: RunnerCall[];
  /** Why it stopped before any call. */
  failure?: string;
  /** Set if it is waiting. Lets it go on to its end. */
  end?: () => Promise<unknown>;
}

/** Every process that we start gets these anew. */
const OUR_VARIABLES = /^(?:TS_ORACLE_.*|npm_config_logs_dir|_|SHLVL|PWD|OLDPWD)$/;
/** For the steps after the last call, and for a server that the script leaves running. */
const ENDING_MS = 30_000;

/** No mutant is on, so what the script writes stays, as after `npm test`. */
export async function runScript(context: RunnerContext, request: ScriptRequest): Promise<ScriptRun> {
  const { command, folder, definitions, holdsAt } = request;
  const [log, holdFile] = [path.join(context.scratch, 'calls'), path.join(context.scratch, 'hold')];
  const watch: Watch = {
    programs: definitions.flatMap(({ programs }) => programs),
    log,
    hold: holdsAt === undefined ? undefined : { file: holdFile, call: holdsAt },
  };
  await writeFile(holdFile, '');
  const journal = new Journal(context.scratch, 'run').create({ root: context.root });
  const launch = inShell({ text: command, folder, variables: { [WATCH_VARIABLE]: JSON.stringify(watch) } });
  const group = new ProcessGroup(context, { ...skippingChecks(launch), journal });
  const exited = group.exited.catch(() => null);
  const end = async (): Promise<number | null> => {
    await rm(holdFile, { force: true });
    const timer = setTimeout(() => group.kill(), existsSync(log) ? ENDING_MS : 0);
    const code = await exited.finally(() => clearTimeout(timer));
    journal.close(code === null && !existsSync(log) ? 'cut short' : 'finished');
    return code;
  };

  for (;;) {
    const hasEnded = await Promise.race([exited.then(() => true), sleep(25, false)]);
    const lines = ((await readTextIfPresent(log)) ?? '').split('\n').slice(0, -1);
    if (!hasEnded && !context.signal.aborted && lines.length !== holdsAt) continue;
    const calls = lines.flatMap((json) => asCall(JSON.parse(json), request) ?? []);
    if (!hasEnded && !context.signal.aborted) return { calls, end };
    const code = await end();
    context.signal.throwIfAborted();
    return { calls, failure: code !== 0 && calls.length === 0 ? errorIn(group.output) : undefined };
  }
}

function asCall(
  { folder, variables: all, ...seen }: SeenCall,
  { expected, definitions }: ScriptRequest,
): RunnerCall | undefined {
  const NODE_OPTIONS = (all.NODE_OPTIONS ?? '')
    .replaceAll(preloadVariables().NODE_OPTIONS, '')
    .replaceAll(SKIP_CHECKS, '')
    .trim();
  const changed = Object.entries({ ...all, NODE_OPTIONS }).filter(
    ([name, value]) => value !== (process.env[name] ?? '') && !OUR_VARIABLES.test(name),
  );
  const isShown = (name: string, value: string): boolean =>
    expected.some(({ call }) => call.variables[name] === value && !call.inherited?.includes(name));
  const inherited = changed.flatMap(([name, value]) => (isShown(name, value) ? [] : name));
  return asRunnerCall({ ...seen, variables: Object.fromEntries(changed), inherited }, folder, definitions);
}
