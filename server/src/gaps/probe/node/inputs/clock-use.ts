import { intercept, isObject } from '../../core/intercept';
import { isForProject, nearFrames } from '../callers';
import { DATE, type InputListener } from './input-names';

const { apply, construct, defineProperty, get, getOwnPropertyDescriptor } = Reflect;

/** A runner keeps a `now` of its own and calls it for every test. After this many such calls, they go unchecked. */
const DETACHED_CHECKS = 50;
const DAYS_AHEAD_MS = 400 * 24 * 60 * 60 * 1000;

/** Notes when code in this realm asks what day it is. Timing with `performance.now()` is not that. */
export function watchClock(realm: typeof globalThis, listener: InputListener, onNewDate: () => void): void {
  const read = (): void => {
    if (listener.wants(DATE) && counts(listener)) listener.add(DATE);
  };
  const { now } = realm.Date;
  const isAhead = (): boolean =>
    listener.isElsewhere && nearFrames()[0]?.caller !== 'runner' && counts(listener);
  let checksLeft = DETACHED_CHECKS;
  intercept(realm.Date, 'now', (proceed, _, self) => {
    if (self !== undefined) read();
    else if (checksLeft > 0 && listener.wants(DATE)) {
      if (counts(listener)) listener.add(DATE);
      else checksLeft--;
    }
    return isAhead() ? now() + DAYS_AHEAD_MS : proceed();
  });
  const watched: DateConstructor = new Proxy(realm.Date, {
    apply: (target, self: unknown, args: unknown[]): unknown => (read(), apply(target, self, args)),
    construct(target, args: unknown[], subclass): object {
      if (args.length === 0) {
        read();
        onNewDate();
      }
      const given = args.length === 0 && isAhead() ? [now() + DAYS_AHEAD_MS] : args;
      return construct(target, given, subclass === watched ? target : subclass);
    },
  });
  defineProperty(realm.Date.prototype, 'constructor', { value: watched });
  realm.Date = watched;
  watchFormats(realm, read);
  const temporal: unknown = get(realm, 'Temporal');
  if (isObject(temporal) && isObject(temporal.Now))
    for (const name of Object.getOwnPropertyNames(temporal.Now))
      intercept(temporal.Now, name, (proceed) => (read(), proceed()));
}

/** Call it once the runner has taken its `now`. One that is taken later is the tests', and is always checked. */
export function watchDetachedNow(listener: InputListener): void {
  intercept(Date, 'now', (proceed, _, self) => {
    if (self === undefined && listener.wants(DATE) && counts(listener)) listener.add(DATE);
    return proceed();
  });
}

/** With no argument, a format prints the present. */
function watchFormats({ Intl }: typeof globalThis, read: () => void): void {
  const formats = Intl.DateTimeFormat.prototype;
  const watch = (owner: object, name: string): void =>
    intercept(owner, name, (proceed, [date]) => {
      if (date === undefined) read();
      return proceed();
    });
  watch(formats, 'formatToParts');
  const bind: unknown = get(getOwnPropertyDescriptor(formats, 'format') ?? {}, 'get');
  if (typeof bind !== 'function') return;
  defineProperty(formats, 'format', {
    get(this: object): unknown {
      const bound: { format: unknown } = { format: apply(bind, this, []) };
      watch(bound, 'format');
      return bound.format;
    },
  });
}

function counts({ isInRun }: InputListener): boolean {
  const frames = nearFrames();
  // A runner's fake clock starts at the real time.
  if (frames.some(({ functionName }) => functionName === 'useFakeTimers')) return true;
  return (isInRun && frames[0]?.caller === 'package') || isForProject(frames);
}
