import { recordingThrow, type AssertionWatch } from '../../../probe/core/capture/assertions';
import { intercept, isObject } from '../../../probe/core/intercept';

/** Reports each matcher that is called on the global `expect`. One that fails does not throw, and counts as any other. */
export function watchExpect(watch: AssertionWatch): void {
  intercept(globalThis, 'expect', (proceed, [subject]) => {
    const watched = (expectation: object): object =>
      new Proxy(expectation, {
        get(target, matcher): unknown {
          const member: unknown = Reflect.get(target, matcher);
          if (matcher === 'not') return watched(Object(member));
          if (typeof member !== 'function' || typeof matcher !== 'string') return member;
          const call = (args: unknown[]): unknown => Reflect.apply(member, target, args);
          if (matcher === 'withContext') return (...args: unknown[]) => watched(Object(call(args)));
          if (!/^to[A-Z]/.test(matcher)) return member;
          return (...expected: unknown[]) =>
            watch.around(
              (late) => {
                const inner = innermost(target);
                if (!matcher.startsWith('toThrow') || typeof inner.actual !== 'function')
                  return { matcher, actual: callsOfSpy(subject) ?? subject, expected };
                inner.actual = recordingThrow(inner.actual, (actual) => late({ matcher, actual, expected }));
                return undefined;
              },
              () => call(expected),
            );
        },
      });
    return watched(Object(proceed()));
  });
}

/** What holds the subject of an expectation. */
function innermost(expectation: object): { actual?: unknown } {
  return Object(Reflect.get(expectation, 'expector'));
}

function callsOfSpy(subject: unknown): unknown {
  const calls =
    typeof subject === 'function' && Object.hasOwn(subject, 'and') && Reflect.get(subject, 'calls');
  return isObject(calls) && typeof calls.allArgs === 'function' ? calls.allArgs() : undefined;
}
