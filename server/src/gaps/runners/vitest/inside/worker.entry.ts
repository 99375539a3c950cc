// The entry of a test worker: a vitest worker that, instead of running its one file, takes jobs from TS Oracle.
import { connect } from 'node:net';
import { threadId } from 'node:worker_threads';
import { openChannel } from '../../../probe/node/channel';
import { WorkerRuntime } from '../../../probe/node/worker/runtime';
import { SOCKET_VARIABLE } from '../../../probe/core/protocol';
import { Switchboard } from '../../../probe/core/switchboard';
import type { Bundles, TestWorkerApi, SessionApi } from '../messages';
import { VitestFileRunner } from './file-runner';
import { parseModuleId } from './module-id';
import type { ModuleListener, Modules } from './modules';
import { viteNodeModules, type WithViteNode } from './modules-3';
import { moduleRunnerModules, type WithModuleRunner } from './modules-4';
import { loadWorkerApi, WORKER_ID, workerState } from './worker-api';

// Now, as vitest goes on to load project files of its own accord: serializers, for one.
const switchboard = Switchboard.shared();
const exit = Reflect.get(process, 'reallyExit');

export class WorkerRunner {
  // Vitest defines one of these two on the instance.
  declare readonly moduleRunner?: WithModuleRunner['moduleRunner'];
  declare readonly __vitest_executor: WithViteNode['__vitest_executor'];
  private traces?: object;

  __setTraces(traces: object): void {
    this.traces = traces;
  }

  importFile(): never {
    throw new Error('A test worker loads test files through its own runner.');
  }

  /** Never returns: the test worker lives until it is stopped. */
  async onBeforeCollect(): Promise<void> {
    let worker: WorkerRuntime | undefined;
    let loader: Modules | undefined;
    let bundles: Bundles = {};
    const api: TestWorkerApi = {
      configure: async ({ home, ignoresUnhandledErrors, sequence, bundles: given, ...settings }) => {
        bundles = given;
        const options = {
          api: await loadWorkerApi(home),
          reusable: settings.reusable,
          ignoresUnhandledErrors,
          sequence,
          sourcesOf: (file: string) => bundles[file] ?? [file],
        };
        const modules = (listener: ModuleListener): Modules => (loader = this.modules(listener));
        worker = new WorkerRuntime(
          settings,
          switchboard,
          (services) => new VitestFileRunner({ ...options, ...services, modules }),
        );
      },
      run: (job) => worker?.run(job) ?? Promise.reject(new Error('The test worker was not configured.')),
      async forgetCode(change) {
        bundles = change.bundles;
        loader?.forgetCode((id) => change.files.includes(parseModuleId(id).file ?? ''));
      },
    };
    const channel = openChannel<SessionApi>(connect(process.env[SOCKET_VARIABLE] ?? ''), api);
    const { files, providedContext } = workerState().ctx;
    const workerId =
      (typeof files[0] === 'string' ? providedContext[WORKER_ID] : files[0]?.testLocations?.[0]) ?? 0;
    await channel.remote.hello({ workerId, pid: process.pid, threadId });
    await channel.closed;
    // Vitest has replaced `process.exit` with a function that throws.
    Reflect.apply(exit, process, [0]);
  }

  private modules(listener: ModuleListener): Modules {
    const { moduleRunner, traces } = this;
    return moduleRunner
      ? moduleRunnerModules({ moduleRunner, traces }, listener)
      : viteNodeModules(this, listener);
  }
}
