import { isOutside, relativeTo } from '../../files';
import { quote, shorten } from '../../text';
import type { Verdict } from '../model';
import type { BlockedAction } from '../probe/core/effects';
import type { Failure } from '../probe/core/protocol';

/** A verdict before the tests that reach the mutant are added. */
export type Ruling = Omit<Verdict, 'coveredBy'>;

const MAX_SUBJECT = 200;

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

/** Had it gone through, the tests might have passed or failed. */
export function stoppedAt(root: string, { kind, subject, folder }: BlockedAction): Ruling {
  const named = (file: string): string => {
    const name = relativeTo(root, file);
    return name === '' ? 'the project folder' : quote(isOutside(name) ? file : name);
  };
  const text = quote(shorten(subject, MAX_SUBJECT));
  if (kind === 'irreversible')
    return pending(`The mutant was stopped from running ${text}, as what that changes could not be undone.`);
  const attempt = {
    write: () => `changing ${named(subject)}`,
    program: () => `running ${text}${folder ? ` in ${named(folder)}` : ''}`,
    input: () => `sending other input to ${text}`,
    address: () => `connecting to ${text}`,
    addon: () => `handing ${named(subject)} to native code`,
    signal: () => `sending a signal to process ${subject}`,
  }[kind]();
  return pending(`The mutant was stopped from ${attempt}, which the unmutated tests do not do.`);
}

/** A disposable view can let such a mutant go on. It cannot stand in for a server, or for the user's processes. */
export function isAboutDisk({ kind }: BlockedAction): boolean {
  return kind !== 'address' && kind !== 'signal';
}

export function failsByChance(message: string): Ruling {
  return pending(`With this mutant a test fails only on some runs: ${message}`);
}

export const READ_BY_PROGRAM = pending(
  'A program other than Node, such as a bundler, reads this file from disk, where the mutant is not.',
);
export const NO_TEST_RAN = pending('No test ran with this mutant.');
export const NOT_SERVED = pending('The tests did not load this file in a way that lets a mutant be served.');

export function isDetected({ status }: Ruling): boolean {
  return status === 'Killed' || status === 'Timeout';
}
