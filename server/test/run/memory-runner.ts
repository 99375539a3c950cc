// A test runner that starts no process. It runs the instrumented code on the real probe, in a `vm` context per worker.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import { buildSync } from 'esbuild';
import { globSync } from 'tinyglobby';
import type { FileRun, ServedFiles, TestJob } from '../../src/gaps/probe/core/protocol';
import {
  NO_MAIN_PROCESS_USE,
  type ImportResolver,
  type RunnerSession,
  type TestRunner,
} from '../../src/gaps/runners/runner';
import { isAmong } from '../../src/gaps/runners/same-test';

/** Test files get `require`, `test(title, body)`, `equal(actual, expected)` and the `globalThis` of their worker. */
const RUN_FILE = `
  import { MutantRecorder } from './capture/mutant-recorder';
  import { FailureLog } from './failure-log';
  import { Recorder } from './recorder';
  import { Switchboard } from './switchboard';
  const board = Switchboard.shared();
  globalThis.runFile = ({ file, mutant, footprint, ...job }, read, resolve) => {
    board.begin(mutant, !footprint);
    const recorder = footprint ? undefined : new Recorder(board);
    const tracer = mutant && new MutantRecorder(board, mutant, {}, () => undefined);
    const tests = [], modules = new Map();
    let by = 'import', current;
    const equal = (actual, expected) => {
      const settle = (recorder ?? tracer)?.observe({ matcher: 'equal', actual, expected: [expected] });
      const error = actual === expected ? undefined : new Error(actual + ' is not ' + expected);
      settle?.(error && { error });
      if (error) { by = 'assertion'; throw error; }
    };
    const load = (module) => {
      if (modules.has(module)) return modules.get(module);
      modules.set(module, {});
      const require = (name) => load(resolve(module, name));
      new Function('exports', 'require', 'test', 'equal', read(module))(modules.get(module), require, (...test) => tests.push(test), equal);
      return modules.get(module);
    };
    const log = new FailureLog(job);
    const attempt = (work) => {
      try {
        work();
      } catch ({ message }) {
        const failure = { kind: board.endless ? 'endless' : 'error', message, by, test: current };
        if (log.takes(failure)) log.failures.push(failure);
      }
    };
    attempt(() => load(file));
    for (const [index, [title, body]] of tests.entries()) {
      if (log.failures.length > 0 && !log.goesOn) break;
      by = 'test';
      current = { position: String(index), titles: [title] };
      recorder ? recorder.started(current, 1000) : tracer?.started(current.position);
      attempt(body);
      recorder ? recorder.ended(current) : tracer?.ended();
    }
    const { failures } = log, [failure] = failures;
    const loaded = [...modules.keys()];
    const recording = recorder && { ...recorder.finish(), loaded, earlySwitches: [], readFromDisk: [], written: [] };
    return JSON.stringify({ failure, failures, recording, trace: failure ? undefined : tracer?.finish(), used: loaded, testsRun: tests.length, executed: board.executed });
  };`;

const resolveDir = path.join(__dirname, '../../src/gaps/probe/core');
const { outputFiles } = buildSync({ stdin: { contents: RUN_FILE, resolveDir }, bundle: true, write: false });
const probe = new vm.Script(outputFiles[0]!.text);

function startProcess(served: ServedFiles) {
  const context = vm.createContext({ URL, URLSearchParams, performance, setTimeout: () => 0 });
  probe.runInContext(context);
  const read = (file: string) => served[file] ?? readFileSync(file, 'utf8');
  const resolve = (from: string, name: string) => path.join(from, '..', name);
  return (job: Omit<TestJob, 'journal'>): FileRun => ({
    usesSharedResources: false,
    needsNewWorker: false,
    ms: 1,
    ...JSON.parse(context.runFile(job, read, resolve)),
  });
}

export interface RunRecord {
  /** Relative to the package. */
  file: string;
  where: 'warm worker' | 'new worker' | 'fresh run';
  hasMutant: boolean;
}

/** Only a run in a worker has these. */
interface WorkerRun {
  limitMs?: number;
  isFirstRun?: boolean;
  /** Differs for each worker. */
  worker?: object;
}

export interface Quirks {
  /** Changes what a run reports, for what cannot happen in a `vm` context: a crash, a timeout, a port. */
  alter?: (run: FileRun, record: RunRecord & WorkerRun) => Partial<FileRun> | undefined;
  session?: Partial<RunnerSession>;
  runner?: Partial<TestRunner>;
  /** These test files cannot run in a worker. */
  freshOnly?: string[];
  resolvesImports?: boolean;
}

/** `runs` and `sessions` tell what it was asked to do. */
export function memoryRunner(folder: string, quirks: Quirks = {}) {
  const runs: RunRecord[] = [];
  const sessions = { opened: 0, closed: 0 };
  const testFiles = () => globSync('test/*.js', { cwd: folder, absolute: true }).toSorted();
  const note = (
    run: FileRun,
    file: string,
    where: RunRecord['where'],
    hasMutant: boolean,
    more: WorkerRun = {},
  ) => {
    const record = { file: path.relative(folder, file), where, hasMutant };
    runs.push(record);
    return { ...run, ...quirks.alter?.(run, { ...record, ...more }) };
  };
  const runner: TestRunner = {
    name: 'memory',
    version: '1',
    folder,
    commands: ['memory'],
    capabilities: { runsServedText: true },
    replayLine: (_, { file }) => `memory ${file}`,
    async open() {
      let served: ServedFiles = {};
      sessions.opened++;
      const imports: ImportResolver = {
        loadedWithTests: [],
        resolve: async (requests) =>
          requests.map(({ importer, specifier }) => [path.join(importer, '..', specifier)]),
      };
      return {
        configFiles: [],
        setupFiles: [],
        serial: false,
        freshBecause: quirks.freshOnly && 'it needs a browser',
        testFiles: testFiles().map((file) => ({
          path: file,
          group: '',
          imports: quirks.resolvesImports ? imports : undefined,
          runsIn: quirks.freshOnly?.includes(path.relative(folder, file)) ? 'fresh run' : 'reused worker',
          async startWorker(isReused) {
            const run = startProcess(served);
            const where = isReused ? 'warm worker' : 'new worker';
            let count = 0;
            return {
              run: async (job, limitMs) =>
                note(run(job), job.file, where, !!job.mutant, {
                  limitMs,
                  isFirstRun: count++ === 0,
                  worker: run,
                }),
              stop: async () => {},
            };
          },
        })),
        start: async (texts) => Boolean((served = texts)),
        refresh: async (change) => Boolean((served = change.served)),
        mainProcessUse: async () => NO_MAIN_PROCESS_USE,
        close: async () => {
          sessions.closed++;
        },
        ...quirks.session,
      };
    },
    async runFresh({ signal }, { served, setAside, files = testFiles() }) {
      signal.throwIfAborted();
      const hasMutant = Object.keys(served).length > 0;
      const done = files.map((file) => ({
        file,
        ...note(startProcess(served)({ file, listsFailures: true }), file, 'fresh run', hasMutant),
      }));
      const failures = done.flatMap(({ file, failure, failures: all = [] }) =>
        (all.length > 0 ? all : failure ? [failure] : []).map((one) => ({ ...one, file })),
      );
      return {
        testFiles: files,
        ms: 1,
        written: [],
        effects: [],
        failures,
        failure: failures.find((one) => !isAmong(one, setAside)),
        testsRun: done.reduce((sum, { testsRun }) => sum + testsRun, 0),
        read: done.flatMap(({ used = [] }) => used),
      };
    },
    ...quirks.runner,
  };
  return { runner, runs, sessions };
}
