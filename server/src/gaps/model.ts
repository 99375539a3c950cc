import type { Range, Span } from '../text';

/** One span of source and its replacement text. */
export interface Mutant {
  /** Made of file, symbol, text and order among identical ones, so it outlives edits elsewhere. */
  id: string;
  /** Root-relative, with `/`, as is every path in this file. */
  file: string;
  /** The enclosing top-level function or method; empty outside any. */
  symbol: string;
  operator: string;
  span: Span;
  location: Range;
  /** Put in place of `span`, it gives exactly the program that is judged. */
  replacement: string;
  /** The change in one short line, such as `> → >=`. */
  label: string;
}

export interface TestCase {
  file: string;
  /** The place in the file's tree of suites, such as `2.0`. Names can repeat; this cannot. */
  position: string;
  /** The names of the enclosing suites, then the test's own. */
  titles: string[];
}

export type Status =
  'Killed' | 'Timeout' | 'Survived' | 'NoCoverage' | 'CompileError' | 'Ignored' | 'Pending';

export interface Verdict {
  status: Status;
  /** Always there for `Ignored` and `Pending`; for a detected mutant, the failure. */
  reason?: string;
  /** The tests that run the mutant. Empty where that could not be measured. */
  coveredBy: TestCase[];
  killedBy?: TestCase;
  /** It is `Pending` only because the run ended first. */
  isUnjudged?: true;
  /** On every `Survived` and `NoCoverage` mutant, on a weak kill, and on the user's own that does not apply. */
  gap?: Gap;
  /** The config accepts it, so it is `Ignored`. This is what the tests made of it. */
  accepted?: Pick<Verdict, 'status' | 'reason'> & {
    gap: Gap;
    /** The config names another file, which no longer holds this code. */
    hasMoved?: boolean;
  };
}

export const MINOR_KINDS = ['logging', 'timeout', 'development', 'capacity', 'exhaustiveness'] as const;

/** Why few would write a test for a gap. */
export type Minor = (typeof MINOR_KINDS)[number];

export const STAKES = ['rejection', 'error-text', 'shortcut', 'blank-default', 'mistyped-input'] as const;

/** What a gap's code is for, where that makes a fault in it more or less serious. */
export type Stake = (typeof STAKES)[number];

export interface Gap {
  class: string;
  /** What was seen, then the one next step. The project's own text in it stands between backticks. */
  directive: string;
  /** That step alone, in a few words. */
  step: string;
  evidence: Evidence;
  witness?: Witness;
  minor?: Minor;
  stake?: Stake;
  /** Mutants with the same one are one gap. */
  cause?: string;
  /** The ids of the mutants that take this one's code away, the outermost first. If one survives, it stands for this. */
  removedBy?: string[];
  /** Names the mutant in `gaps.accepted`. */
  key?: string;
}

/** A call on which the code and its mutant differ. All three are source text. */
export interface Witness {
  /** Its last line gives the value. Any lines before that lead up to it. */
  call: string;
  /** A value, or a `throw`. */
  original: string;
  mutated: string;
}

/** What a directive was made from. Each class fills in its own part. Values are printed with their type. */
export interface Evidence {
  /** The test that the directive is about. With no titles, the loading of its file. */
  test?: TestCase;
  /** Where to add a test, when none runs the code. */
  testFile?: string;
  call?: string;
  assertion?: { matcher: string; file?: string; line?: number; column?: number };
  /** A value without the mutant, and with it. */
  before?: string;
  after?: string;
  operands?: { left: string; right: string }[];
  /** The only outcome that a condition had. */
  outcome?: boolean;
  chance?: string;
  proof?: string;
  error?: string;
  owners?: string[];
  matches?: number;
  /** Only a fresh run could judge the mutant, and that records no values. */
  unmeasured?: boolean;
}

/**
 * Why a verdict may not hold: an edit to its function or to other code of its file, a run that has not got to it, tests
 * that have yet to agree, or a change to another file.
 */
