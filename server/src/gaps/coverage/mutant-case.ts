import type { NearestCoverage } from '../classes/gap-class';
import type { TestCase } from '../model';
import type { FilePlan, RunnableMutant } from '../plan/plan-file';
import type { CoveringTests } from './covering-tests';

/** A mutant, with all that the judge needs to know of it. */
export interface MutantCase extends RunnableMutant, CoveringTests {
  plan: Pick<FilePlan, 'source' | 'symbols'>;
  /** The test files that declare with `@owns` that they answer for its code. */
  owners: string[];
  /** Where no test reaches it: what the tests do reach, and where a new test belongs. */
  nearestCoverage?: NearestCoverage;
  /** The tests load this build output in place of its file. */
  builtOutput?: string;
  /** No test reaches it, but this one, which fails with no mutant, does or may. */
  failingTest?: Pick<TestCase, 'file' | 'titles'>;
  /** It was a gap, so the user waits for its verdict. A kill is confirmed at once, and not together with later ones. */
  isUrgent?: boolean;
}
