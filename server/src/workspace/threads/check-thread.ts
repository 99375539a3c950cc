import type { CheckRequest, CheckResult, TypeAnswer, TypeRequest } from '../../checks';
import type { CheckOperations } from './check-worker';
import { CHECK_SCRIPT } from './start-thread';
import { WorkerThread } from './worker-thread';

/** Long enough to read a project at the limit of files for the first time. */
export const CHECK_TIMEOUT_MS = 20 * 60_000;

interface RunOptions {
  signal?: AbortSignal;
  askCompiler?: (request: TypeRequest) => Promise<TypeAnswer>;
}

/** The thread that runs the checks. It takes other calls while a check waits for a compiler. */
export class CheckThread extends WorkerThread<CheckOperations> {
  private lastId = 0;

  constructor(private readonly realRoot: () => string) {
    super({ ...CHECK_SCRIPT, name: 'The checker', idleMs: 10 * 60_000 });
  }

  run(request: CheckRequest, { signal, askCompiler }: RunOptions): Promise<CheckResult> {
    const id = ++this.lastId;
    const options = { signal, timeoutMs: CHECK_TIMEOUT_MS };
    return this.holding(async () => {
      try {
        let step = await this.call('start', { root: this.realRoot(), id, request }, options);
        while (!step.done) {
          const answer = (await askCompiler?.(step.value)) ?? { typed: [], gaps: [] };
          step = await this.call('resume', { id, answer }, options);
        }
        return step.value;
      } catch (error) {
        // This call fails only if the thread is gone, and the check with it.
        if (this.isRunning) await this.call('abandon', id).catch(() => undefined);
        throw error;
      }
    });
  }
}