export type Staleness =
  { kind: 'function' | 'module' | 'waiting' | 'provisional' } | { kind: 'input'; file: string };

export interface JudgedMutant extends Mutant, Verdict {
  /** Never stored: it is set when a stored verdict is placed in the present text. */
  stale?: Staleness;
}

/** `// @owns src/cart.ts#total` in a test file. */
export interface Ownership {
  test: string;
  /** A file or a folder. */
  path: string;
  /** Absent for all that is in it. */
  symbols?: string[];
}

export interface FileResult {
  /** The text that the verdicts are true for. */
  source: string;
  /** In source order. A run on part of a file leaves the other mutants out. */
  mutants: JudgedMutant[];
  /** The names of all its functions, judged or not. */
  symbols: string[];
  /** How many mutants each function has, judged or not. The empty name is the code outside all functions. */
  mutantCounts: [symbol: string, count: number][];
  /** The digest of every other file that the verdicts depend on: tests, what they load, configs. */
  inputs: Record<string, string>;
}

/** A source file that a run was to judge, and has no results for. */
export interface LeftOutFile {
  file: string;
  reason: string;
}

/** A test that fails with no mutant, and so counts for none. With no titles, its whole file. */
export interface SetAsideTest extends Pick<TestCase, 'file' | 'titles'> {
  message: string;
  isFlaky: boolean;
  /** A line for the terminal that runs it. */
  replay: string;
}

export interface GapResults {
  /** In the last run. */
  setAside?: SetAsideTest[];
  /** The globs of the only test files that counted. */
  tests?: string[];
  files: Record<string, FileResult>;
  leftOut: LeftOutFile[];
  /** For every file that looked like a test, a digest of its imports. One more import could close any gap. */
  testFiles: Record<string, string>;
  ownerships: Ownership[];
  /** Every source file that there was, judged or not, to tell new code from code that was only left out. */
  sourceFiles: string[];
  /** Where these are one part of a run. */
  shard?: Shard;
  /** Stale results that no run has replaced yet, the latest first. A function has results in one place only. */
  earlier?: ResultSet[];
}

export type ResultSet = Pick<GapResults, 'files' | 'testFiles'>;

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
  /** A digest of what all the shards together are to judge. */
  work: string;
  complete: boolean;
}

/** A file or folder, or some lines or a function of a file. */
export interface Target {
  path: string;
  lines?: { from: number; to: number };
  symbol?: string;
  /** Whichever of these are still there, by their full names; the empty one is the code outside all functions. */
  symbols?: string[];
}

export interface GapRequest {
  /** None means every source file. */
  targets: Target[];
  /** Of those, only what has changed since this git revision, or has lost a test. */
  since?: string;
  shard?: Pick<Shard, 'index' | 'count'>;
  /** Type-checks the survivors. A missing compiler gets a note only where it is `expected`. */
  types?: 'expected' | 'if-installed';
  /** Judges this mutant alone, and checks the verdict in a fresh run. */
  mutantId?: string;
  /** Checks every verdict again in a fresh run. */
  verify?: boolean;
  /** Takes no verdict from the cache. */
  fresh?: boolean;
  /** Starts the runner even if the cache has every verdict, so that the next run finds it warm. */
  warmUp?: boolean;
  /** Only the test files that match one of these root-relative globs count. */
  tests?: string[];
  /** Also runs the test files that cannot reach the targets, as a gate must know that they pass. */
  runsAllTests?: boolean;
  /** After the verdicts, looks for a witness of each gap. */
  witnesses?: boolean;
  /** After the verdicts, writes tests that close the gaps, or tries one that is proposed. Neither changes a file. */
  close?: CloseRequest;
  prove?: ProveRequest;
  /** Weak kills are gaps too. */
  strict?: boolean;
  workers?: number;
  /** The name of a runner, in place of the one that would be detected. */
  runner?: string;
  /** A shell command that runs the tests, in place of any runner. */
  command?: string;
  /** The Node program that runs the project's tests. */
  node: string;
  /** Where the reports go, instead of `.ts-oracle/gaps`. */
  out?: string;
}

