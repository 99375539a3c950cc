import type { Position } from '../../text';
import type { FoldedGap, TestCase } from '../model';

/** The place in the tests where a gap should be closed. */
interface OwningTest {
  file: string;
  position?: Position;
  test?: TestCase;
}

/** The place that a gap's directive names, or else a test of one of its owners that runs the code. */
export function owningTest(
  { mutants: [mutant] }: FoldedGap,
  owners: readonly string[],
): OwningTest | undefined {
  const { assertion: { file, line, column } = {}, testFile, test: named } = mutant.gap.evidence;
  if (file !== undefined && line !== undefined) return { file, position: { line, column: column ?? 1 } };
  if (testFile !== undefined) return { file: testFile };
  const [owner] = owners;
  const test = named ?? mutant.coveredBy.find((other) => owner === undefined || other.file === owner);
  if (test) return { file: test.file, test };
  return owner === undefined ? undefined : { file: owner };
}
