// What is cached of a file, in parts, so that a check loads and computes only what its answer needs.
import { digest, type Range } from '../../text';
import { pack, type Tokens } from '../duplicates/tokens';
import { samplesOf } from '../duplicates/winnowing';
import type { Code } from './code';
import type { ImportKind } from './imports';
import { hashOf, unformatted } from './similarity';
import type { TextRule } from './text-rule';
import { findViolations, type FileViolations } from './violations';

/** What a check knows of every file in a language that the change touches. Keep it small. */
export interface FileOutline {
  /** Why nothing of it is known. */
  problem?: string;
  /** The problem is not in the file's content, so another try may succeed. */
  isTransient?: boolean;
  /** Only its imports count. */
  isGenerated?: true;
  /** What it imports, in any way. */
  specifiers: string[];
  /** `digest` and `bytes` are of the text with `\n` line ends. */
  digest?: string;
  bytes?: number;
  /** The winnowing samples, packed, by which duplicates are found. */
  samples?: string;
}

export interface StoredImport {
  specifier: string;
  kind: ImportKind;
  range: Range;
  names?: string[];
  inMetadata?: string[];
  /** What a message calls it, if not its specifier. */
  shown?: string;
  /** The program expects that its target may be missing. */
  isOptional?: boolean;
  /** What the text asks of a build that has it, as its language's `buildChoices` read it. */
  condition?: string;
}

/** What only a parser can tell of a file's place in the import graph. */
export interface FileSummary {
  /** Why the rules cannot read it, or a part of it. */
  problem?: string;
  /** The rules have read all but the part that has the problem. */
  isPartlyRead?: boolean;
  imports: StoredImport[];
  onlyReExports?: true;
  classes?: string[];
  ignores?: { names: string[]; range: Range }[];
}

/** What a check loads only for the files that it reports on. */
export interface FileDetails extends FileViolations {
  /** A digest that reformatting does not change. */
  unformatted?: string;
  /** Each name outside function bodies, with the size of its function. */
  symbols: [name: string, weight: number][];
  /** With a hash of each signature. Only for JavaScript and TypeScript that parses. */
  exports?: [name: string, signature: number, range: Range][];
  /** Only if some of it was not parsed: a hash of each line. */
  lines?: number[];
  /** See `Code`. */
  mayBeValid?: boolean;
}

export interface Analysis {
  outline: FileOutline;
  summary: FileSummary;
  details: FileDetails;
  tokens: Tokens;
}

/** A text as its language's parser has read it. */
export interface Parsed extends Pick<FileDetails, 'symbols' | 'exports'> {
  code: Code;
  summary: FileSummary;
  tokens: Tokens;
  /** By default, those of the summary's imports. */
  specifiers?: string[];
}

export type Unread = Omit<FileOutline, 'specifiers'> & { imports?: StoredImport[] };

export function withoutAnalysis({ imports = [], ...why }: Unread): Analysis {
  return {
    outline: { ...why, specifiers: imports.map(({ specifier }) => specifier) },
    summary: { problem: why.problem, imports },
    details: { violations: [], sketches: [], symbols: [] },
    tokens: { hashes: new Int32Array(), places: new Int32Array(), bodies: new Int32Array() },
  };
}

export function outlineOf(text: string, specifiers: string[], hashes: Int32Array): FileOutline {
  return {
    digest: digest(text),
    bytes: Buffer.byteLength(text),
    specifiers: [...new Set(specifiers)],
    samples: pack(Int32Array.from(samplesOf(hashes), ({ hash }) => hash)),
  };
}

export function analysisOf(parsed: Parsed, rules: readonly TextRule[]): Analysis {
  const {
    code,
    summary,
    tokens,
    specifiers = summary.imports.map(({ specifier }) => specifier),
    ...details
  } = parsed;
  const { text } = code;
  const lineHashes = (): number[] => [...new Set(text.split('\n').map((line) => hashOf(unformatted(line))))];
  return {
    outline: outlineOf(text, specifiers, tokens.hashes),
    summary,
    tokens,
    details: {
      ...details,
      mayBeValid: code.mayBeValid,
      ...findViolations(code, rules),
      ...(summary.problem === undefined
        ? { unformatted: digest(unformatted(text)) }
        : { lines: lineHashes() }),
    },
  };
}
