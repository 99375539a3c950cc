import { randomUUID } from 'node:crypto';
import { createServer, type Server } from 'node:net';
import path from 'node:path';
import { SOCKET_VARIABLE, type FoundTests, type ProcessWorkerApi } from '../../probe/core/protocol';
import { openChannel, type Channel } from '../../probe/node/channel';
import type { RunnerContext } from '../runner';
import { ProcessGroup, type Launch } from './process-group';

/** A process started with the runner's own command line, which takes jobs from us instead of running its tests. */
export interface WorkerProcess {
  /** Nothing, if the process ends first. */
  connection: Promise<{ channel: Channel<ProcessWorkerApi>; found: FoundTests } | undefined>;
  stop: () => Promise<void>;
}

export function startWorkerProcess(context: RunnerContext, launch: Launch): WorkerProcess {
  const { group, server } = launchWithSocket(context, launch);
  group.killOn(context.signal);
  return {
    connection: new Promise((resolve, reject) => {
      group.exited.then(() => resolve(undefined), reject);
      server.on('error', reject).once('connection', (socket) => {
        const channel = openChannel<ProcessWorkerApi>(socket, {
          hello: (found: FoundTests): void => resolve({ channel, found }),
        });
      });
    }),
    async stop() {
      group.kill();
      await group.exited.catch(() => undefined);
    },
  };
}

/** Starts a process group whose members can connect to `server` until the group ends. */
export function launchWithSocket(
  context: RunnerContext,
  launch: Launch,
): { group: ProcessGroup; server: Server } {
  const name = randomUUID().slice(0, 8);
  const address =
    process.platform === 'win32' ? `\\\\.\\pipe\\ts-oracle-${name}` : path.join(context.scratch, name);
  const server = createServer().listen(address);
  const group = new ProcessGroup(context, {
    ...launch,
    // A large young generation, so that most of a run's garbage is collected cheaply.
    nodeOptions: `--max-semi-space-size=64 ${launch.nodeOptions ?? ''}`,
    variables: { ...launch.variables, [SOCKET_VARIABLE]: address },
  });
  void group.exited.catch(() => undefined).then(() => server.close());
  return { group, server };
}
