// This file imports no other code of ours, so that the command line can use it before loading the rest.
import path from 'node:path';
import { Worker, type ResourceLimits } from 'node:worker_threads';
import type { WorkerData } from './worker-calls';

export interface ThreadScript {
  /** The bundle beside this one. */
  script: string;
  resourceLimits: ResourceLimits;
}

export interface StartedThread extends WorkerData {
  worker: Worker;
}

/** The parser recurses once for each level of nesting. */
export const CHECK_SCRIPT: ThreadScript = {
  script: 'check-worker.js',
  resourceLimits: { stackSizeMb: 32, maxYoungGenerationSizeMb: 96 },
};

/** Global, since each bundle has its own copy of this module. */
const shared: typeof globalThis & { tsOracleEarlyThread?: StartedThread & ThreadScript } = globalThis;

/** Starts a thread while the main bundle is still loading. The next `startThread` for that script takes it over. */
export function startEarly(script: ThreadScript): void {
  const started = startThread(script);
  const forget = (): void => void (shared.tsOracleEarlyThread = undefined);
  // If this thread fails early, `startThread` starts another, which reports the failure.
  started.worker.on('error', forget).unref();
  shared.tsOracleEarlyThread = { ...script, ...started };
}

export function startThread({ script, resourceLimits }: ThreadScript): StartedThread {
  const early = shared.tsOracleEarlyThread;
  if (early?.script === script) {
    shared.tsOracleEarlyThread = undefined;
    early.worker.ref();
    return early;
  }
  const sharedFlag = (): Int32Array => new Int32Array(new SharedArrayBuffer(4));
  const workerData: WorkerData = { cancelled: sharedFlag(), childAdopted: sharedFlag() };
  return { worker: new Worker(path.join(__dirname, script), { resourceLimits, workerData }), ...workerData };
}
