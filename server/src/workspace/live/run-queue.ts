import { once } from 'node:events';

/** Lets one run go at a time, in the order in which they were asked for. */
export class RunQueue {
  private last: Promise<unknown> = Promise.resolve();

  /** A run that is aborted while it waits never starts, and resolves at once with undefined. */
  add<Result>(signal: AbortSignal, run: () => Promise<Result>): Promise<Result | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    const turn = Promise.race([this.last, once(signal, 'abort')]);
    const result = turn.then(() => (signal.aborted ? undefined : run()));
    this.last = Promise.allSettled([this.last, result]).then(() => undefined);
    return result;
  }
}
