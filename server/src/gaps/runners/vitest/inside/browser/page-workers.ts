import { connect } from 'node:net';
import { SOCKET_VARIABLE } from '../../../../probe/core/protocol';
import { openChannel } from '../../../../probe/node/channel';
import type { SessionApi, TestWorkerApi, TestWorkerSettings } from '../../messages';
import type { Specification, Vitest } from '../main-api';
import type { BrowserServer } from './api';
import { BrowserProject } from './browser-project';
import { PageWorker } from './page-worker';

/** The test workers of the projects in browser mode. Each has a socket of its own, like one that is a process. */
export class PageWorkers {
  private readonly projects = new Map<string, BrowserProject>();
  private readonly workers = new Map<number, PageWorker>();

  get servers(): BrowserServer[] {
    return [...this.projects.values()].map(({ server }) => server);
  }

  /** Starts the Vite servers. A browser starts with its first test worker. */
  async start(vitest: Vitest, specifications: Specification[], scratch: string): Promise<void> {
    for (const { project, pool } of specifications)
      if (pool === 'browser' && !this.projects.has(project.name))
        this.projects.set(project.name, await BrowserProject.start(vitest, project, scratch));
  }

  has(project: string): boolean {
    return this.projects.has(project);
  }

  /** Settles when that test worker has ended. */
  async run({ project, moduleId }: Specification, workerId: number): Promise<void> {
    const browser = this.projects.get(project.name);
    if (!browser) return;
    const worker = new PageWorker(browser, moduleId);
    let settings: TestWorkerSettings | undefined;
    const api: TestWorkerApi = {
      configure: async (given) => void (settings = given),
      run: (job) =>
        settings
          ? worker.run(job, settings)
          : Promise.reject(new Error('The test worker was not configured.')),
      forgetCode({ bundles }) {
        if (settings) settings.bundles = bundles;
        return worker.forgetCode();
      },
    };
    const channel = openChannel<SessionApi>(connect(process.env[SOCKET_VARIABLE] ?? ''), api);
    this.workers.set(workerId, worker);
    channel.remote.hello({ workerId, pid: process.pid, threadId: -1 }).catch(() => undefined);
    await Promise.race([channel.closed, worker.ended]);
    channel.remote.$close();
    await worker.stop();
    this.workers.delete(workerId);
  }

  async stop(workerId: number): Promise<void> {
    await this.workers.get(workerId)?.stop();
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.projects.values()].map((project) => project.close()));
  }
}
