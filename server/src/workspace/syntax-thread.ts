import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { Refusal } from '../source';
import type { Answer, Operations } from './syntax-worker';

const IDLE_MS = 60_000;
const HUNG_MS = 120_000;

interface Waiter {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** The parser's worker thread. It starts on demand, is released when idle, and is replaced if it hangs or dies. */
export class SyntaxThread {
  private worker?: Worker;
  private timer?: NodeJS.Timeout;
  private nextId = 0;
  private readonly waiting = new Map<number, Waiter>();

  call<Name extends keyof Operations>(
    operation: Name,
    argument: Parameters<Operations[Name]>[0],
  ): Promise<ReturnType<Operations[Name]>> {
    const id = this.nextId++;
    return new Promise((resolve, reject) => {
      this.waiting.set(id, { resolve, reject });
      (this.worker ??= this.start()).postMessage({ id, operation, argument });
      if (this.waiting.size === 1) this.restartTimer();
    });
  }

  release(cause: unknown = new Error('The parser was stopped.')): void {
    clearTimeout(this.timer);
    void this.worker?.terminate();
    this.worker = undefined;
    for (const waiter of this.waiting.values()) waiter.reject(cause);
    this.waiting.clear();
  }

  private start(): Worker {
    // The parser recurses once for each level of nesting.
    const worker = new Worker(path.join(__dirname, 'syntax-worker.js'), {
      resourceLimits: { stackSizeMb: 32 },
    });
    worker.on('message', (answer: Answer) => this.settle(answer));
    worker.on('error', (error) => worker === this.worker && this.release(error));
    return worker;
  }

  private settle(answer: Answer): void {
    const waiter = this.waiting.get(answer.id);
    this.waiting.delete(answer.id);
    this.restartTimer();
    if ('result' in answer) waiter?.resolve(answer.result);
    else if ('refusal' in answer) waiter?.reject(new Refusal(answer.refusal.cause, answer.refusal.fix));
    else waiter?.reject(answer.error);
  }

  private restartTimer(): void {
    clearTimeout(this.timer);
    const limit = this.waiting.size > 0 ? HUNG_MS : IDLE_MS;
    this.timer = setTimeout(() => this.release(new Error('The parser did not answer.')), limit).unref();
  }
}