export interface CloseRequest {
  /** Only the gaps that hold one of these mutants, or only those of this file. */
  ids?: string[];
  file?: string;
  /** For the search. */
  budgetSeconds?: number;
}

export interface ProveRequest {
  /** A test file. It need not exist. */
  file: string;
  text: string;
}

/** One new test. */
export interface ClosedGaps {
  file: string;
  test: string;
  mutants: string[];
}

export interface TestEdit {
  file: string;
  /** Absent for a new file. */
  before?: string;
  after: string;
}

export interface CloseResult {
  closed: ClosedGaps[];
  open: { id: string; reason: string }[];
  edits: TestEdit[];
  diff: string;
}

export interface ProveResult {
  /** On the unmutated code. With any, no mutant was tried. */
  failures: { titles: string[]; message: string }[];
  compileErrors: { line: number; message: string }[];
  /** Of the mutants that were gaps. */
  kills: { id: string; titles: string[] }[];
  reached: string[];
}

/** A gap as it is shown: the mutants that the tests miss for one reason. */
export interface FoldedGap {
  kind: 'survivor' | 'unreached' | 'weak-kill' | 'unapplied';
  span: Span;
  location: Range;
  /** The text at `span`. */
  code: string;
  /** The first one's class and directive stand for all. */
  mutants: [JudgedMutant & { gap: Gap }, ...JudgedMutant[]];
  stale?: Staleness;
  minor?: Minor;
  /** The reason, if the config accepts it. */
  acceptedAs?: string;
}

export interface Progress {
  kind: 'progress';
  phase: 'read' | 'start' | 'baseline' | 'mutants' | 'verify' | 'close';
  done: number;
  total: number;
  /** Of this phase, once its pace is known. */
  secondsLeft?: number;
}

export type GapEvent =
  /** Comes first for each file: what is about to be judged, in which text. */
  | { kind: 'planned'; file: string; source: string; mutants: Mutant[] }
  | Progress
  | { kind: 'baseline'; file: string; tests: number; ms: number }
  | { kind: 'failing'; test: SetAsideTest; wholeError?: string }
  /** The mutant has survived so far, and more tests or the compiler have yet to see it. */
  | { kind: 'provisional'; mutant: JudgedMutant; awaits: 'tests' | 'compiler' }
  | { kind: 'verdict'; mutant: JudgedMutant }
  /** Once for each gap that is worth a test, when its first mutant is known. */
  | { kind: 'gap'; gap: FoldedGap }
  | { kind: 'note'; text: string };

/** What the tests of one package did with no mutant. They are `recalled` where the cache made a run needless. */
export type BaselineOutcome =
  /** `only` lists the test files that are known to pass, unless all are. */
  | { status: 'passing' | 'recalled'; only?: string[] }
  | { status: 'failing' | 'flaky'; cause: string; fix: string; file?: string };

export interface Disagreement {
  mutant: JudgedMutant;
  /** What a fresh run of the test command said. */
  plain: Verdict;
}

export interface GapRun {
  /** What this run judged. After a stop, the mutants that it did not get to are `Pending`. */
  results: GapResults;
  stopped: boolean;
  /** How many of the verdicts came from the cache. */
  cached?: number;
  notes: string[];
  closing?: CloseResult;
  proof?: ProveResult;
  verification?: { checked: number; disagreements: Disagreement[] };
  /** Absolute paths. Absent when the run was stopped before its first verdict. */
  reports?: { results: string; summary: string; page: string };
  /** Against the stored results, for the code that this run judged. Absent if there were none. */
  since?: {
    closed: FoldedGap[];
    added: FoldedGap[];
    /** Files that are not new, and had no results. */ uncompared: number;
  };
}
