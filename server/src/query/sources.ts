// What a query may read. Paths are root-relative. Whatever cannot be read is refused with its cause.
import type { Config } from '../config';
import type { Position, Range } from '../text';

export interface QuerySources {
  /** With symbolic links resolved. */
  root: string;
  /** The defaults, if the project's config is not valid. */
  config: Config;
  problem?: { cause: string };
  /** The state at a commit or, without one, of the saved files. */
  stateAt(commit?: string): Promise<ProjectState>;
}

/** The project at one moment. Nothing here runs a test, or checks anything out. */
export interface ProjectState {
  commit?: string;
  /** A digest of its code, configs and documents. */
  content: string;
  files: ReadonlySet<string>;
  /** Whether it is in a language that the rules read. */
  isChecked(file: string): boolean;
  /** In a language other than JavaScript and TypeScript, only the functions. */
  declarationsIn(file: string): Promise<Declaration[]>;
  mutant(id: string): Promise<{ path: string; range: Range } | undefined>;

  /** A digest of what types depend on besides this state: the compilers and the packages that are installed. */
  installed(): Promise<string>;
  signatureAt(file: string, at: Position): Promise<Signature | undefined>;
  typesOf(file: string): Promise<FileTypes>;

  /** The findings in this state alone, with no comparison to an earlier one. */
  findings(): Promise<RuleResults>;
  /** The same as `check` prints them for the worktree, where a fingerprint follows its file through a rename. */
  findingsSinceHead(): Promise<RuleResults>;
  metricsOf(files: string[]): Promise<Map<string, Metrics>>;
  graph(): Promise<Map<string, { imports: Import[]; problem?: string }>>;
  namesOf(file: string): Promise<ModuleNames>;

  /** Includes only the files whose stored verdicts are valid for this state. */
  verdictsOn(files: string[]): Promise<Map<string, StoredVerdicts>>;
  /** The last review of exactly this content. */
  review(): Promise<LoggedReview | undefined>;
}

export interface Declaration {
  /** `total`, `Cart`, `Cart.add`, `Cart.get size`. */
  name: string;
  nameAt: Position;
  /** Several for overloads, and for a name that is both a value and a type. */
  ranges: Range[];
}

export interface Signature {
  compiler: string;
  signature: string;
  overloads: string[];
  members: { name: string; type: string }[];
  documentation: string;
}

export interface FileTypes {
  compiler: string;
  exports: { name: string; kind: string; type: string }[];
  brands: { name: string; base: string; heuristic: boolean }[];
  diagnostics: { range: Range; code: number; category: string; message: string }[];
}

export interface Finding {
  path: string;
  range: Range;
  rule: string;
  severity: string;
  message: string;
  help: string;
  fingerprint: string;
}

export interface RuleResults {
  findings: Finding[];
  notCovered: { path: string; reason: string }[];
}

interface Metrics {
  lines: number;
  functions: {
    name: string;
    range: Range;
    lines: number;
    parameters: number;
    nesting: number;
    cyclomatic: number;
  }[];
}

interface Import {
  specifier: string;
  range: Range;
  /** Absent for a package, and for what does not resolve. */
  target?: string;
  kind: string;
}

export interface ModuleNames {
  /** The imported names, by specifier. A module that is imported whole anywhere in the file is left out. */
  imports: Map<string, string[]>;
  /** Each export, with the name that it has in the file. */
  exports: [exported: string, local: string][];
  /** The specifiers of its `export *`. */
  starExports: string[];
}

export interface StoredVerdicts {
  verdicts: StoredVerdict[];
  /** The functions with a mutant that no run got to. The empty name is the code outside all functions. */
  leftOut: string[];
}

interface StoredVerdict {
  id: string;
  symbol: string;
  range: Range;
  change: string;
  status: string;
  gap?: { class: string; directive: string };
}

interface LoggedReview {
  /** The time of the first of a series of reviews with this result. */
  time: string;
  verdict: string;
  why: string;
  gaps: { id: string; severity: string }[];
}
