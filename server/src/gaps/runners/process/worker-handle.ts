import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { ChannelClosed } from '../../probe/node/channel';
import type { Failure, FileRun, TestJob } from '../../probe/core/protocol';
import type { TestWorker, RunnerContext } from '../runner';

/** Where processes of this run can connect to us. */
export function socketAddress({ scratch }: RunnerContext): string {
  const name = randomUUID().slice(0, 8);
  return process.platform === 'win32' ? `\\\\.\\pipe\\ts-oracle-${name}` : path.join(scratch, name);
}

/** Turns a host that dies or hangs into a failure of its job. */
export function watchedHost(
  { signal }: RunnerContext,
  run: (job: TestJob) => Promise<FileRun>,
  stop: () => Promise<void>,
): TestWorker {
  return {
    stop,
    async run(job, limitMs) {
      let hung = false;
      const timer = setTimeout(() => {
        hung = true;
        void stop();
      }, limitMs);
      try {
        return await run(job);
      } catch (error) {
        signal.throwIfAborted();
        if (hung)
          return lost({
            kind: 'hang',
            message: `The tests had not ended after ${Math.round(limitMs / 1000)} s.`,
          });
        const message =
          error instanceof ChannelClosed ? 'The test process ended.' : String(error).split('\n')[0];
        return lost({ kind: 'crash', message: message ?? '' });
      } finally {
        clearTimeout(timer);
      }
    },
  };
}

export const NEVER_STARTED: TestWorker = {
  run: async () => lost({ kind: 'crash', message: 'The test process did not start.' }),
  stop: async () => undefined,
};

function lost(failure: Failure): FileRun {
  return { failure, testsRun: 0, executed: false, usesSharedResources: false, needsNewWorker: true, ms: 0 };
}
