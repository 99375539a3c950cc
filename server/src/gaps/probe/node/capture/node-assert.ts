import assert from 'node:assert';
import { isPromise } from 'node:util/types';
import { recordingThrow, type Assertion, type AssertionWatch } from '../../core/capture/assertions';
import { intercept } from '../../core/intercept';
import { callingOk } from './callable-assert';

const RealError = Error;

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
          given = recordingThrow(subject, (actual) =>
            late({ matcher: 'assert.throws', actual, expected: [] }),
          );
      };
      return watch.around(describe, () => proceed([given, ...rest]));
    });
    intercept(owner, 'ok', (proceed, args) =>
      watch.around(
        () => ({ matcher: 'assert.ok', actual: args[0], expected: [] }),
        () => (args[0] || args.length === 0 || (args[1] ?? null) !== null ? proceed() : failAsOk(args[0])),
      ),
    );
    intercept(owner, 'rejects', (proceed, [subject, ...rest]) => {
      const origin = new RealError();
      const noting = (promise: unknown): unknown => {
        const note = (actual: unknown): unknown =>
          watch.around(
            () => ({ matcher: 'assert.rejects', actual, expected: [], origin }),
            () => undefined,
          );
        if (isPromise(promise)) promise.then(undefined, note);
        return promise;
      };
      return proceed([typeof subject === 'function' ? () => noting(subject()) : noting(subject), ...rest]);
    });
  }
  Reflect.set(assert, 'strict', callingOk(assert.strict));
}

/** Node would quote the source of its caller, which is us. */
function failAsOk(actual: unknown): never {
  const message = 'The expression evaluated to a falsy value';
  throw Object.assign(new assert.AssertionError({ message, actual, expected: true, operator: '==' }), {
    generatedMessage: true,
  });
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
