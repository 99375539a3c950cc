import {
  componentIn,
  ignoreComments,
  isFunction,
  nameNodeOf,
  ParseRefusal,
  parseSource,
  qualifiedName,
  textOf,
  walk,
  withoutMarkup,
  type ParsedSource,
  type SyntaxProblem,
} from '../../syntax';
import { digest, Lines, type Range } from '../../text';
import { samplesOf } from '../duplicates/winnowing';
import { pack, tokensOf, type Tokens } from '../duplicates/tokens';
import { classesIn } from './decorator-metadata';
import { exportsOf, onlyReExports } from './exports';
import { guessImports, importsIn, type Import, type ImportKind } from './imports';
import { IndexedSource } from './indexed-source';
import { hashOf, unformatted } from './similarity';
import { isNestedTooDeep, MOST_NESTING } from './nesting';
import { findViolations, type FileViolations } from './violations';
import type { TextRule } from './text-rule';

type StoredImport = [
  specifier: string,
  kind: ImportKind,
  line: number,
  column: number,
  names?: string[],
  inMetadata?: string[],
];

/** The part of an analysis that every check loads for every file. Keep it small. */
export interface FileSummary {
  /** Why the rules cannot read it. */
  problem?: string;
  /** The problem is not in the file's content, so another try may succeed. */
  isTransient?: boolean;
  imports: StoredImport[];
  /** `digest` and `bytes` are of the text with `\n` line ends. */
  digest?: string;
  bytes?: number;
  /** The winnowing samples, packed, by which duplicates are found. */
  samples?: string;
  onlyReExports?: true;
  classes?: string[];
  ignores?: { names: string[]; range: Range }[];
}

/** The part of an analysis that a check loads only for the files that it reports on. */
export interface FileDetails extends FileViolations {
  /** A digest that reformatting does not change. */
  unformatted?: string;
  /** Each name outside function bodies, with the size of its function. */
  symbols: [name: string, weight: number][];
  /** With a hash of each signature. Absent if it does not parse. */
  exports?: [name: string, signature: number, range: Range][];
  /** Only if it does not parse: a hash of each line. */
  lines?: number[];
}

export interface Analysis {
  summary: FileSummary;
  details: FileDetails;
  tokens?: Tokens;
}

const TOO_DEEP = `nested more than ${MOST_NESTING} levels deep`;

export function unreadable(problem: string, isTransient = false): Analysis {
  return {
    summary: { problem, isTransient, imports: [] },
    details: { violations: [], sketches: [], symbols: [] },
  };
}

/** The result is cached by content, so `file` is used only to choose the dialect. */
export function analyse(file: string, written: string, rules: readonly TextRule[]): Analysis {
  const text = written.replace(/\r\n?/g, '\n');
  const indexed = indexSource(file, text, { withTokens: true });
  if (indexed instanceof ParseRefusal && indexed.isTooDeep)
    return unreadable(`It is ${TOO_DEEP}. Flatten it, or exclude it.`);
  const whole = { digest: digest(text), bytes: Buffer.byteLength(text) };
  if (indexed instanceof ParseRefusal) return unparsed(file, text, indexed, rules, whole);
  const { source } = indexed;
  const tokens = tokensOf(indexed);
  const [ignores, classes] = [ignoresIn(source), classesIn(indexed)];
  return {
    tokens,
    summary: {
      ...whole,
      imports: importsIn(indexed).map((one) => store(source.lines, one)),
      samples: pack(Int32Array.from(samplesOf(tokens.hashes), ({ hash }) => hash)),
      onlyReExports: onlyReExports(source) || undefined,
      classes: classes.length > 0 ? classes : undefined,
      ignores: ignores.length > 0 ? ignores : undefined,
    },
    details: {
      ...findViolations(indexed, rules),
      unformatted: digest(unformatted(text)),
      symbols: symbolsIn(source),
      exports: exportsOf(indexed.uncommented).map(({ name, signature, span }) => [
        name,
        hashOf(signature),
        source.lines.rangeOf(span),
      ]),
    },
  };
}

/** Kept because one text is parsed up to three times in a row: for findings, for facts, and with types. */
let latest: IndexedSource | undefined;

export function indexSource(
  file: string,
  text: string,
  { withTokens = false } = {},
): IndexedSource | ParseRefusal {
  if (!withTokens && latest?.source.file === file && latest.source.text === text) return latest;
  latest = undefined;
  const tooDeep = (): ParseRefusal =>
    new ParseRefusal(file, { offset: 0, reason: `it is ${TOO_DEEP}` }, true);
  if (isNestedTooDeep(withoutMarkup(text, componentIn(file, text)))) return tooDeep();
  try {
    return (latest = new IndexedSource(parseSource(file, text, { lenient: true, withTokens })));
  } catch (error) {
    if (!(error instanceof ParseRefusal)) throw error;
    return error.isTooDeep ? tooDeep() : error;
  }
}

/** For a text that is not parsed: the rules get the text, the errors and an empty program. */
export function withoutSyntax(file: string, text: string, errors: SyntaxProblem[]): IndexedSource {
  const component = componentIn(file, text);
  return new IndexedSource({ ...parseSource(file, ''), text, lines: new Lines(text), component, errors });
}

function unparsed(
  file: string,
  text: string,
  { problem }: ParseRefusal,
  rules: readonly TextRule[],
  whole: Partial<FileSummary>,
): Analysis {
  const empty = withoutSyntax(file, text, [problem]);
  const { lines, component } = empty.source;
  const { line, column } = lines.positionAt(problem.offset);
  return {
    summary: {
      ...whole,
      problem: `It does not parse at ${line}:${column}: ${problem.reason}. Correct it, or exclude it.`,
      imports: guessImports(withoutMarkup(text, component)).map((one) => store(lines, one)),
    },
    details: {
      ...findViolations(empty, rules),
      symbols: [],
      lines: [...new Set(text.split('\n').map((one) => hashOf(unformatted(one))))],
    },
  };
}

function store(lines: Lines, { specifier, kind, span, names, inMetadata }: Import): StoredImport {
  const { line, column } = lines.positionAt(span.start);
  if (inMetadata) return [specifier, kind, line, column, names, inMetadata];
  return names.length > 0 ? [specifier, kind, line, column, names] : [specifier, kind, line, column];
}

/** An ignore comment also covers the comments between it and its statement, as those can be findings too. */
function ignoresIn(source: ParsedSource): NonNullable<FileSummary['ignores']> {
  const { lines } = source;
  return ignoreComments(source).flatMap(({ line, names, reason, covers }) => {
    if (!reason || !covers) return [];
    const standsAlone = /^\s*\/\//.test(lines.textOf(line));
    const from = lines.offsetAt({ line: standsAlone ? line : line + 1, column: 1 });
    return { names, range: lines.rangeOf({ start: Math.min(from, covers.start), end: covers.end }) };
  });
}

function symbolsIn(source: ParsedSource): FileDetails['symbols'] {
  const symbols = new Map<string, number>();
  walk(source.program, (path) => {
    const isCode = isFunction(path.node);
    if (!isCode && (path.node.type === 'ObjectProperty' || !nameNodeOf(path.node))) return true;
    const name = qualifiedName(source, path);
    symbols.set(
      name,
      (symbols.get(name) ?? 0) + (isCode ? unformatted(textOf(source, path.node)).length : 0),
    );
    return !isCode;
  });
  return [...symbols];
}
