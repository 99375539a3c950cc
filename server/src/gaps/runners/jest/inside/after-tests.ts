import { createHook } from 'node:async_hooks';
import timers from 'node:timers';
import { intercept } from '../../../probe/core/intercept';
import type { Failure } from '../../../probe/core/protocol';
import type { ProcessServices } from '../../../probe/node/worker/take-jobs';

// Taken at load, as tests fake them.
const { setTimeout: sleep } = timers.promises;
const activeResources = process.getActiveResourcesInfo.bind(process);

type Timer = NodeJS.Timeout;

/** Node's private fields of a timer. Times are in milliseconds of the event loop's clock. */
const START = '_idleStart';
const DELAY = '_idleTimeout';
const IS_OVER = '_destroyed';

const LATE_FAILURE: Failure = {
  kind: 'unhandled',
  message: 'Jest failed the run, as code logged, imported or used `jest` after the tests were done.',
};

/** What goes on in jest's main process after the tests: timers that they left, and whatever those start. */
export class WorkAfterTests {
  /** With how much time had been skipped when each was set. */
  private readonly timers = new Map<Timer, number>();
  private skippedMs = 0;

  constructor(private readonly services: Pick<ProcessServices, 'hasLeftOpen' | 'untilIdle'>) {
    const track = (timer: unknown): unknown => {
      this.timers.set(Object(timer), this.skippedMs);
      return timer;
    };
    for (const owner of [globalThis, timers]) intercept(owner, 'setTimeout', (proceed) => track(proceed()));
    // The timer behind a promise shows only to a hook, which would slow every promise if it stayed on.
    const hook = createHook({ init: (_id, type, _cause, resource) => type === 'Timeout' && track(resource) });
    intercept(timers.promises, 'setTimeout', (proceed) => {
      hook.enable();
      try {
        return proceed();
      } finally {
        hook.disable();
      }
    });
  }

  begin(): void {
    this.timers.clear();
    this.skippedMs = 0;
    process.exitCode = undefined;
  }

  /** A debounce reads the clock, and sets its timer again if that has come early. */
  watchRealm(realm: typeof globalThis): void {
    intercept(realm.Date, 'now', (proceed) => Number(proceed()) + this.skippedMs);
  }

  /** Goes on to where jest's process would end. While only timers are left, it skips the time between them. */
  async finish(): Promise<Failure | undefined> {
    const { hasLeftOpen, untilIdle } = this.services;
    for (let timer = this.next(); timer && !process.exitCode && !hasLeftOpen(); timer = this.next())
      await this.fire(timer);
    const isBusy = hasLeftOpen() || activeResources().some((kind) => /^(?:Timeout|Immediate)$/.test(kind));
    if (isBusy && !process.exitCode) await untilIdle();
    return process.exitCode ? LATE_FAILURE : undefined;
  }

  /** The timer that is due first, for as long as any keeps the process alive. */
  private next(): Timer | undefined {
    for (const timer of this.timers.keys()) if (Reflect.get(timer, IS_OVER)) this.timers.delete(timer);
    const waiting = [...this.timers.keys()];
    if (!waiting.some((timer) => timer.hasRef())) return undefined;
    return waiting.reduce((first, timer) => (this.dueOf(timer) < this.dueOf(first) ? timer : first));
  }

  private async fire(timer: Timer): Promise<void> {
    const due = this.dueOf(timer);
    Reflect.set(timer, DELAY, 1);
    timer.refresh();
    this.skippedMs = Math.max(this.skippedMs, due - Number(Reflect.get(timer, START)));
    this.timers.set(timer, this.skippedMs);
    await sleep(1);
  }

  private dueOf(timer: Timer): number {
    return (
      Number(Reflect.get(timer, START)) + Number(Reflect.get(timer, DELAY)) + (this.timers.get(timer) ?? 0)
    );
  }
}
