import { createServer } from 'node:net';
import { openChannel, type Channel } from '../../probe/node/channel';
import {
  SOCKET_VARIABLE,
  type FoundTests,
  type ProcessWorkerApi,
  type ProcessSessionApi,
} from '../../probe/core/protocol';
import { socketAddress } from './worker-handle';
import { ProcessGroup, type Launch } from './process-group';
import type { RunnerContext } from '../runner';

/** A process started with the runner's own command line, which takes jobs from us instead of running its tests. */
export class WorkerProcess {
  /** Nothing, if the process ends first. */
  readonly connection: Promise<{ channel: Channel<ProcessWorkerApi>; found: FoundTests } | undefined>;
  private readonly group: ProcessGroup;

  constructor(context: RunnerContext, launch: Launch) {
    const address = socketAddress(context);
    const server = createServer().listen(address);
    this.group = new ProcessGroup(context, {
      ...launch,
      // A large young generation, so that most of a run's garbage is collected cheaply.
      nodeOptions: `--max-semi-space-size=64 ${launch.nodeOptions ?? ''}`,
      variables: { ...launch.variables, [SOCKET_VARIABLE]: address },
    });
    const kill = (): void => this.group.kill();
    context.signal.addEventListener('abort', kill);
    const ended = this.group.exited.finally(() => {
      context.signal.removeEventListener('abort', kill);
      server.close();
    });
    this.connection = new Promise((resolve, reject) => {
      ended.then(() => resolve(undefined), reject);
      server.on('error', reject).once('connection', (socket) => {
        const api: ProcessSessionApi = { hello: (found) => resolve({ channel, found }) };
        const channel = openChannel<ProcessWorkerApi>(socket, api);
      });
    });
  }

  async stop(): Promise<void> {
    this.group.kill();
    await this.group.exited.catch(() => undefined);
  }
}
