import type { CheckView } from '../git';
import type { Range } from '../text';

/** A hint does not block. */
export type Severity = 'error' | 'warning' | 'hint';

export interface RuleSetting {
  severity: Severity;
  limit: number;
  appliesTo: (file: string) => boolean;
}

/** Both sides of a check use the same settings. */
export interface Settings {
  /** The rules that are on, by id. */
  rules: ReadonlyMap<string, RuleSetting>;
  types: boolean;
  /** By the config, or as vendored or generated code. */
  isExcluded: (file: string) => boolean;
  documents: { document: string; sources: string[] }[];
}

/** Paths are root-relative, with `/`. */
export interface CodeLocation {
  path: string;
  range: Range;
}

/** The range of a finding about a whole file. */
export const FILE_START: Range = { start: { line: 1, column: 1 }, end: { line: 1, column: 1 } };

export interface Finding extends CodeLocation {
  rule: string;
  severity: Severity;
  /** What was seen. */
  message: string;
  /** What to do. */
  help: string;
  /** Stays the same when the finding moves within its file. */
  fingerprint: string;
  introduced: boolean;
  /** The other copy of a duplicate, or the other imports of a cycle. */
  related?: (CodeLocation & { message: string })[];
  fix?: { title: string; range: Range; text: string };
  /** Present only if the request asked for excerpts. */
  excerpt?: Excerpt;
}

/** The line that a finding starts on, in three parts. */
export interface Excerpt {
  before: string;
  flagged: string;
  after: string;
}

export interface CoverageGap {
  path: string;
  reason: string;
  /** Whether it makes the check incomplete. */
  required: boolean;
}

export interface Impact {
  path: string;
  importers: string[];
  /** How many modules import it, directly or through others. */
  affected: number;
}

export interface CheckResult {
  status: 'clean' | 'findings' | 'incomplete';
  view: CheckView['kind'];
  /** The commits that were compared. A side that is not a commit has none. */
  commits: { before?: string; after?: string };
  findings: Finding[];
  /** The number of findings that ignore comments hide. */
  ignored: number;
  coverage: { filesConsidered: number; filesCovered: number; gaps: CoverageGap[] };
  impact?: Impact[];
}

/** For each file, the number of its importers and its ignore comments. */
export type Census = { path: string; importers: number; ignores: { names: string[]; range: Range }[] }[];

export interface FunctionMetrics {
  name: string;
  range: Range;
  lines: number;
  parameters: number;
  nesting: number;
  cyclomatic: number;
}

export interface FileMetrics {
  lines: number;
  functions: FunctionMetrics[];
}

export type MarkerTag = 'implements' | 'verifies' | 'documents' | 'deviates' | 'informs';

export interface Marker {
  tag: MarkerTag;
  uri: string;
  reason: string | null;
  /** The declaration that the comment belongs to. */
  symbol: string | null;
  line: number;
}

export type EscapeKind = 'any' | 'cast' | 'non-null' | 'ts-ignore' | 'ts-nocheck' | 'ts-expect-error';

/** These field names are part of the line protocol. */
export type Fact =
  | { fact: 'file_metrics'; lines: number }
  | { fact: 'ts_unsafe'; kind: EscapeKind; line: number; reason: string | null }
  | { fact: 'import'; to_path: string; line: number }
  | {
      fact: 'item';
      kind: string;
      symbol: string;
      line: number;
      is_exported: boolean;
      has_doc_example: boolean;
    };
