import { isObject } from '../intercept';
import { ScopedFlag } from '../scoped-flag';
import { ownValue } from './print-value';

/** One assertion that a test makes. */
export interface Assertion {
  matcher: string;
  actual: unknown;
  /** What it was compared with, if anything. */
  expected: unknown[];
  /** The position of its test, where several run at once. */
  test?: string;
  /** For an assertion that runs later: an error whose stack shows where it is written. */
  origin?: Error;
}

/** Called after the assertion, with what it threw if it failed. */
export type Settle = (failed?: { error: unknown }) => void;

export interface AssertionListener {
  /** Takes the values as they are now. */
  observe(assertion: Assertion): Settle;
}

/** Tells a listener of each assertion, but not of those that a matcher makes internally. */
export class AssertionWatch {
  listener?: AssertionListener;
  /** On inside a matcher, and for the runner's own work, such as compiling, whose assertions belong to no test. */
  readonly paused = new ScopedFlag();

  /** `describe` may return nothing, and call its argument once the values are known. */
  around(
    describe: (late: (assertion: Assertion) => void) => Assertion | undefined,
    proceed: () => unknown,
  ): unknown {
    const { listener } = this;
    if (this.paused.isOn || !listener) return proceed();
    let settle: Settle | undefined;
    const assertion = describe((late) => (settle = listener.observe(late)));
    if (assertion) settle = listener.observe(assertion);
    let failed: { error: unknown } | undefined;
    try {
      return this.paused.during(proceed);
    } catch (error) {
      failed = { error };
      throw error;
    } finally {
      settle?.(failed);
    }
  }
}

/** Wraps the subject of `toThrow` to see what it throws, as it must not be called a second time. */
export function recordingThrow(subject: Function, note: (thrown: unknown) => void): Function {
  return new Proxy(subject, {
    apply(target, self: unknown, args: unknown[]): unknown {
      try {
        return Reflect.apply(target, self, args);
      } catch (error) {
        note(error);
        throw error;
      }
    },
  });
}

/** An assertion on a mock is about its calls, or their results. */
export function callsOf(subject: unknown, matcher: string): unknown {
  if (typeof subject !== 'function' || ownValue(subject, '_isMockFunction') !== true) return undefined;
  const state: unknown = Reflect.get(subject, 'mock');
  return isObject(state) ? state[/Return/.test(matcher) ? 'results' : 'calls'] : undefined;
}
