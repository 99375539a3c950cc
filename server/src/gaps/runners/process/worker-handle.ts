import { messageOf } from '../../../refusal';
import type { Failure, FileRun, ProcessWorkerApi } from '../../probe/core/protocol';
import type { Channel } from '../../probe/node/channel';
import type { TestWorker, RunnerContext } from '../runner';

/** `configured` is the call of the worker's `configure`. A worker that dies or hangs fails its job. */
export function watchedWorker(
  { signal }: RunnerContext,
  { remote }: Channel<Pick<ProcessWorkerApi, 'run'>>,
  configured: Promise<void>,
  stop: () => Promise<void>,
): TestWorker {
  // The first job reports the error.
  configured.catch(() => undefined);
  return {
    stop,
    async run(job, limitMs) {
      let hung = false;
      const timer = setTimeout(() => {
        hung = true;
        void stop();
      }, limitMs);
      try {
        await configured;
        const run = await remote.run(job);
        // A runner that is being stopped removes files that its workers need.
        signal.throwIfAborted();
        return run;
      } catch (error) {
        signal.throwIfAborted();
        if (hung) return lost(hangAfter(limitMs));
        if (remote.$closed) return lost({ kind: 'crash', message: 'The test process ended.' });
        const [message = ''] = messageOf(error).split('\n');
        return { ...lost({ kind: 'crash', message }), workerError: `the test worker failed (${message})` };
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

export function hangAfter(limitMs: number): Failure {
  return { kind: 'hang', message: `The tests had not ended after ${Math.round(limitMs / 1000)} s.` };
}

function lost(failure: Failure): FileRun {
  return { failure, testsRun: 0, executed: false, usesSharedResources: false, needsNewWorker: true, ms: 0 };
}
