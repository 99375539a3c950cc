import { createServer } from 'node:net';
import { openChannel, type Channel } from '../../probe/node/channel';
import {
  SOCKET_VARIABLE,
  type FoundTests,
  type ProcessHostApi,
  type ProcessSessionApi,
} from '../../probe/core/protocol';
import { socketAddress } from './worker-handle';
import { ProcessGroup, type Launch } from './process-group';
import type { RunnerContext } from '../runner';

/** Our end of a runner's own command line, which takes jobs from us instead of running its tests. */
export class HostProcess {
  /** Nothing, if the process ends first. */
  readonly arrival: Promise<{ channel: Channel<ProcessHostApi>; found: FoundTests } | undefined>;
  private readonly group: ProcessGroup;

  constructor(context: RunnerContext, launch: Launch) {
    const address = socketAddress(context);
    const server = createServer().listen(address);
    this.group = new ProcessGroup(context, {
      ...launch,
      // Room for a whole run's garbage to die young.
      nodeOptions: `--max-semi-space-size=64 ${launch.nodeOptions ?? ''}`,
      variables: { ...launch.variables, [SOCKET_VARIABLE]: address },
    });
    const kill = (): void => this.group.kill();
    context.signal.addEventListener('abort', kill);
    const ended = this.group.exited.finally(() => {
      context.signal.removeEventListener('abort', kill);
      server.close();
    });
    this.arrival = new Promise((resolve, reject) => {
      ended.then(() => resolve(undefined), reject);
      server.on('error', reject).once('connection', (socket) => {
        const api: ProcessSessionApi = { hello: (found) => resolve({ channel, found }) };
        const channel = openChannel<ProcessHostApi>(socket, api);
      });
    });
  }

  async stop(): Promise<void> {
    this.group.kill();
    await this.group.exited.catch(() => undefined);
  }
}
