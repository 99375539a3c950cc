import { recordingThrow, type AssertionWatch } from '../../../probe/core/capture/assertions';
import { intercept } from '../../../probe/core/intercept';

const MATCHERS = [
  'assert',
  'truthy',
  'falsy',
  'true',
  'false',
  'is',
  'not',
  'deepEqual',
  'notDeepEqual',
  'like',
  'regex',
  'notRegex',
];

/** Reports each assertion that is made with the `t` of one test. */
export function watchAssertions(context: object, watch: AssertionWatch, test?: string): void {
  for (const matcher of MATCHERS)
    intercept(context, matcher, (proceed, [actual, expected]) =>
      watch.around(
        () => ({ matcher, actual, expected: /^(?:assert|tru|fals)/.test(matcher) ? [] : [expected], test }),
        proceed,
      ),
    );
  intercept(context, 'throws', (proceed, [subject, ...rest]) => {
    let given = subject;
    return watch.around(
      (late) => {
        if (typeof subject === 'function')
          given = recordingThrow(subject, (actual) =>
            late({ matcher: 'throws', actual, expected: rest.slice(0, 1), test }),
          );
        return undefined;
      },
      () => proceed([given, ...rest]),
    );
  });
}
