// A test must not assert on the time, and two runs in a row may well see the same second.

/** Every part of a date differs by it. */
const SHIFT_MS = (((400 * 24 + 7) * 60 + 13) * 60 + 17) * 1000 + 123;
const TICK_MS = 1001;

/** Gives the realm a clock that is far ahead and runs fast. Returns a function that undoes it. */
export function shiftClock(realm: typeof globalThis): () => void {
  const { Date: usual, performance: timing } = realm;
  // A fake clock is the test's own choice.
  if ('clock' in usual || 'isFake' in usual) return () => undefined;
  let ahead = SHIFT_MS;
  const now = (): number => usual.now() + (ahead += TICK_MS);
  const shifted: DateConstructor = new Proxy(usual, {
    get: (target, name): unknown => (name === 'now' ? now : Reflect.get(target, name)),
    construct: (target, args: unknown[], subclass): object =>
      Reflect.construct(target, args.length > 0 ? args : [now()], subclass === shifted ? target : subclass),
  });
  const own = Reflect.getOwnPropertyDescriptor(timing, 'now');
  realm.Date = shifted;
  Reflect.defineProperty(timing, 'now', { value: now, configurable: true, writable: true });
  return () => {
    if (realm.Date === shifted) realm.Date = usual;
    if (own) Reflect.defineProperty(timing, 'now', own);
    else Reflect.deleteProperty(timing, 'now');
  };
}
