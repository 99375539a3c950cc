import { relativeTo } from '../../source';
import type { Verdict } from '../model';
import type { Failure } from '../probe/protocol';

/** A verdict before the tests that reach the mutant are added. */
export type Ruling = Omit<Verdict, 'coveredBy'>;

export function pending(reason: string): Ruling {
  return { status: 'Pending', reason };
}

export function detectedBy(
  root: string,
  unit: string | undefined,
  { kind, message, test, file = unit }: Failure,
): Ruling {
  if (kind === 'starved') return pending('A test timed out twice while the machine was too busy to run it.');
  const timedOut = ['endless', 'stalled', 'timeout', 'hang'].includes(kind);
  const killedBy =
    file === undefined
      ? undefined
      : { file: relativeTo(root, file), position: test?.position ?? '', titles: test?.titles ?? [] };
  return { status: timedOut ? 'Timeout' : 'Killed', reason: message, killedBy };
}

/** Had the write gone through, the tests might have passed or failed. */
export function refusedWrite(root: string, file: string): Ruling {
  return pending(
    `The mutant was stopped from changing ${relativeTo(root, file) || 'the project folder'}, so what the tests would say is unknown.`,
  );
}

export const NO_TEST_RAN = pending('No test ran with this mutant.');
export const NOT_SERVED = pending('The tests did not load this file in a way that lets a mutant be served.');

export function isDetected({ status }: Ruling): boolean {
  return status === 'Killed' || status === 'Timeout';
}
