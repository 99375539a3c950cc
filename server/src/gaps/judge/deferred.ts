// The mutants that hosts leave to fresh runs of the plain command.
import { plural } from '../../text';
import type { Findings } from '../classes/gap-class';
import { findSandbox } from '../confine/sandbox';
import type { Mutant, Verdict } from '../model';
import type { RunnerContext, TestRunner } from '../runners/runner';
import type { OpenSuite } from '../baseline/open-suite';
import { testTimeoutIn, type Case } from './mutant-case';
import { judgePlainly } from './judge-in-fresh-runs';
import type { PlainCase } from './fresh-trials';
import type { BlindSpot } from '../coverage/reach';
import { READ_BY_PROGRAM, type Ruling } from './outcome';

export interface Deferred extends PlainCase, Pick<Verdict, 'coveredBy'> {
  because: string;
  findings?: Findings;
  /** Its status if the tests pass, where hosts have shown that none reaches it. */
  ifUndetected?: 'NoCoverage';
}

interface DeferredJob {
  runner: TestRunner;
  context: RunnerContext;
  suite: OpenSuite;
  overtaken: AbortSignal;
  onVerdict(mutant: Mutant, verdict: Verdict, how: 'plain', findings?: Findings): void;
  onNote(text: string): void;
}

export function deferral(
  { mutant, covering }: Pick<Case, 'mutant' | 'covering'>,
  source: string,
  { files, because, isOnDisk }: BlindSpot,
): Deferred {
  return {
    mutant,
    source,
    stages: [files],
    testTimeoutMs: testTimeoutIn(covering.flatMap(({ baseline }) => baseline.recordings)),
    withoutView: isOnDisk ? READ_BY_PROGRAM : undefined,
    coveredBy: covering.flatMap(({ tests }) => tests),
    because,
  };
}

export async function judgeDeferred(
  job: DeferredJob,
  all: Deferred[],
  options: { workers: number; guessesKillers: boolean },
): Promise<void> {
  const onRuling = ({ mutant, coveredBy, findings, ifUndetected }: Deferred, ruling: Ruling): void =>
    ruling.status === 'Survived'
      ? job.onVerdict(mutant, { status: ifUndetected ?? 'Survived', coveredBy }, 'plain', findings)
      : job.onVerdict(mutant, { ...ruling, coveredBy }, 'plain', {});
  const lacksView = all.some(({ withoutView }) => withoutView) && !(await findSandbox(job.context.root));
  if (lacksView) {
    for (const item of all) if (item.withoutView) onRuling(item, item.withoutView);
    if (process.platform === 'linux')
      job.onNote(
        'Some pending mutants need a disposable view of the disk. Install bubblewrap 0.11 or later.',
      );
  }
  const deferred = all.filter(({ withoutView }) => !(lacksView && withoutView));
  if (deferred.length === 0) return;
  // Close the session first: its global setup may hold a port.
  await job.suite.rest();
  for (const because of new Set(deferred.map((item) => item.because))) {
    const { length } = deferred.filter((item) => item.because === because);
    const mutants = `${length > 1 ? 'each of ' : ''}${plural(length, 'mutant')}`;
    job.onNote(`A fresh run of the tests is needed for ${mutants}, which is slow: ${because}.`);
  }
  const signal = AbortSignal.any([job.context.signal, job.overtaken]);
  await judgePlainly(job.runner, { ...job.context, signal }, deferred, { ...options, onRuling });
}
