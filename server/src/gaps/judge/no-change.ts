// A mutant that has the original's value each time that it is evaluated cannot change what a test file does.
import type { CoveringFile } from '../coverage/covering-tests';
import type { RunnableMutant } from '../plan/plan-file';
import { OUTSIDE_TESTS, type MutantTrace } from '../probe/core/protocol';

/** Where the baseline proves that, the trace that a run would give: the baseline's own. */
export function traceIfUnchanged(
  { facts, probe }: RunnableMutant,
  { baseline, tests }: CoveringFile,
): MutantTrace | undefined {
  const { recordings, determinism, setAside } = baseline;
  const { comparison, forced } = facts;
  const [first] = recordings;
  if (probe === undefined || !first || setAside.length > 0 || !(comparison ?? forced?.isPure))
    return undefined;
  const differing: string[] = comparison
    ? ['unknown', ...comparison.differsWhen]
    : [String(!forced?.outcome)];
  const seen = recordings.flatMap(({ sites }) =>
    Object.values(sites).flatMap(({ counts }) => counts[probe] ?? []),
  );
  if (seen.length === 0 || seen.some(([value]) => differing.includes(value))) return undefined;
  // A test that goes by chance may see other values in the next run. A runner reads the clock outside the tests.
  const repeats =
    determinism.isDeterministic(OUTSIDE_TESTS, probe) &&
    tests.every(
      ({ position }) => determinism.isDeterministic(position, probe) && !determinism.chanceIn(position),
    );
  if (!repeats) return undefined;
  const assertions = Object.entries(first.observations).map(([position, { length }]) => [position, length]);
  return { sites: first.sites, assertions: Object.fromEntries(assertions) };
}
