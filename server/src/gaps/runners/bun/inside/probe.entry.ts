// Bun's first preload. It does in bun what the preload and a test worker do in Node, for one run.
import { syncBuiltinESMExports } from 'node:module';
import {
  OUTSIDE_TESTS,
  SETTINGS_VARIABLE,
  type PreloadSettings,
  type TestReference,
} from '../../../probe/core/protocol';
import { Switchboard } from '../../../probe/core/switchboard';
import { interceptReads } from '../../../probe/node/file-reads';
import { Guard } from '../../../probe/node/guard/guard';
import { watchInputs } from '../../../probe/node/inputs/input-watch';
import { isProjectFile } from '../../../probe/node/paths';
import { preloadVariables } from '../../../probe/node/preload-variables';
import { openReadLog } from '../../../probe/node/read-log';
import { openSync, readFileSync, writeFileSync, writeSync } from '../../../probe/node/real-fs';
import { watchNondeterministicSources } from '../../../probe/node/worker/nondeterministic-sources';
import { WorkerRuntime, type TestEvents } from '../../../probe/node/worker/runtime';
import { TASK_VARIABLE, type ProbeResult, type ProbeTask } from '../messages';
import { bun, bunTest, fromBun } from './api';
import { guardBun } from './guard-bun';
import { watchExpect } from './matchers';
import { onFileOpened, serve } from './serve';

const TEST_FILE = /[._](?:test|spec)\.[cm]?[jt]sx?$/;
const DEFAULT_TIMEOUT_MS = 5000;
const { stringify } = JSON;

/** Each test file is loaded as an empty one, so none of its code runs. */
function listTests(out: string): void {
  const list = openSync(out, 'a');
  bun.plugin({
    name: 'ts-oracle',
    setup: (build) =>
      build.onLoad({ filter: TEST_FILE }, ({ path }) => {
        writeSync(list, `${path}\n`);
        return { contents: '', loader: 'js' };
      }),
  });
}

function serveFreshRun(settingsFile: string, guard: Guard | undefined): void {
  const { root, served, readLog = '' }: PreloadSettings = JSON.parse(readFileSync(settingsFile, 'utf8'));
  const log = openReadLog(readLog);
  const note = (file: string): void => (isProjectFile(root, file) ? log(file) : undefined);
  serve(served, note);
  onFileOpened(note);
  interceptReads((file) => (note(file), served[file]));
  bunTest.afterAll(() => Object.keys(fromBun.cache).forEach(note));
  if (guard) guard.children.variables = preloadVariables(settingsFile);
}

function runJob({ settings, job, out }: ProbeTask & { kind: 'run'; out: string }): void {
  const nondeterminism: ProbeResult['nondeterminism'] = {};
  let current: TestReference | undefined;
  let count = 0;
  let end = (): void => undefined;
  const follow = (events: TestEvents): Promise<void> => {
    serve(settings.served, (file) => events.loaded(file, false));
    onFileOpened((file) => events.loaded(file, true));
    bunTest.beforeEach(() => {
      // The launcher puts in the titles from bun's report.
      current = { position: String(count++), titles: [] };
      events.started(current, DEFAULT_TIMEOUT_MS);
    });
    bunTest.afterEach(() => {
      if (current) events.ended(current);
      current = undefined;
    });
    return new Promise((resolve) => {
      end = (): void => {
        for (const file of Object.keys(fromBun.cache))
          if (!file.startsWith(__dirname)) events.loaded(file, false);
        resolve();
      };
    });
  };
  watchNondeterministicSources((source) => {
    const position = current?.position ?? OUTSIDE_TESTS;
    if (/random/i.test(source)) nondeterminism[position] = 'random';
    else if (current) nondeterminism[position] ??= 'clock';
  });
  const running = new WorkerRuntime(settings, Switchboard.shared(), ({ assertions }) => {
    watchExpect(assertions);
    return { extensible: [], run: (_, events) => follow(events), reset: async () => undefined };
  }).run(job);
  bunTest.afterAll(async () => {
    end();
    writeFileSync(out, stringify({ run: await running, nondeterminism } satisfies ProbeResult));
  }, 60_000);
}

const taskFile = process.env[TASK_VARIABLE];
const task: (ProbeTask & { out: string }) | undefined =
  taskFile && JSON.parse(readFileSync(taskFile, 'utf8'));
delete process.env[TASK_VARIABLE];
if (task?.kind === 'list') listTests(task.out);
else {
  watchInputs();
  const guard = Guard.install();
  if (guard) guardBun(guard);
  if (task) runJob(task);
  else serveFreshRun(process.env[SETTINGS_VARIABLE] ?? '', guard);
  syncBuiltinESMExports();
}
