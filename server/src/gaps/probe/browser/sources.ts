// What can differ between two runs of a test in a page: random values, the clock and timers.
import { intercept } from '../core/intercept';
import { isCalledByProject, nearestCaller } from './callers';

/** Finding the caller costs a stack trace, and packages read the clock all the time. */
const MAX_DATE_LOOKUPS = 200;

const { clearTimeout: stopTimer } = globalThis;

interface Listener {
  /** With the name of a source of random values or of the time. */
  used(source: string): void;
  startedTimer(): void;
}

/** Create it once the runner has taken the functions that it needs for itself. */
export class Sources {
  readsDate = false;
  randomValues = 0;
  private dateLookups = 0;
  /** The timers that were started while any are being watched. */
  private due?: Map<unknown, () => unknown>;

  constructor(listener: Listener) {
    const random: [label: string, owner: object, name: string][] = [
      ['Math', Math, 'random'],
      ['crypto', Object.getPrototypeOf(crypto), 'randomUUID'],
      ['crypto', Object.getPrototypeOf(crypto), 'getRandomValues'],
    ];
    for (const [label, owner, name] of random) {
      let isUsed = false;
      intercept(owner, name, (proceed) => {
        // The runner draws a number for each dynamic import. Once the tests draw any, it does not matter who does.
        if ((isUsed ||= nearestCaller() !== 'runner')) {
          this.randomValues++;
          listener.used(`${label}.${name}()`);
        }
        return proceed();
      });
    }
    const readDate = (): void => {
      if (!this.readsDate && this.dateLookups++ < MAX_DATE_LOOKUPS) this.readsDate = isCalledByProject();
      if (this.readsDate) listener.used('Date.now()');
    };
    intercept(Date, 'now', (proceed) => (readDate(), proceed()));
    const watched: DateConstructor = new Proxy(Date, {
      construct(target, args: unknown[], subclass): object {
        if (args.length === 0) readDate();
        return Reflect.construct(target, args, subclass === watched ? target : subclass);
      },
    });
    Reflect.defineProperty(Date.prototype, 'constructor', { value: watched });
    globalThis.Date = watched;
    intercept(
      Object.getPrototypeOf(performance),
      'now',
      (proceed) => (listener.used('performance.now()'), proceed()),
    );
    this.watchTimers(listener);
  }

  /** Returns a function that fires, once, each timer that was started since and is still due. It says if any was. */
  watchDue(): () => boolean {
    const due = (this.due = new Map<unknown, () => unknown>());
    return () => {
      const timers = [...due];
      due.clear();
      for (const [id] of timers) stopTimer(Number(id));
      for (const [, fire] of timers) fire();
      return timers.length > 0;
    };
  }

  private watchTimers(listener: Listener): void {
    intercept(globalThis, 'requestAnimationFrame', (proceed) => (listener.startedTimer(), proceed()));
    for (const name of ['setTimeout', 'setInterval'])
      intercept(globalThis, name, (proceed, [callback, ms, ...args]) => {
        listener.startedTimer();
        const { due } = this;
        if (!due || typeof callback !== 'function') return proceed();
        const fire = (): unknown => {
          if (name === 'setTimeout') due.delete(id);
          return Reflect.apply(callback, globalThis, args);
        };
        const id = proceed([fire, ms]);
        due.set(id, fire);
        return id;
      });
    for (const name of ['clearTimeout', 'clearInterval'])
      intercept(globalThis, name, (proceed, [id]) => (this.due?.delete(id), proceed()));
  }
}
