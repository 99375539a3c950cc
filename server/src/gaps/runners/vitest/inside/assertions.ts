import { notingThrow, type Assertion, type AssertionWatch } from '../../../probe/capture/assertions';
import { ownValue } from '../../../probe/capture/print-value';
import { intercept, isObject } from '../../../probe/intercept';
import { placeOf } from './tasks';
import type { Task, WorkerApi } from './worker-api';

interface Flags {
  object?: unknown;
  promise?: string;
  error?: Error;
  'vitest-test'?: Task;
}

/** A snapshot finds its place by counting stack frames, and passes only if nothing that it shows has changed. */
const MATCHER = /^to(?!.*Snapshot)[A-Z]/;

/** Reports every assertion of `expect` and of chai's `assert`, those of matchers that are added later too. */
export function watchChai({ chai }: WorkerApi, watch: AssertionWatch): void {
  const { prototype } = chai.Assertion;
  const watchMatcher = (matcher: string): void =>
    intercept(prototype, matcher, (proceed, expected, self) => {
      const flags = flagsOf(self);
      const subject = flags.object;
      return watch.around((late) => {
        const assertion = assertionOf(flags, matcher, expected);
        if (!matcher.startsWith('toThrow') || flags.promise === 'rejects' || typeof subject !== 'function')
          return assertion;
        flags.object = notingThrow(subject, (actual) => late({ ...assertion, actual }));
        return undefined;
      }, proceed);
    });

  for (const name of Object.getOwnPropertyNames(prototype)) if (MATCHER.test(name)) watchMatcher(name);
  intercept(chai.expect, 'extend', (proceed, [, matchers]) => {
    const result = proceed();
    for (const name of Object.keys(Object(matchers))) if (!/snapshot/i.test(name)) watchMatcher(name);
    return result;
  });
  // Where every assertion in chai's own style ends.
  intercept(prototype, 'assert', (proceed, args, self) =>
    watch.around(() => assertionOf(flagsOf(self), 'assert', args.slice(3, 4)), proceed),
  );
}

function flagsOf(assertion: unknown): Flags {
  return Reflect.get(Object(assertion), '__flags') ?? {};
}

function assertionOf(flags: Flags, matcher: string, expected: unknown[]): Assertion {
  const test = flags['vitest-test'];
  return {
    matcher,
    actual: callsOf(flags.object, matcher) ?? flags.object,
    expected,
    test: test?.concurrent ? placeOf(test).position : undefined,
    origin: flags.promise ? flags.error : undefined,
  };
}

/** An assertion on a mock is about its calls, or their results. */
function callsOf(subject: unknown, matcher: string): unknown {
  if (typeof subject !== 'function' || ownValue(subject, '_isMockFunction') !== true) return undefined;
  const state: unknown = Reflect.get(subject, 'mock');
  return isObject(state) ? state[/Return/.test(matcher) ? 'results' : 'calls'] : undefined;
}
