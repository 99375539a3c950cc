import { relativeTo } from '../../files';
import type { TestCase } from '../model';
import type { FileBaseline } from '../baseline/measure-files';

/** A test file that reaches a mutant. */
export interface Covering {
  baseline: FileBaseline;
  /** Code that runs outside any test counts for every test of the file. */
  tests: TestCase[];
  /** Whether a test itself reaches the mutant. */
  direct: boolean;
  /** Whether code outside any test does. */
  shared: boolean;
}

export function isByChangedTest({ baseline: { changedTests }, tests }: Covering): boolean {
  return changedTests !== undefined && tests.some(({ position }) => changedTests.has(position));
}

/** For each switch that was reached, the files that reach it. */
export function indexCoverage(root: string, baselines: FileBaseline[]): Map<number, Covering[]> {
  const index = new Map<number, Covering[]>();
  for (const baseline of baselines.toSorted((a, b) => a.file.path.localeCompare(b.file.path))) {
    const tests = new Map<string, TestCase>();
    const direct = new Map<number, Set<TestCase>>();
    for (const { position, titles, switches, file = baseline.file.path } of baseline.recordings.flatMap(
      (recording) => recording.tests,
    )) {
      const test = tests.get(position) ?? { file: relativeTo(root, file), position, titles };
      tests.set(position, test);
      for (const number of switches) direct.set(number, (direct.get(number) ?? new Set()).add(test));
    }
    const everyTest = [...tests.values()];
    const shared = new Set(baseline.recordings.flatMap((recording) => recording.sharedSwitches));
    for (const number of new Set([...shared, ...direct.keys()])) {
      const covering = {
        baseline,
        tests: shared.has(number) ? everyTest : [...(direct.get(number) ?? [])],
        direct: direct.has(number),
        shared: shared.has(number),
      };
      if (!index.get(number)?.push(covering)) index.set(number, [covering]);
    }
  }
  return index;
}
