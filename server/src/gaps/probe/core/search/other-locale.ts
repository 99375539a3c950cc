// A test must not assert on how this machine writes numbers and dates.
import { intercept } from '../intercept';

/** It has other digits, separators and names of months than most. */
const LOCALE = 'ar-EG';
const METHODS = ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'];
const FORMATS = ['NumberFormat', 'DateTimeFormat', 'RelativeTimeFormat', 'ListFormat'];

/** Changes the locale that the realm uses where code names none. Returns a function that undoes it. */
export function shiftLocale(realm: typeof globalThis): () => void {
  const withLocale = ([locale, ...rest]: unknown[]): unknown[] => [locale ?? LOCALE, ...rest];
  const undo: (() => void)[] = [];
  const keep = (owner: object, name: string): void => {
    const own = Reflect.getOwnPropertyDescriptor(owner, name);
    undo.push(() => (own ? Reflect.defineProperty(owner, name, own) : Reflect.deleteProperty(owner, name)));
  };
  for (const { prototype } of [realm.Number, realm.BigInt, realm.Date])
    for (const name of METHODS) {
      keep(prototype, name);
      intercept(prototype, name, (proceed, args) => proceed(withLocale(args)));
    }
  for (const name of FORMATS) {
    const construct = (format: Function, args: unknown[]): object =>
      Reflect.construct(format, withLocale(args));
    keep(realm.Intl, name);
    const format = new Proxy(Reflect.get(realm.Intl, name), {
      construct,
      apply: (own, _, args) => construct(own, args),
    });
    Reflect.set(realm.Intl, name, format);
  }
  return () => undo.forEach((step) => step());
}
