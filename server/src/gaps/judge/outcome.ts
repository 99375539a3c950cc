import { relativeTo } from '../../files';
import type { PendingCause } from '../causes';
import type { MutantFindings, RecordedValues } from '../classes/gap-class';
import type { CoveringFile } from '../coverage/covering-tests';
import type { TestCase, Witness } from '../model';
import type { BlockedAction } from '../probe/core/effects';
import type { Failure } from '../probe/core/protocol';

/** What the tests did with a mutant. */
export type Outcome =
  | { status: 'Killed' | 'Timeout'; message: string; killedBy?: TestCase }
  /** `failingTest`: a fresh run has passed only because this test was set aside. */
  | { status: 'Survived' | 'NoCoverage'; failingTest?: Pick<TestCase, 'file' | 'titles'> }
  | { status: 'Pending'; cause: PendingCause };

/** The judge's answer, as it is cached. The `classify` stage makes a `Verdict` of it. */
export interface TestResult {
  outcome: Outcome;
  ranIn: 'worker' | 'fresh run';
  coveredBy: TestCase[];
  findings?: MutantFindings;
  /** For a survivor in test workers: what was recorded in each file. */
  passes?: Map<CoveringFile, RecordedValues>;
  /** A kill that has been checked for weakness. If it is weak, `findings` has its failures. */
  isExamined?: boolean;
  /** Set once a witness has been looked for. No test vouches for what unreached code imports, so `inputs` has its digests. */
  search?: { witness?: Witness; inputs?: Map<string, string> };
}

export function pending(cause: PendingCause): Outcome {
  return { status: 'Pending', cause };
}

/** `testFile` is the file that ran, for a failure that does not name its own. */
export function outcomeOfFailure(root: string, failure: Failure, testFile?: string): Outcome {
  const { kind, message, test, file = testFile } = failure;
  if (kind === 'starved') return pending({ kind: 'machine-busy' });
  const hasTimedOut = ['endless', 'stalled', 'timeout', 'hang'].includes(kind);
  const killedBy =
    file === undefined
      ? undefined
      : { file: relativeTo(root, file), position: test?.position ?? '', titles: test?.titles ?? [] };
  return { status: hasTimedOut ? 'Timeout' : 'Killed', message, killedBy };
}

export function testOf(root: string, { file = root, test }: Failure): Pick<TestCase, 'file' | 'titles'> {
  return { file: relativeTo(root, file), titles: test?.titles ?? [] };
}

/** A sandbox cannot stand in for a server, or for the user's processes. */
export function isPossibleInSandbox({ kind }: BlockedAction): boolean {
  return kind !== 'address' && kind !== 'signal';
}

export function isDetected({ status }: { status: string }): boolean {
  return status === 'Killed' || status === 'Timeout';
}
