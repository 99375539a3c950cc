import { callsOf, recordingThrow, type AssertionWatch } from '../../../probe/core/capture/assertions';
import { intercept, isObject } from '../../../probe/core/intercept';

const watched = new WeakSet<object>();

/** A failing matcher returns its result and does not throw. This error tells the watch that it failed. */
class Failed extends Error {
  constructor(readonly result: unknown) {
    super();
  }
}

/** Reports every assertion in one realm. A snapshot passes only if nothing that it shows has changed. */
export function watchMatchers(realm: object, watch: AssertionWatch): void {
  const registry: unknown = Reflect.get(realm, Symbol.for('$$jest-matchers-object'));
  const matchers = isObject(registry) && isObject(registry.matchers) ? registry.matchers : {};
  for (const [matcher, implementation] of Object.entries(matchers)) {
    if (!isObject(implementation) || watched.has(implementation) || /snapshot/i.test(matcher)) continue;
    intercept(matchers, matcher, (proceed, [subject, ...expected], context) => {
      let given = subject;
      const judge = (): unknown => {
        const result = proceed([given, ...expected]);
        if (isObject(result) && isObject(context) && result.pass === Boolean(context.isNot))
          throw new Failed(result);
        return result;
      };
      try {
        return watch.around((late) => {
          if (!matcher.startsWith('toThrow') || typeof subject !== 'function')
            return { matcher, actual: callsOf(subject, matcher) ?? subject, expected };
          given = recordingThrow(subject, (actual) => late({ matcher, actual, expected }));
          return undefined;
        }, judge);
      } catch (error) {
        if (error instanceof Failed) return error.result;
        throw error;
      }
    });
    watched.add(Object(matchers[matcher]));
  }
}
