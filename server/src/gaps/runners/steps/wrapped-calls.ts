// Finds out how a wrapper or a shell calls the runner, by running it with a stand-in for the runner.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readTextIfPresent } from '../../../text';
import { preloadVariables } from '../../probe/node/preload-variables';
import type { RunnerContext, RunnerDefinition } from '../runner';
import { asRunnerCall, type RunnerCall } from '../script/test-script';
import { runStep } from './run-step';
import { WATCH_VARIABLE, type SeenCall, type WatchedPrograms } from './seen-call';

interface WrappedCalls {
  calls: RunnerCall[];
  failure?: string;
  /** Set if the wrapper is still running. */
  end?: () => Promise<unknown>;
}

/** These start nothing that the tests could need. */
const ONLY_SETS_VARIABLES =
  /^(?:\w+=\S*\s+)*(?:npx\s+)?(?:dotenvx?|env-cmd|doppler|op|infisical|cross-env-shell)\s/;
/** Every process that we start gets these anew. */
const OUR_VARIABLES = /^(?:TS_ORACLE_.*|npm_config_logs_dir|_|SHLVL|PWD|OLDPWD)$/;
const WATCHER = `--require ${JSON.stringify(path.join(__dirname, 'steps-watch.js'))}`;
const TEARDOWN_MS = 30_000;

/** `expected` are the calls that the text of one wrapper shows. */
export async function callsThrough(
  context: RunnerContext,
  expected: RunnerCall[],
  definitions: RunnerDefinition[],
): Promise<WrappedCalls> {
  const line = expected[0]?.wrapper;
  if (!line) return { calls: [] };
  const log = path.join(context.scratch, randomUUID());
  const watched: WatchedPrograms = {
    programs: definitions.flatMap(({ programs }) => programs),
    log,
    hold: `${log}.hold`,
  };
  // A call that is held keeps the later ones from being seen, and a shell script may have many.
  const isHeld =
    expected.length === 1 && expected[0]?.call.program !== undefined && !ONLY_SETS_VARIABLES.test(line.text);
  if (isHeld) await writeFile(watched.hold, '');
  const variables = { ...line.variables, [WATCH_VARIABLE]: JSON.stringify(watched) };
  const kill = new AbortController();
  const running = runStep({ ...context, signal: kill.signal }, { ...line, variables }, WATCHER);
  const finish = async (): Promise<string | undefined> => {
    await rm(watched.hold, { force: true });
    const timer = setTimeout(() => kill.abort(), existsSync(log) ? TEARDOWN_MS : 0);
    const { failure, endLeftovers } = await running.finally(() => clearTimeout(timer));
    endLeftovers();
    return failure;
  };

  let hasEnded = false;
  let text = '';
  const isWaiting = (): boolean => isHeld && text.endsWith('\n');
  do {
    hasEnded = await Promise.race([running.then(() => true), sleep(25, false)]);
    text = (await readTextIfPresent(log)) ?? '';
  } while (!hasEnded && !context.signal.aborted && !isWaiting());
  const calls = text
    .split('\n')
    .slice(0, -1)
    .flatMap((json) => asCall(JSON.parse(json), expected, definitions) ?? []);
  if (!hasEnded && !context.signal.aborted) return { calls, end: finish };
  const failure = await finish();
  context.signal.throwIfAborted();
  return { calls, failure: calls.length === 0 ? failure : undefined };
}

function asCall(
  { folder, variables: all, ...seen }: SeenCall,
  expected: RunnerCall[],
  definitions: RunnerDefinition[],
): RunnerCall | undefined {
  const NODE_OPTIONS = (all.NODE_OPTIONS ?? '')
    .replaceAll(preloadVariables().NODE_OPTIONS, '')
    .replaceAll(WATCHER, '')
    .trim();
  const changed = Object.entries({ ...all, NODE_OPTIONS }).filter(
    ([name, value]) => value !== (process.env[name] ?? '') && !OUR_VARIABLES.test(name),
  );
  const isShown = (name: string, value: string): boolean =>
    expected.some(({ call }) => call.variables[name] === value && !call.inherited?.includes(name));
  const inherited = changed.flatMap(([name, value]) => (isShown(name, value) ? [] : name));
  return asRunnerCall({ ...seen, variables: Object.fromEntries(changed), inherited }, folder, definitions);
}
