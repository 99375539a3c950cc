// The worker's side of `WorkerThread`.
import { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { parentPort, workerData } from 'node:worker_threads';
import { Refusal } from '../../refusal';
import { heapLimiter } from './heap-limit';

export type Operations = Record<string, (argument: never) => unknown>;

interface Call {
  operation: string;
  argument: never;
}

export type Answer =
  | { result: unknown }
  | { refusal: ConstructorParameters<typeof Refusal> }
  | { error: unknown }
  | { cancelled: true };

/** A process that the worker has started, or that has ended. */
export interface ChildNews {
  child: number;
  alive: boolean;
}

export interface WorkerData {
  /** Holds 1 while the current call is no longer wanted. Shared, as a busy thread reads no messages. */
  cancelled: Int32Array;
  /** Holds 1 once the owner has tethered the process that the worker started last. */
  tethered: Int32Array;
}

export function isCancelled(): boolean {
  const { cancelled }: WorkerData = workerData;
  return Atomics.load(cancelled, 0) === 1;
}

/** `quietMs` is for a thread whose calls come in bursts: it collects garbage only after such a pause. */
export function answerCalls(operations: Operations, quietMs?: number): void {
  const answer = async ({ operation, argument }: Call): Promise<Answer> => {
    try {
      return { result: await operations[operation]?.(argument) };
    } catch (error) {
      if (error instanceof Refusal) return { refusal: [error.message, error.fix, error.kind] };
      // A compiler gives up by throwing an object that is no `Error`.
      return isCancelled() && !(error instanceof Error) ? { cancelled: true } : { error };
    }
  };
  const limitHeap = heapLimiter();
  const later = quietMs === undefined ? undefined : setTimeout(limitHeap, quietMs).unref();
  parentPort?.on(
    'message',
    (call: Call) =>
      void answer(call)
        .then((reply) => parentPort?.postMessage(reply))
        .then(() => (later ? void later.refresh() : limitHeap())),
  );
}

/**
 * A thread that waits for a hung process cannot be terminated, so its owner must know whom to end.
 * The thread waits until the owner has tethered that process.
 */
export function reportChildProcesses(): void {
  const { tethered }: WorkerData = workerData;
  subscribe('child_process', (event) => {
    const child = event instanceof Object && 'process' in event ? event.process : undefined;
    if (!(child instanceof ChildProcess)) return;
    const report = (alive: boolean): void => parentPort?.postMessage({ child: child.pid, alive });
    child.once('exit', () => report(false));
    child.once('spawn', () => {
      Atomics.store(tethered, 0, 0);
      report(true);
      Atomics.wait(tethered, 0, 0);
    });
  });
}
