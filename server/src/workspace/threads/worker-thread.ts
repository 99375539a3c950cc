import { Mutex } from 'async-mutex';
import { Refusal } from '../../refusal';
import { startThread, type StartedThread, type ThreadScript } from './start-thread';
import { tether, type Tether } from './tether';
import type { Answer, ChildNews, Operations } from './worker-calls';

const HUNG_MS = 120_000;
/** A thread whose process was killed is given this long to collect it. */
const REAP_MS = 2000;

interface ThreadOptions extends ThreadScript {
  /** As messages call it: "The parser". */
  name: string;
  idleMs: number;
  endsOnRefusal?: boolean;
}

export interface CallOptions {
  /** A call that has not had its turn is dropped, and one under way is asked to give up. */
  signal?: AbortSignal;
  timeoutMs?: number;
}

export class WorkerTimeout extends Error {}

interface Running extends StartedThread {
  /** By id, the processes that the thread has started. */
  children: Map<number, Tether>;
}

/**
 * A worker thread that takes one call at a time. It starts on demand and is released when idle.
 * If it throws, hangs or dies, only the call at hand fails, and the next one gets a new thread.
 */
export class WorkerThread<Offered extends Operations> {
  private running?: Running;
  private settle?: (answer: Answer) => void;
  private timer?: NodeJS.Timeout;
  private holds = 0;
  private readonly turns = new Mutex();

  constructor(private readonly options: ThreadOptions) {}

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  call<Name extends keyof Offered & string>(
    operation: Name,
    argument: Parameters<Offered[Name]>[0],
    options?: CallOptions,
  ): Promise<Awaited<ReturnType<Offered[Name]>>> {
    return this.callWith(operation, () => argument, options);
  }

  /** The argument is made when the call has its turn, and may depend on whether the thread is new. */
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
      const answer = await this.exchange({ operation, argument: makeArgument(!this.running) }, options);
      if ('error' in answer || ('refusal' in answer && this.options.endsOnRefusal)) this.stop();
      this.stopWhenIdle();
      options.signal?.throwIfAborted();
      if ('result' in answer) return answer.result;
      if ('refusal' in answer) throw new Refusal(...answer.refusal);
      throw 'error' in answer ? answer.error : new Error(`${this.options.name} gave up.`);
    });
  }

  /** For calls that build on each other: however long the pause between them, the thread is not taken for idle. */
  async holding<Result>(work: () => Promise<Result>): Promise<Result> {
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
    this.settle?.({ error: new Error(`${this.options.name} was stopped.`) });
    this.stop();
  }

  private exchange(call: object, { signal, timeoutMs = HUNG_MS }: CallOptions): Promise<Answer> {
    const { worker, cancelled } = (this.running ??= this.start());
    const cancel = (): void => void Atomics.store(cancelled, 0, 1);
    Atomics.store(cancelled, 0, 0);
    signal?.addEventListener('abort', cancel);
    return new Promise<Answer>((resolve) => {
      this.settle = resolve;
      const late = `${this.options.name} did not answer within ${timeoutMs / 1000} s.`;
      this.setTimer(timeoutMs, () => resolve({ error: new WorkerTimeout(late) }));
      worker.postMessage(call);
    }).finally(() => signal?.removeEventListener('abort', cancel));
  }

  private start(): Running {
    const running: Running = { ...startThread(this.options), children: new Map() };
    const [{ name }, { worker }] = [this.options, running];
    const fail = (error: unknown): void => {
      if (running !== this.running) return;
      this.settle?.({ error });
      this.stop();
    };
    worker.on('error', fail).on('exit', (code) => fail(new Error(`${name} ended with code ${code}.`)));
    worker.on('message', (message: Answer | ChildNews) => {
      if (!('child' in message)) {
        if (running === this.running) this.settle?.(message);
      } else if (message.alive) {
        this.adopt(running, message.child);
      } else {
        running.children.get(message.child)?.release();
        running.children.delete(message.child);
        fail(new Error(`${name}'s process ended.`));
        void worker.terminate();
      }
    });
    return running;
  }

  private adopt(running: Running, pid: number): void {
    const child = tether(pid);
    if (running !== this.running) {
      child.kill();
      return;
    }
    running.children.set(pid, child);
    Atomics.store(running.tethered, 0, 1);
    Atomics.notify(running.tethered, 0);
  }

  private stop(): void {
    clearTimeout(this.timer);
    if (!this.running) return;
    const { worker, children } = this.running;
    this.running = undefined;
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
