// What a test worker is asked to run while mutants are judged, and within which limits.
import type { FileBaseline } from '../baseline/baseline';
import { testsSetAside } from '../baseline/set-aside';
import type { RunnableMutant } from '../plan/plan-file';
import type { Turn } from '../scheduling/turns';
import type { FileJob } from '../scheduling/worker-slot';

const DEFAULT_TEST_TIMEOUT_MS = 5000;
const MAX_TEST_TIMEOUT_MS = 120_000;

export function testTimeoutIn(baselines: FileBaseline[]): number {
  const timeouts = baselines.flatMap(({ recordings }) =>
    recordings.map(({ testTimeoutMs }) => testTimeoutMs),
  );
  return Math.min(Math.max(0, ...timeouts) || DEFAULT_TEST_TIMEOUT_MS, MAX_TEST_TIMEOUT_MS);
}

/** A run with no mutant on, under the same guard and limit as one with a mutant. */
export function controlJob(baseline: FileBaseline): FileJob {
  // The last resort, for what neither the step count nor the runner's timeouts end, such as a regular expression.
  const limitMs = 5000 + testTimeoutIn([baseline]) + 5 * baseline.ms;
  return {
    file: baseline.file,
    footprint: baseline.learner.footprint,
    setAside: testsSetAside(baseline),
    limitMs,
  };
}

export function mutantJob(
  baseline: FileBaseline,
  { switch: number = -1, probe, resultProbe }: RunnableMutant,
  namesAssertions = false,
): FileJob {
  const steps = baseline.recordings.map(({ loopIterations, hits }) => loopIterations + (hits[number] ?? 0));
  const mutant = {
    switch: number,
    probe,
    resultProbe,
    baselineSteps: Math.max(...steps),
    testTimeoutMs: testTimeoutIn([baseline]),
    observations: baseline.determinism.observations,
    namesAssertions,
  };
  return { ...controlJob(baseline), mutant };
}

export function turnOf({ isExclusive }: FileBaseline): Turn {
  return isExclusive ? 'exclusive' : 'parallel';
}
