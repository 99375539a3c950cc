import { intercept } from '../intercept';
import type { Assertion, AssertionWatch } from './assertions';

export interface Chai {
  Assertion: { prototype: object };
}

export interface ChaiFlags {
  object?: unknown;
}

/** Reports every assertion in chai's own styles, all of which end in one method. */
export function watchChaiStyles(
  chai: Chai,
  watch: AssertionWatch,
  describe = (flags: ChaiFlags, matcher: string, expected: unknown[]): Assertion => ({
    matcher,
    actual: flags.object,
    expected,
  }),
): void {
  intercept(chai.Assertion.prototype, 'assert', (proceed, args, self) =>
    watch.around(() => describe(flagsOf(self), 'assert', args.slice(3, 4)), proceed),
  );
}

export function flagsOf(assertion: unknown): ChaiFlags {
  return Reflect.get(Object(assertion), '__flags') ?? {};
}
