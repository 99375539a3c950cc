// The probe in a browser bundles this file too, so it needs nothing of Node.
import { anyRunner } from '../../../runners/patterns';
import { isObject } from '../../core/intercept';
import { withoutColours } from '../../core/platform';
import type { Failure } from '../../core/protocol';

const TIMED_OUT = new RegExp(anyRunner('timeoutMessage'));
const ASSERTION_MESSAGES = new RegExp(`^${anyRunner('assertionMessage')}`);

export function kindOf(message: string): 'timeout' | 'error' {
  return TIMED_OUT.test(message) ? 'timeout' : 'error';
}

/** `file` is the test file, and `raiser` what was running in it. */
export function failureFrom(error: unknown, file: string, raiser: NonNullable<Failure['by']>): Failure {
  const message = summaryOf(error);
  if (kindOf(message) === 'timeout') return { kind: 'timeout', message };
  return { kind: 'error', message, by: isAssertion(error, file) ? 'assertion' : raiser };
}

export function unhandledFailure(error: unknown): Failure {
  return { kind: 'unhandled', message: `Unhandled: ${summaryOf(error)}` };
}

export function summaryOf(error: unknown): string {
  const text = isObject(error)
    ? [error.name, error.message].filter((part) => typeof part === 'string').join(': ')
    : String(error);
  return withoutColours(text.split('\n')[0] ?? '').slice(0, 500);
}

/** A plain `Error` that the test itself throws is an assertion written by hand. */
function isAssertion(error: unknown, file: string): boolean {
  if (!isObject(error)) return false;
  const { name, message, stack, diff, matcherResult } = error;
  if (/Assert|TestingLibrary/.test(String(name)) || diff || matcherResult) return true;
  if (ASSERTION_MESSAGES.test(withoutColours(String(message)))) return true;
  return name === 'Error' && /\n\s+at .*/.exec(String(stack))?.[0].includes(file) === true;
}
