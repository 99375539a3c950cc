import { relativeTo } from '../../files';
import type { FileBaseline } from '../baseline/baseline';
import type { RecordedValues } from '../classes/gap-class';
import type { TestCase } from '../model';
import type { BlindSpot } from './reach';

/** The tests that could detect a mutant. */
export interface CoveringTests {
  /** Those that reach its switch in a test worker. */
  covering: CoveringFile[];
  /** Those that may reach it unseen. They run only if the others do not detect the mutant. */
  blindSpot?: BlindSpot;
  /** The mutant erases an import with side effects, or changes how a component compiles. Even a worker's kill proves nothing. */
  erasedImport?: BlindSpot;
}

export interface CoveringFile {
  baseline: FileBaseline;
  /** Code that runs outside any test counts for every test of the file. */
  tests: TestCase[];
  isReachedInTest: boolean;
  isReachedOutsideTests: boolean;
  /** Set if the mutant is known to pass this file, which then need not run. */
  passed?: RecordedValues;
}

export function coveredBy({ covering }: CoveringTests): TestCase[] {
  return covering.flatMap(({ tests }) => tests);
}

export function hasChangedTest({ baseline: { changedTests }, tests }: CoveringFile): boolean {
  return changedTests !== undefined && tests.some(({ position }) => changedTests.has(position));
}

/** For each switch that was reached, the test files that reach it. */
export function coverageBySwitch(root: string, baselines: FileBaseline[]): Map<number, CoveringFile[]> {
  const index = new Map<number, CoveringFile[]>();
  for (const baseline of baselines.toSorted((a, b) => a.file.path.localeCompare(b.file.path))) {
    const tests = new Map<string, TestCase>();
    const inTests = new Map<number, Set<TestCase>>();
    const recorded = baseline.recordings.flatMap((recording) => recording.tests);
    for (const { position, titles, switches, file = baseline.file.path } of recorded) {
      const test = tests.get(position) ?? { file: relativeTo(root, file), position, titles };
      tests.set(position, test);
      for (const number of switches) inTests.set(number, (inTests.get(number) ?? new Set()).add(test));
    }
    const everyTest = [...tests.values()];
    if (everyTest.length === 0 && baseline.setAside.length > 0) continue;
    const outsideTests = new Set(baseline.recordings.flatMap((recording) => recording.sharedSwitches));
    for (const number of new Set([...outsideTests, ...inTests.keys()])) {
      const covering = {
        baseline,
        tests: outsideTests.has(number) ? everyTest : [...(inTests.get(number) ?? [])],
        isReachedInTest: inTests.has(number),
        isReachedOutsideTests: outsideTests.has(number),
      };
      if (!index.get(number)?.push(covering)) index.set(number, [covering]);
    }
  }
  return index;
}
