import { callsOf, type AssertionWatch } from '../../../probe/core/capture/assertions';
import { intercept } from '../../../probe/core/intercept';
import { bunTest } from './api';

/** Reports each matcher of `expect`. Its objects are native and hide their subject, so `expect` itself is replaced. */
export function watchExpect(watch: AssertionWatch): void {
  const subjects = new WeakMap<object, unknown>();
  const expect = new Proxy(bunTest.expect, {
    apply(target, self, args): object {
      const expectation: object = Reflect.apply(target, self, args);
      subjects.set(expectation, args[0]);
      return expectation;
    },
  });
  const prototype: object = Object.getPrototypeOf(bunTest.expect(undefined));
  // A snapshot finds its place in the file by the stack.
  const matchers = Object.getOwnPropertyNames(prototype).filter((name) =>
    /^to(?!Throw|.*Snapshot)[A-Z]/.test(name),
  );
  for (const matcher of matchers)
    intercept(prototype, matcher, (proceed, expected, self) => {
      const subject = subjects.get(Object(self));
      const isKnown = subjects.has(Object(self)) && !(subject instanceof Promise);
      return watch.around(
        () => (isKnown ? { matcher, actual: callsOf(subject, matcher) ?? subject, expected } : undefined),
        proceed,
      );
    });
  bunTest.mock.module('bun:test', () => ({ ...bunTest, expect }));
}
