import { Mutex } from 'async-mutex';
import { createBirpc, type BirpcReturn } from 'birpc';
import { Refusal } from '../../refusal';
import { startThread, type StartedThread, type ThreadScript } from './start-thread';
import { killOnExit, type WatchedProcess } from './kill-on-exit';
import type { ChildEvents, Operations } from './worker-calls';

const HUNG_MS = 120_000;
/** The time that a thread gets to reap its killed process. */
const REAP_MS = 2000;

interface ThreadOptions extends ThreadScript {
  /** The subject of error messages, such as "The parser". */
  name: string;
  idleMs: number;
  endsOnRefusal?: boolean;
}

export interface CallOptions {
  /** Drops a call that is still queued, and asks a running one to stop. */
  signal?: AbortSignal;
  timeoutMs?: number;
}

export class WorkerTimeout extends Error {}

interface Running extends StartedThread {
  rpc: BirpcReturn<Record<string, (argument: unknown) => unknown>, ChildEvents, false>;
  /** By id, the processes that the thread has started. */
  children: Map<number, WatchedProcess>;
}

/**
 * A worker thread that takes one call at a time. It starts on demand and is released when idle.
 * If it throws, hangs or dies, only the call at hand fails, and the next one gets a new thread.
 */
export class WorkerThread<Offered extends Operations> {
  private running?: Running;
  private timer?: NodeJS.Timeout;
  private holds = 0;
  private readonly turns = new Mutex();

  constructor(private readonly options: ThreadOptions) {}

  protected get isRunning(): boolean {
    return this.running !== undefined;
  }

  call<Name extends keyof Offered & string>(
    operation: Name,
    argument: Parameters<Offered[Name]>[0],
    options?: CallOptions,
  ): Promise<Awaited<ReturnType<Offered[Name]>>> {
    return this.callWith(operation, () => argument, options);
  }

  /** Builds the argument only when the call starts, as it may depend on whether the thread is new. */
  callWith<Name extends keyof Offered & string>(
    operation: Name,
    makeArgument: (isNew: boolean) => Parameters<Offered[Name]>[0],
    options?: CallOptions,
  ): Promise<Awaited<ReturnType<Offered[Name]>>>;
  callWith(
    operation: string,
    makeArgument: (isNew: boolean) => unknown,
    options: CallOptions = {},
  ): Promise<unknown> {
    return this.turns.runExclusive(async () => {
      options.signal?.throwIfAborted();
      return this.exchange(operation, makeArgument(!this.running), options).finally(() => {
        this.stopWhenIdle();
        options.signal?.throwIfAborted();
      });
    });
  }

  /** Keeps the thread from being released as idle between calls that depend on each other. */
  protected async holding<Result>(work: () => Promise<Result>): Promise<Result> {
    this.holds++;
    try {
      return await work();
    } finally {
      this.holds--;
    }
  }

  /** Fails every call, and ends the thread. */
  release(): void {
    this.turns.cancel();
    this.stop(new Error(`${this.options.name} was stopped.`));
  }

  private async exchange(operation: string, argument: unknown, options: CallOptions): Promise<unknown> {
    const { signal, timeoutMs = HUNG_MS } = options;
    const { rpc, cancelled } = (this.running ??= this.start());
    const cancel = (): void => void Atomics.store(cancelled, 0, 1);
    Atomics.store(cancelled, 0, 0);
    signal?.addEventListener('abort', cancel);
    const late = `${this.options.name} did not answer within ${timeoutMs / 1000} s.`;
    this.setTimer(timeoutMs, () => this.stop(new WorkerTimeout(late)));
    try {
      return await rpc.$call(operation, argument);
    } catch (thrown) {
      const error = Array.isArray(thrown) ? new Refusal(thrown[0], thrown[1], thrown[2]) : thrown;
      // A cancelled compiler or check throws something that is not an `Error`, and its thread stays usable.
      const wasCancelled = signal?.aborted && !(error instanceof Error);
      if (error instanceof Refusal ? this.options.endsOnRefusal : !wasCancelled) this.stop();
      throw error;
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  private start(): Running {
    const { name } = this.options;
    const started = startThread(this.options);
    const { worker, childAdopted } = started;
    const children = new Map<number, WatchedProcess>();
    const isCurrent = (): boolean => this.running?.worker === worker;
    const fail = (error: unknown): void => (isCurrent() ? this.stop(error) : undefined);
    worker.on('error', fail).on('exit', (code) => fail(new Error(`${name} ended with code ${code}.`)));
    const events: ChildEvents = {
      childStarted(pid) {
        const child = killOnExit(pid);
        if (!isCurrent()) {
          child.kill();
          return;
        }
        children.set(pid, child);
        Atomics.store(childAdopted, 0, 1);
        Atomics.notify(childAdopted, 0);
      },
      childEnded(pid) {
        children.get(pid)?.release();
        children.delete(pid);
        fail(new Error(`${name}'s process ended.`));
        void worker.terminate();
      },
    };
    const rpc: Running['rpc'] = createBirpc(events, {
      // birpc waits for whatever this returns, and would miss a `release` in that time.
      on: (listener) => void worker.on('message', listener),
      post: (message) => worker.postMessage(message),
      proxify: false,
      timeout: -1,
    });
    return { ...started, rpc, children };
  }

  /** A call that is under way fails with `error`. */
  private stop(error?: unknown): void {
    clearTimeout(this.timer);
    if (!this.running) return;
    const { worker, rpc, children } = this.running;
    this.running = undefined;
    void rpc.$rejectPendingCalls(({ reject }) => reject(error));
    for (const child of children.values()) child.kill();
    if (children.size === 0) void worker.terminate();
    else setTimeout(() => void worker.terminate(), REAP_MS).unref();
  }

  private stopWhenIdle(): void {
    this.setTimer(this.options.idleMs, () => (this.holds > 0 ? this.stopWhenIdle() : this.stop()));
  }

  private setTimer(delayMs: number, then: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(then, delayMs).unref();
  }
}
