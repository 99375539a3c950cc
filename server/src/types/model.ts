// What the type engine answers with. Paths are absolute, with `/`.
import type { TypedFile } from '../syntax';
import type { Range } from '../text';

/** A `typescript` package that a project has installed. */
export type Installation =
  | { kind: 'folder'; home: string; version: string }
  /** Yarn Plug'n'Play: only its `loader` knows what `typescript` means in the package `from`. Each install writes it anew. */
  | { kind: 'pnp'; loader: string; from: string; stamp: string };

export interface FileRange {
  file: string;
  range: Range;
}

export interface CompilerDiagnostic extends FileRange {
  code: number;
  category: 'error' | 'warning' | 'suggestion' | 'message';
  message: string;
  unused: boolean;
  related: (FileRange & { message: string })[];
}

/** The compiler version and the config that apply to a file. */
interface CompilerSetUp {
  version: string;
  /** Absent when no config applies, and defaults are used. */
  config?: string;
  /** With these, other answers may be wrong. */
  configDiagnostics: CompilerDiagnostic[];
}

export interface RootSetUp extends CompilerSetUp {
  rootFiles: number;
}

export interface Diagnosed extends CompilerSetUp {
  /** Whether the config includes the file. If not, only its options are used. */
  included: boolean;
  /** As with `tsc`, a file with syntax errors has only those. */
  diagnostics: CompilerDiagnostic[];
  parses: boolean;
}

export interface CheckedFile extends TypedFile {
  /** No config includes the file, so its errors are not listed. */
  isUnchecked?: boolean;
}

export interface Brand {
  name: string;
  base: string;
  /** It is a guess from how the type is written, because the checker could not resolve it. */
  heuristic: boolean;
  /** Absent when no declaration gives it a name. */
  declaration?: FileRange;
}

export interface BrandDetails extends Brand {
  /** The functions that create a value of this brand. */
  makers: (FileRange & { name: string })[];
}

export type SymbolKind =
  | 'const'
  | 'let'
  | 'var'
  | 'parameter'
  | 'function'
  | 'method'
  | 'property'
  | 'class'
  | 'interface'
  | 'type'
  | 'type parameter'
  | 'enum'
  | 'enum member'
  | 'module'
  | 'alias';

export interface ScopeSymbol {
  name: string;
  kind: SymbolKind;
  typeText: string;
}

export interface Scope {
  symbols: ScopeSymbol[];
  brands: (Brand & { exportedBy: string })[];
}

export interface Completion {
  name: string;
  kind: SymbolKind | 'keyword' | 'text';
  typeText: string;
  /** The compiler's rank: lower comes first. */
  sortText: string;
  /** It is a member of a value that may be missing, so the dot before it must become `?.`. */
  needsOptionalChain?: boolean;
  isOptional?: boolean;
  /** Why it is unsafe, as in "returns a promise of any". */
  unsafe?: string;
}

export interface CompletionFilter {
  prefix?: string;
  /** Names must hold these characters in order, in any case, as an editor matches them. */
  typed?: string;
  /** How many names are looked at. */
  max: number;
}

export interface Completions {
  entries: Completion[];
  /** More names matched than were looked at. */
  cut: boolean;
}

export interface DeclarationInfo {
  signature: string;
  /** All signatures, where there are several. */
  overloads: string[];
  /** The public members of a class, an interface or an enum. */
  members: { name: string; type: string }[];
  documentation: string;
}

export interface TypeInfo {
  range: Range;
  signature: string;
  /** The signature, with the number of other overloads. */
  display: string;
  documentation: string;
  brand?: BrandDetails;
}
