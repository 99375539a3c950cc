import { ChildProcess } from 'node:child_process';
import type { Worker } from 'node:worker_threads';
import { intercept } from '../../../probe/core/intercept';
import type { WorkerIdentity } from '../messages';

/** The processes and threads that vitest starts, whose handles it does not expose. */
export class Workers {
  private readonly children = new Map<number | undefined, ChildProcess>();
  private readonly threads = new Map<number, Worker>();

  constructor() {
    process.on('worker', (thread) => {
      const { threadId } = thread;
      this.threads.set(threadId, thread);
      thread.once('exit', () => this.threads.delete(threadId));
    });
    intercept(ChildProcess.prototype, 'spawn', (proceed, _, child) => {
      const result = proceed();
      if (child instanceof ChildProcess) this.adopt(child);
      return result;
    });
  }

  async stop({ pid, threadId }: WorkerIdentity): Promise<void> {
    if (pid === process.pid) await this.threads.get(threadId)?.terminate();
    else this.children.get(pid)?.kill('SIGKILL');
  }

  private adopt(child: ChildProcess): void {
    this.children.set(child.pid, child);
    child.once('exit', () => this.children.delete(child.pid));
    // The pool of vitest 3 answers a message that fails to reach a dead worker with another, for ever.
    intercept(child, 'send', (proceed) => child.connected && !child.killed && proceed());
  }
}
