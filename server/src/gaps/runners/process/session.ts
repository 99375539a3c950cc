// The session of a runner that has no API for its workers: each test worker is a process of its own.
import type { FoundTests, TestUnit } from '../../probe/core/protocol';
import { isChosenBy } from '../chosen-tests';
import {
  NO_MAIN_PROCESS_USE,
  freshOnlySession,
  type ImportResolver,
  type RunnerContext,
  type RunnerSession,
} from '../runner';
import { envFilesOf } from '../script/config-files';
import type { Launch } from './process-group';
import { WorkerPool } from './worker-pool';
import { startWorkerProcess } from './worker-process';

/** One call of the runner in the test script. Most test workers find the tests themselves, and can run any of them. */
type RunnerCall =
  { worker: Launch } | { discover: Launch; workerFor(unit: TestUnit): Launch; imports?: ImportResolver };

interface SessionOptions {
  name: string;
  /** The files that configure the runner, or what compiles for it. */
  configFiles: string[];
  /** The config runs one test file at a time, which its test workers cannot see. */
  serial?: boolean;
  calls: RunnerCall[];
  /** Node loads the project's modules itself, so their text must be served from the start. */
  servesNatively: boolean;
}

/** Start-up is most of a short run, so workers start at once; but only a few, as there may be little to do. */
const MAX_EARLY_WORKERS = 4;

export async function openProcessSession(
  { name, configFiles: own, serial = false, calls, servesNatively }: SessionOptions,
  context: RunnerContext,
  workers: number,
): Promise<RunnerSession> {
  const pool = new WorkerPool(context, servesNatively);
  const each = Math.ceil(Math.min(workers, MAX_EARLY_WORKERS) / calls.length);
  const found = await Promise.all(
    calls.map((call) =>
      'worker' in call ? pool.startEarly(call.worker, each) : discover(context, call.discover),
    ),
  );
  context.signal.throwIfAborted();
  const launches = calls.map((call) => ('worker' in call ? call.worker : call.discover));
  const configFiles = [
    ...own,
    ...found.flatMap((one) => one?.configFiles ?? []),
    ...launches.flatMap(({ folder, args }) => envFilesOf(folder, args)),
  ];
  const setupFiles = found.flatMap((one) => one?.setupFiles ?? []);
  // A fresh run will show the runner's own error, if there is one.
  const failure = found.includes(undefined) ? `${name} could not be started as a test worker` : undefined;
  const freshBecause = failure ?? found.find((one) => one?.freshBecause)?.freshBecause;
  if (freshBecause) {
    await pool.stop();
    return { ...freshOnlySession(freshBecause), configFiles, setupFiles };
  }

  return {
    testFiles: calls.flatMap((call, index) => {
      const { units = [], loadedWithTests } = found[index] ?? {};
      const imports: ImportResolver | undefined =
        'worker' in call
          ? loadedWithTests && { loadedWithTests, resolve: (requests) => pool.resolve(call.worker, requests) }
          : call.imports;
      return units.map((unit) => ({
        ...unit,
        imports,
        group: `${index} ${unit.group}`,
        startWorker: (reusable) =>
          pool.start('worker' in call ? call.worker : call.workerFor(unit), reusable),
        startSpareWorker:
          'worker' in call && !servesNatively ? () => pool.startSpare(call.worker) : undefined,
      }));
    }),
    configFiles,
    setupFiles,
    serial: serial || found.some((one) => one?.serial),
    swapsTestTexts: !servesNatively,
    start: (served) => pool.serve(served).then(() => true),
    refresh: ({ served, files }) => pool.serve(served, files).then(() => true),
    mainProcessUse: async () => NO_MAIN_PROCESS_USE,
    close: () => pool.stop(),
  };
}

export async function discover(context: RunnerContext, launch: Launch): Promise<FoundTests | undefined> {
  const { connection, stop } = startWorkerProcess(context, launch);
  const found = (await connection.finally(stop))?.found;
  const isChosen = isChosenBy(context);
  return found && { ...found, units: found.units.filter(({ path }) => isChosen(path)) };
}
