import timers from 'node:timers';
import { intercept, isObject } from '../../core/intercept';

const { clearTimeout, clearImmediate } = timers;

/** The timers that tests start. The runner took its own functions earlier, so its timers are not among them. */
export class Timers {
  private timeouts: NodeJS.Timeout[] = [];
  private immediates: NodeJS.Immediate[] = [];
  private sleeping = 0;

  constructor(onTimeout: () => void) {
    for (const owner of [globalThis, timers]) {
      track(owner, 'setTimeout', (timer: NodeJS.Timeout) => (onTimeout(), this.timeouts.push(timer)));
      track(owner, 'setInterval', (timer: NodeJS.Timeout) => this.timeouts.push(timer));
      track(owner, 'setImmediate', (timer: NodeJS.Immediate) => this.immediates.push(timer));
    }
    track(timers.promises, 'setTimeout', (sleep: Promise<unknown>) => {
      const wake = (): number => this.sleeping--;
      onTimeout();
      this.sleeping++;
      sleep.then(wake, wake);
    });
  }

  get pending(): boolean {
    return (
      this.sleeping > 0 || this.timeouts.some((timer) => isObject(timer) && !Reflect.get(timer, '_destroyed'))
    );
  }

  get repeating(): boolean {
    return this.timeouts.some(
      (timer) => Reflect.get(timer, '_repeat') && !Reflect.get(timer, '_destroyed') && timer.hasRef(),
    );
  }

  /** Returns a function that fires, once, each timer that was started since and is still due. It says if any was. */
  watch(): () => boolean {
    const { length } = this.timeouts;
    return () => {
      const due = this.timeouts
        .splice(length)
        .filter((timer) => isObject(timer) && !Reflect.get(timer, '_destroyed'));
      const calls = due.map((timer) => [
        timer,
        Reflect.get(timer, '_onTimeout'),
        Reflect.get(timer, '_timerArgs'),
      ]);
      for (const timer of due) clearTimeout(timer);
      for (const [timer, callback, args = []] of calls) Reflect.apply(callback, timer, args);
      return due.length > 0;
    };
  }

  /** False if a sleep is left, which cannot be cancelled from outside. */
  clear(): boolean {
    for (const timer of this.timeouts.splice(0)) clearTimeout(timer);
    for (const timer of this.immediates.splice(0)) clearImmediate(timer);
    return this.sleeping === 0;
  }
}

function track(owner: object, name: string, onStart: (timer: never) => unknown): void {
  intercept(owner, name, (proceed) => {
    const timer = proceed();
    Reflect.apply(onStart, undefined, [timer]);
    return timer;
  });
}
