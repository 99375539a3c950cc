// The entry of a host: a vitest worker that, instead of running its one file, takes jobs from TS Oracle.
import { connect } from 'node:net';
import { threadId } from 'node:worker_threads';
import { openChannel } from '../../../probe/node/channel';
import { Host } from '../../../probe/node/worker/test-worker';
import { SOCKET_VARIABLE } from '../../../probe/core/protocol';
import { Switchboard } from '../../../probe/core/switchboard';
import type { HostApi, SessionApi } from '../messages';
import { VitestFileRunner } from './file-runner';
import { parseModuleId } from './module-id';
import type { ModuleListener, Modules } from './modules';
import { viteNodeModules, type ViteNodeHost } from './modules-3';
import { moduleRunnerModules, type ModuleRunnerHost } from './modules-4';
import { loadWorkerApi, workerState } from './worker-api';

// Now, as vitest goes on to load project files of its own accord: serializers, for one.
const switchboard = Switchboard.shared();
const exit = Reflect.get(process, 'reallyExit');

export class HostRunner {
  // Vitest defines one of these two on the instance.
  declare readonly moduleRunner?: ModuleRunnerHost['moduleRunner'];
  declare readonly __vitest_executor: ViteNodeHost['__vitest_executor'];
  private traces?: object;

  __setTraces(traces: object): void {
    this.traces = traces;
  }

  importFile(): never {
    throw new Error('A host runs files through a runner of its own.');
  }

  /** Never returns: the host lives until it is stopped. */
  async onBeforeCollect(): Promise<void> {
    let host: Host | undefined;
    let loader: Modules | undefined;
    const api: HostApi = {
      configure: async ({ home, ignoresUnhandledErrors, sequence, ...settings }) => {
        const options = {
          api: await loadWorkerApi(home),
          reusable: settings.reusable,
          ignoresUnhandledErrors,
          sequence,
        };
        const modules = (listener: ModuleListener): Modules => (loader = this.modules(listener));
        host = new Host(
          settings,
          switchboard,
          (services) => new VitestFileRunner({ ...options, ...services, modules }),
        );
      },
      run: (job) => host?.run(job) ?? Promise.reject(new Error('The host was not configured.')),
      forgetCode: (files) => loader?.forgetCode((id) => files.includes(parseModuleId(id).file ?? '')),
    };
    const channel = openChannel<SessionApi>(connect(process.env[SOCKET_VARIABLE] ?? ''), api);
    const ticket = workerState().ctx.files[0]?.testLocations?.[0] ?? 0;
    await channel.remote.hello({ ticket, pid: process.pid, threadId });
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
