// The session of a runner that has no API for workers: each host is a process of its own.
import type { FoundTests, TestUnit } from '../../probe/core/protocol';
import { envFilesOf } from '../script/config-files';
import { HostPool } from './worker-pool';
import { HostProcess } from './worker-process';
import type { Launch } from './process-group';
import { NO_MAIN_PROCESS_USE, freshOnlySession, type RunnerContext, type RunnerSession } from '../runner';

/** One call of the runner in the test script. Most hosts find the tests themselves, and can run any of them. */
export type Call = { host: Launch } | { discover: Launch; hostFor(unit: TestUnit): Launch };

interface Hosting {
  name: string;
  /** The files that configure the runner, or what compiles for it. */
  configFiles: string[];
  /** The config runs one test file at a time, which its hosts cannot see. */
  serial?: boolean;
  calls: Call[];
  /** Node loads the project's modules itself, so their text must be served from the start. */
  servesNatively: boolean;
}

/** Starting is most of a short run, so hosts start at once. But there may be little for them to do. */
const MAX_EARLY_HOSTS = 4;

export async function openProcessSession(
  { name, configFiles: own, serial = false, calls, servesNatively }: Hosting,
  context: RunnerContext,
  workers: number,
): Promise<RunnerSession> {
  const hosts = new HostPool(context, servesNatively);
  const each = Math.ceil(Math.min(workers, MAX_EARLY_HOSTS) / calls.length);
  const found = await Promise.all(
    calls.map((call) =>
      'host' in call ? hosts.startEarly(call.host, each) : discover(context, call.discover),
    ),
  );
  context.signal.throwIfAborted();
  const launches = calls.map((call) => ('host' in call ? call.host : call.discover));
  const configFiles = [
    ...own,
    ...found.flatMap((one) => one?.configFiles ?? []),
    ...launches.flatMap(({ folder, args }) => envFilesOf(folder, args)),
  ];
  const setupFiles = found.flatMap((one) => one?.setupFiles ?? []);
  // The plain command will say in the runner's own words what is wrong, or show that nothing is.
  const failure = found.includes(undefined) ? `${name} could not be started as a host` : undefined;
  const freshBecause = failure ?? found.find((one) => one?.freshBecause)?.freshBecause;
  if (freshBecause) {
    await hosts.stop();
    return { ...freshOnlySession(freshBecause), configFiles, setupFiles };
  }

  return {
    testFiles: calls.flatMap((call, index) =>
      (found[index]?.units ?? []).map((unit) => ({
        ...unit,
        group: `${index} ${unit.group}`,
        startWorker: (reusable) => hosts.start('host' in call ? call.host : call.hostFor(unit), reusable),
      })),
    ),
    configFiles,
    setupFiles,
    serial: serial || found.some((one) => one?.serial),
    start: (served) => hosts.serve(served).then(() => true),
    refresh: ({ served }) => hosts.serve(served).then(() => true),
    mainProcessUse: async () => NO_MAIN_PROCESS_USE,
    close: () => hosts.stop(),
  };
}

async function discover(context: RunnerContext, launch: Launch): Promise<FoundTests | undefined> {
  const process = new HostProcess(context, launch);
  return (await process.arrival.finally(() => process.stop()))?.found;
}
