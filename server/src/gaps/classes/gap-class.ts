import type { Facts } from '../facts/facts';
import type { Evidence, Mutant, Stake, Status, TestCase } from '../model';
import type { Failure, OperandSample } from '../probe/core/protocol';

/** One cause of a gap. */
export interface GapClass {
  name: string;
  /** What the run saw, for the legend of a report. */
  legend: string;
  /** From 1 to 10: how likely a fault hides here, and how cheaply the gap is closed. */
  worth: number;
  /** Its mutant skips a branch that no test runs, and so stands for the unreached code in there. */
  isUntakenBranch?: boolean;
  /** Returns undefined if the class does not apply. */
  explain(subject: GapCandidate): Explanation | undefined;
}

export interface Explanation {
  /** One sentence on what the run showed. */
  seen: string;
  /** The next step, in a few words that start with a verb. */
  step: string;
  /** The same step as a whole sentence, where there is more to say. */
  inFull?: string;
  evidence: Evidence;
  /** What this step is about, if the same step closes other gaps of this class in the function. */
  cause?: string;
  /** In place of the one that the syntax shows. */
  stake?: Stake;
}

export interface GapCandidate extends MutantFindings {
  mutant: Mutant;
  status: Status;
  facts: Facts;
  key?: string;
}

/** What the runs showed of a mutant, besides its verdict. */
export interface MutantFindings {
  /** Of a survivor that ran in test workers. */
  measured?: RecordedValues;
  /** Of unreached code. */
  nearestCoverage?: NearestCoverage;
  /** Of a kill, when every one of its failures is known. */
  failures?: KillingFailure[];
}

/** All but `unsteady` comes from tests whose values were the same in two unmutated runs. */
export interface RecordedValues {
  /** The tests that reach the mutant and give evidence. */
  steady: TestCase[];
  unsteady: { test: TestCase; chance?: string }[];
  /** An assertion that was handed another value, and passed. */
  observation?: {
    /** Absent among concurrent tests, where only the assertion's place is known. */
    test?: TestCase;
    assertion: NonNullable<Evidence['assertion']>;
    before: string;
    after: string;
    bothSides: boolean;
  };
  /** A test that made more or fewer assertions, and passed. */
  assertions?: { test: TestCase; before: number; after: number };
  /** Each value that the probe saw with no mutant on, or relation if it is a comparison's, with a test that saw it. */
  seen: Map<string, TestCase>;
  operands: (OperandSample & { test: TestCase })[];
  /** A value at the probe that the mutant changed. */
  change?: ValueChange;
  /** A result of the mutant's function that it changed. */
  result?: ValueChange;
}

/** A side is absent where the code threw, or ran less often. */
export interface ValueChange {
  test: TestCase;
  before?: string;
  after?: string;
}

export interface NearestCoverage {
  nearestTest?: string;
  runs: 'nothing' | 'file' | 'function';
}

export interface KillingFailure extends Pick<Failure, 'kind' | 'by' | 'message'> {
  test: TestCase;
  assertion?: Evidence['assertion'];
  /** Its test is not deterministic. */
  random?: { chance?: string };
  /** Its assertion compares two outputs of the mutated file. */
  agreement: boolean;
  /** The declared owners of the mutated code, if its test is not among them. */
  owners?: string[];
}
