import { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { Refusal } from '../../refusal';
import { heapLimiter } from './heap-limit';

export type Operations = Record<string, (argument: never) => unknown>;

/** What a thread tells its owner about the processes that it starts. */
export interface ChildEvents {
  childStarted(pid: number): void;
  childEnded(pid: number): void;
}

/** Shared memory, as a busy thread reads no messages. */
export interface WorkerData {
  /** Holds 1 while the current call is no longer wanted. */
  cancelled: Int32Array;
  /** Holds 1 once the owner is set up to kill the process that the thread started last. */
  childAdopted: Int32Array;
}

export function isCancelled(): boolean {
  const { cancelled }: WorkerData = workerData;
  return Atomics.load(cancelled, 0) === 1;
}

/** `quietMs` is for a thread whose calls come in bursts: it collects garbage only after such a pause. */
export function answerCalls(operations: Operations, quietMs?: number): ChildEvents {
  const limitHeap = heapLimiter();
  const later = quietMs === undefined ? undefined : setTimeout(limitHeap, quietMs).unref();
  return createBirpc<ChildEvents, Operations>(operations, {
    eventNames: ['childStarted', 'childEnded'],
    on: (listener) => parentPort?.on('message', listener),
    post({ e: error, ...message }: { e?: unknown }) {
      // Cloning an error drops its class and its own fields.
      const e = error instanceof Refusal ? [error.message, error.fix, error.kind] : error;
      parentPort?.postMessage({ ...message, e });
      if (later) later.refresh();
      else setImmediate(limitHeap);
    },
  });
}

/**
 * A thread that waits for a hung process cannot be terminated, so its owner must know which process to kill.
 * The thread blocks until the owner knows.
 */
export function reportChildProcesses(owner: ChildEvents): void {
  const { childAdopted }: WorkerData = workerData;
  subscribe('child_process', (event) => {
    const child = event instanceof Object && 'process' in event ? event.process : undefined;
    if (!(child instanceof ChildProcess)) return;
    child.once('spawn', () => {
      const { pid } = child;
      if (pid === undefined) return;
      child.once('exit', () => owner.childEnded(pid));
      Atomics.store(childAdopted, 0, 0);
      owner.childStarted(pid);
      Atomics.wait(childAdopted, 0, 0);
    });
  });
}
