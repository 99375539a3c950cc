// The probe in a browser bundles this file too, so it needs nothing of Node.
import { anyRunner } from '../../../runners/patterns';
import { isObject } from '../../core/intercept';
import { withoutColours } from '../../core/platform';
import type { Failure } from '../../core/protocol';

const MOST_IN_MESSAGE = 500;
const MOST_IN_WHOLE = 50_000;
const TIMED_OUT = new RegExp(anyRunner('timeoutMessage'));
const ASSERTION_MESSAGES = new RegExp(`^${anyRunner('assertionMessage')}`);

export function kindOf(message: string): 'timeout' | 'error' {
  return TIMED_OUT.test(message) ? 'timeout' : 'error';
}

/** `file` is the test file, and `raiser` what was running in it. */
export function failureFrom(error: unknown, file: string, raiser: NonNullable<Failure['by']>): Failure {
  const said = describeError(error);
  if (kindOf(said.message) === 'timeout') return { kind: 'timeout', ...said };
  return { kind: 'error', ...said, by: isAssertion(error, file) ? 'assertion' : raiser };
}

export function unhandledFailure(error: unknown): Failure {
  const said = describeError(error);
  return { kind: 'unhandled', ...said, message: `Unhandled: ${said.message}` };
}

/** Vitest keeps the difference of two values apart from the message. */
export function describeError(error: unknown): Pick<Failure, 'message' | 'wholeError'> {
  const textOf = (parts: unknown[], between: string): string =>
    parts.filter((part) => typeof part === 'string').join(between);
  const text = isObject(error)
    ? textOf([textOf([error.name, error.message], ': '), error.diff], '\n\n')
    : String(error);
  const wholeError = withoutColours(text.slice(0, MOST_IN_WHOLE)).trimEnd();
  const message = wholeError.split('\n', 1).join().slice(0, MOST_IN_MESSAGE);
  return wholeError === message ? { message } : { message, wholeError };
}

/** A plain `Error` that the test itself throws is an assertion written by hand. */
function isAssertion(error: unknown, file: string): boolean {
  if (!isObject(error)) return false;
  const { name, message, stack, diff, matcherResult } = error;
  if (/Assert|TestingLibrary/.test(String(name)) || diff || matcherResult) return true;
  if (ASSERTION_MESSAGES.test(withoutColours(String(message)))) return true;
  return name === 'Error' && /\n\s+at .*/.exec(String(stack))?.[0].includes(file) === true;
}
