import type { LiveMutant } from '../plan/plan-file';
import type { MutantJob } from '../probe/core/protocol';
import type { FileBaseline } from '../baseline/measure-files';
import type { Covering } from '../coverage/covering-tests';
import type { Order } from '../scheduling/worker-slot';

/** A mutant with a switch that some test reaches. */
export interface Case extends LiveMutant {
  switch: number;
  covering: Covering[];
  /** It was a gap, so a kill is confirmed at once and not together with later ones. */
  isAwaited?: boolean;
}

const DEFAULT_TEST_TIMEOUT_MS = 5000;
const MAX_TEST_TIMEOUT_MS = 120_000;

export function testTimeoutIn(recordings: FileBaseline['recordings']): number {
  const slowest = Math.max(0, ...recordings.map((recording) => recording.testTimeoutMs));
  return Math.min(slowest || DEFAULT_TEST_TIMEOUT_MS, MAX_TEST_TIMEOUT_MS);
}

/** One guarded run of a file; with no case, an unmutated one. */
export function orderFor(
  { file, recordings, steadiness, ms, learner }: FileBaseline,
  item?: Case,
  failures?: MutantJob['failures'],
): Order {
  const testTimeoutMs = testTimeoutIn(recordings);
  const mutant = item && {
    switch: item.switch,
    probe: item.probe,
    resultProbe: item.resultProbe,
    baselineSteps: Math.max(...recordings.map(({ loopTurns, hits }) => loopTurns + (hits[item.switch] ?? 0))),
    testTimeoutMs,
    observations: steadiness.observations,
    failures,
  };
  // The last resort, for what neither steps nor the runner's own timeouts end: a regular expression, say.
  const limitMs = 5000 + testTimeoutMs + 5 * ms;
  return { file, job: { file: file.path, mutant, footprint: learner.footprint }, limitMs };
}
