import {
  callsOf,
  recordingThrow,
  type Assertion,
  type AssertionWatch,
} from '../../../probe/core/capture/assertions';
import { flagsOf, watchChaiStyles, type ChaiFlags } from '../../../probe/core/capture/chai';
import { intercept } from '../../../probe/core/intercept';
import { referenceTo } from './tasks';
import type { Task, WorkerApi } from './worker-api';

interface Flags extends ChaiFlags {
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
      const flags: Flags = flagsOf(self);
      const subject = flags.object;
      return watch.around((late) => {
        const assertion = assertionOf(flags, matcher, expected);
        if (!matcher.startsWith('toThrow') || flags.promise === 'rejects' || typeof subject !== 'function')
          return assertion;
        flags.object = recordingThrow(subject, (actual) => late({ ...assertion, actual }));
        return undefined;
      }, proceed);
    });

  for (const name of Object.getOwnPropertyNames(prototype)) if (MATCHER.test(name)) watchMatcher(name);
  intercept(chai.expect, 'extend', (proceed, [, matchers]) => {
    const result = proceed();
    for (const name of Object.keys(Object(matchers))) if (!/snapshot/i.test(name)) watchMatcher(name);
    return result;
  });
  watchChaiStyles(chai, watch, assertionOf);
}

function assertionOf(flags: Flags, matcher: string, expected: unknown[]): Assertion {
  const test = flags['vitest-test'];
  return {
    matcher,
    actual: callsOf(flags.object, matcher) ?? flags.object,
    expected,
    test: test?.concurrent ? referenceTo(test).position : undefined,
    origin: flags.promise ? flags.error : undefined,
  };
}
