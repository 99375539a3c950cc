import assert from 'node:assert';
import { intercept } from '../intercept';

/** One assertion that a test makes. */
export interface Assertion {
  matcher: string;
  actual: unknown;
  /** What it was compared with, if anything. */
  expected: unknown[];
  /** The position of its test, where several run at once. */
  test?: string;
  /** Made where the assertion is written, if it runs later. */
  origin?: Error;
}

/** Is told what the assertion threw, if it failed. */
export type Settle = (failed?: { error: unknown }) => void;

export interface AssertionListener {
  /** Takes the values as they are now. */
  observe(assertion: Assertion): Settle;
}

/** Tells a listener of each assertion, but not of those that a matcher makes in its turn. */
export class AssertionWatch {
  listener?: AssertionListener;
  private busy = false;

  /** `describe` may return nothing, and call its argument once the values are known. */
  around(
    describe: (late: (assertion: Assertion) => void) => Assertion | undefined,
    proceed: () => unknown,
  ): unknown {
    const { listener } = this;
    if (this.busy || !listener) return proceed();
    let settle: Settle | undefined;
    const assertion = describe((late) => (settle = listener.observe(late)));
    if (assertion) settle = listener.observe(assertion);
    let failed: { error: unknown } | undefined;
    this.busy = true;
    try {
      return proceed();
    } catch (error) {
      failed = { error };
      throw error;
    } finally {
      this.busy = false;
      settle?.(failed);
    }
  }
}

/** What a function throws is what `toThrow` judges, and the function must run only once. */
export function notingThrow(subject: Function, note: (thrown: unknown) => void): Function {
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

/** Not `ok`: it words its error from the source of its caller, which would be us. */
const COMPARING = /^(?:(?:not)?(?:deep|partialDeep)?(?:strict)?equal|match|doesNotMatch)$/i;

export function watchNodeAssert(watch: AssertionWatch): void {
  const originals = new Map(Object.entries(assert));
  for (const owner of [assert, assert.strict]) {
    for (const name of Object.keys(owner).filter((other) => COMPARING.test(other))) {
      intercept(owner, name, (proceed, [actual, expected]) =>
        watch.around(
          () => ({ matcher: `assert.${name}`, actual, expected: [expected] }),
          () => whileUnwatched(name, originals.get(name), proceed),
        ),
      );
    }
    intercept(owner, 'throws', (proceed, [subject, ...rest]) => {
      let given = subject;
      const describe = (late: (assertion: Assertion) => void): undefined => {
        if (typeof subject === 'function')
          given = notingThrow(subject, (actual) => late({ matcher: 'assert.throws', actual, expected: [] }));
      };
      return watch.around(describe, () => proceed([given, ...rest]));
    });
  }
}

/** Node tells `match` from `doesNotMatch` by comparing the running function with `assert.match`. */
function whileUnwatched(name: string, original: unknown, proceed: () => unknown): unknown {
  const watched: unknown = Reflect.get(assert, name);
  Reflect.set(assert, name, original);
  try {
    return proceed();
  } finally {
    Reflect.set(assert, name, watched);
  }
}
