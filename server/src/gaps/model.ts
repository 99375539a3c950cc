import type { Range, Span } from '../source';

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
}

export interface Gap {
  class: string;
  directive: string;
  evidence: Record<string, unknown>;
}

export interface JudgedMutant extends Mutant, Verdict {
  /** On every `Survived` and `NoCoverage` mutant. */
  gap?: Gap;
}

export interface FileResult {
  /** The text that the verdicts are true for. */
  source: string;
  /** In source order. A run on part of a file leaves the other mutants out. */
  mutants: JudgedMutant[];
  /** The digest of every other file that the verdicts depend on: tests, what they load, configs. */
  inputs: Record<string, string>;
}

export interface GapResults {
  files: Record<string, FileResult>;
  /** For every file that looked like a test, a digest of its imports. One more import could close any gap. */
  testFiles: Record<string, string>;
}

/** A file or folder, or some lines or a function of a file. */
export interface Target {
  path: string;
  lines?: { from: number; to: number };
  symbol?: string;
}

export interface GapRequest {
  /** None means every source file. */
  targets: Target[];
  /** Judges this mutant alone, and checks the verdict in a fresh runner. */
  mutantId?: string;
  /** Checks every verdict again in a fresh runner. */
  verify?: boolean;
  workers?: number;
  /** The Node program that runs the project's tests. */
  node: string;
  /** Where the reports go, instead of `.ts-oracle/gaps`. */
  out?: string;
}

export type GapEvent =
  /** Comes first for each file: what is about to be judged, in which text. */
  | { kind: 'planned'; file: string; source: string; mutants: Mutant[] }
  | { kind: 'progress'; phase: 'baseline' | 'mutants' | 'verify'; done: number; total: number }
  | { kind: 'verdict'; mutant: JudgedMutant }
  | { kind: 'note'; text: string };

export interface Disagreement {
  mutant: JudgedMutant;
  /** What the plain test command said. */
  plain: Verdict;
}

export interface GapRun {
  /** What this run judged. After a stop, the mutants that it did not get to are `Pending`. */
  results: GapResults;
  stopped: boolean;
  notes: string[];
  verification?: { checked: number; disagreements: Disagreement[] };
  /** Absolute paths. Absent when the run was stopped before its first verdict. */
  reports?: { results: string; summary: string };
}
