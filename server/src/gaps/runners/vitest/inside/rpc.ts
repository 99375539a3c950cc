import type { WorkerState } from './worker-api';

/** The calls whose results do not change during one of our runs. */
const REMEMBERED = new Set(['resolve', 'resolveId', 'resolveSnapshotPath']);
const DROPPED = new Set(['onUserConsoleLog', 'snapshotSaved']);

/** Keeps the worker from talking to vitest's main process more than it must, and takes its unhandled errors. */
export function divertRpc(state: WorkerState, onUnhandledError: (error: unknown) => void): void {
  const answers = new Map<string, unknown>();
  state.rpc = new Proxy(state.rpc, {
    get(rpc, name): unknown {
      if (name === 'onUnhandledError') return onUnhandledError;
      if (DROPPED.has(String(name))) return async () => undefined;
      if (!REMEMBERED.has(String(name))) return Reflect.get(rpc, name);
      return (...args: unknown[]) => {
        const key = JSON.stringify([name, args]);
        if (!answers.has(key)) answers.set(key, Reflect.apply(Reflect.get(rpc, name), rpc, args));
        return answers.get(key);
      };
    },
  });
}
