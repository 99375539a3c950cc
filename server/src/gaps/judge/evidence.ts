import { relativeTo } from '../../files';
import type { RecordedValues, ValueChange } from '../classes/gap-class';
import type { Evidence, TestCase } from '../model';
import { OUTSIDE_TESTS, type SourceLocation, type MutantTrace } from '../probe/core/protocol';
import type { FileBaseline } from '../baseline/baseline';
import type { CoveringFile } from '../coverage/covering-tests';
import type { MutantCase } from '../coverage/mutant-case';

/** Compares the values in a survivor's run of one file with the baseline. Tests that are not deterministic are left out. */
export function compareWithBaseline(
  root: string,
  { mutant, probe, resultProbe }: MutantCase,
  { baseline, tests, isReachedOutsideTests }: CoveringFile,
  trace: MutantTrace | undefined,
): RecordedValues {
  const measured: RecordedValues = { steady: [], unsteady: [], seen: new Map(), operands: [] };
  const { determinism } = baseline;
  const loadsAlike = !isReachedOutsideTests || determinism.isDeterministic(OUTSIDE_TESTS, probe);
  const steady = new Set(
    tests.filter(({ position }) => loadsAlike && determinism.isDeterministic(position, probe)),
  );
  for (const test of tests) {
    if (!steady.has(test)) measured.unsteady.push({ test, chance: determinism.chanceIn(test.position) });
  }
  if (steady.size === 0 || !trace) return measured;
  measured.steady = [...(isReachedOutsideTests ? [testAt(root, baseline, OUTSIDE_TESTS)] : []), ...steady];
  compareAssertions(root, baseline, trace, probe, measured);
  for (const test of measured.steady) {
    if (probe !== undefined) {
      readProbe(baseline, test, probe, measured);
      measured.change ??= changeAt(baseline, trace, test, probe);
    }
    if (resultProbe === undefined || measured.result) continue;
    const result = changeAt(baseline, trace, test, resultProbe);
    // Where a function is called more or less often, a result of one run has no partner in the other.
    const isPaired =
      mutant.operator === 'body' ||
      (result?.after !== undefined && isReachedAsOften(baseline, trace, test, resultProbe));
    const isReplaced = result?.before !== undefined && isPaired;
    if (isReplaced && determinism.isDeterministic(test.position, resultProbe)) measured.result = result;
  }
  return measured;
}

/** Of several files. Where only one example is kept, it is that of the first. */
export function joinValues(all: RecordedValues[]): RecordedValues {
  if (all[0] && all.length === 1) return all[0];
  const seen: RecordedValues['seen'] = new Map();
  for (const [value, test] of all.flatMap((one) => [...one.seen]))
    if (!seen.has(value)) seen.set(value, test);
  return {
    seen,
    steady: all.flatMap(({ steady }) => steady),
    unsteady: all.flatMap(({ unsteady }) => unsteady),
    operands: all.flatMap(({ operands }) => operands),
    observation: all.find(({ observation }) => observation)?.observation,
    assertions: all.find(({ assertions }) => assertions)?.assertions,
    change: all.find(({ change }) => change)?.change,
    result: all.find(({ result }) => result)?.result,
  };
}

function readProbe(
  { determinism, recordings }: FileBaseline,
  test: TestCase,
  probe: number,
  into: RecordedValues,
): void {
  for (const [value] of determinism.countsAt(test.position, probe))
    if (!into.seen.has(value)) into.seen.set(value, test);
  for (const sample of recordings[0]?.sites[determinism.logOf(test.position)]?.operands ?? [])
    if (sample.site === probe) into.operands.push({ ...sample, test });
}

function changeAt(
  { determinism }: FileBaseline,
  { sites }: MutantTrace,
  test: TestCase,
  probe: number,
): ValueChange | undefined {
  const before = new Map(determinism.countsAt(test.position, probe));
  const after = new Map(sites[determinism.logOf(test.position)]?.counts[probe]);
  const lost = [...before].find(([value, count]) => count > (after.get(value) ?? 0))?.[0];
  const gained = [...after].find(([value, count]) => count > (before.get(value) ?? 0))?.[0];
  return lost === undefined && gained === undefined ? undefined : { test, before: lost, after: gained };
}

function isReachedAsOften(
  { determinism, recordings }: FileBaseline,
  { sites }: MutantTrace,
  test: TestCase,
  probe: number,
): boolean {
  const log = determinism.logOf(test.position);
  return recordings[0]?.sites[log]?.totals[probe] === sites[log]?.totals[probe];
}

function compareAssertions(
  root: string,
  baseline: FileBaseline,
  { changed, assertions }: MutantTrace,
  probe: number | undefined,
  into: RecordedValues,
): void {
  const { determinism, recordings } = baseline;
  const made = recordings[0]?.observations ?? {};
  const countsOf = (position: string): { before: number; after: number } => ({
    before: made[position]?.length ?? 0,
    after: assertions[position] ?? 0,
  });
  const hasOtherCount = (position: string): boolean => countsOf(position).before !== countsOf(position).after;

  const earlier = changed && made[changed.test]?.[changed.index];
  // If a test made more or fewer assertions, the n-th of one run need not match the n-th of the other.
  if (
    changed &&
    earlier &&
    !hasOtherCount(changed.test) &&
    determinism.isDeterministic(changed.test, probe)
  ) {
    const sides = (['actual', 'expected'] as const).filter((side) => changed[side] !== earlier[side]);
    const [side = 'actual'] = sides;
    into.observation ??= {
      test: changed.isAttributed || !changed.place ? testAt(root, baseline, changed.test) : undefined,
      assertion: assertionAt(root, changed),
      before: earlier[side],
      after: changed[side],
      bothSides: sides.length > 1,
    };
  }
  const withOtherCount = Object.keys(determinism.observations).find(
    (position) =>
      hasOtherCount(position) &&
      determinism.isDeterministic(position, probe) &&
      !determinism.usesChance(position) &&
      !determinism.overlaps(position),
  );
  if (withOtherCount !== undefined)
    into.assertions ??= { test: testAt(root, baseline, withOtherCount), ...countsOf(withOtherCount) };
}

export function testAt(root: string, { file, recordings }: FileBaseline, position: string): TestCase {
  const test = recordings[0]?.tests.find((other) => other.position === position);
  return { file: relativeTo(root, test?.file ?? file.path), position, titles: test?.titles ?? [] };
}

export function assertionAt(
  root: string,
  { matcher, place }: { matcher: string; place?: SourceLocation },
): NonNullable<Evidence['assertion']> {
  return { matcher, ...(place && { ...place, file: relativeTo(root, place.file) }) };
}
