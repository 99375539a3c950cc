import type { Failure } from '../../../probe/core/protocol';
import { describeError, kindOf } from '../../../probe/node/worker/failures';
import type { SerializedError } from './api';

/** Ava leaves the message of a failed assertion empty, and keeps what a test threw in the details. */
export function failureOf(error: SerializedError = {}, raiser: 'test' | 'hook'): Failure {
  const { assertion, formattedDetails: [detail] = [], formattedError } = error;
  const cause: unknown = Reflect.get(error, 'cause');
  const shown = [detail?.label, detail?.formatted ?? formattedError].join(' ').replace(/\s+/g, ' ').trim();
  const said = describeError(
    cause && !assertion ? cause : [assertion, error.message, shown].filter(Boolean).join(': '),
  );
  if (kindOf(said.message) === 'timeout') return { kind: 'timeout', ...said };
  return {
    kind: 'error',
    ...said,
    by: assertion || said.message.startsWith('Assertion') ? 'assertion' : raiser,
  };
}
