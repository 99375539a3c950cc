import { parse, type ParseError, type ParserOptions, type ParserPlugin } from '@babel/parser';
import type { Comment, Node, Program } from '@babel/types';
import { frameworkOf, isDeclarationFile, isTypeScriptFile, type Framework } from '../files';
import { messageOf, Refusal } from '../refusal';
import { Lines, type Span } from '../text';
import { componentIn, type Component } from './component';

export interface ParsedSource {
  /** Root-relative, with `/`. */
  file: string;
  text: string;
  lines: Lines;
  isTypeScript: boolean;
  /** For a component, `program` holds the statements of all its scripts, at their places in `text`. */
  component?: Component;
  /** Parentheses are nodes of their own, so a node's span is always a whole piece of text. */
  program: Program;
  comments: Comment[];
  /** The errors that the parser recovered from. There are none unless it was lenient. */
  errors: SyntaxProblem[];
}

export interface SyntaxProblem {
  offset: number;
  reason: string;
}

export class ParseRefusal extends Refusal {
  constructor(
    place: string,
    readonly problem: SyntaxProblem,
    /** The parser ran out of stack, which says nothing about the syntax. */
    readonly isTooDeep: boolean,
  ) {
    super(`${place} does not parse: ${problem.reason}.`, 'Correct the syntax there.');
  }
}

/**
 * Throws a `ParseRefusal` if the text does not parse. `lenient` accepts any tree that the parser recovers, such as
 * `await` outside an async function, which the compiler does not treat as a syntax error.
 */
export function parseSource(file: string, text: string, { lenient = false } = {}): ParsedSource {
  const lines = new Lines(text);
  // The parser backtracks by throwing, and capturing a stack each time is slow.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    const component = componentIn(file, text);
    const dialect = component?.dialect ?? dialectOf(file);
    const options = { ...OPTIONS, plugins: pluginsFor(dialect) };
    const { program, comments, errors } = component
      ? parseScripts(text, component, options)
      : parseWhole(text, dialect, options);
    const real = (errors ?? []).filter((error) => !TOLERATED.has(error.reasonCode));
    if (real[0] && !lenient) throw real[0];
    return {
      file,
      text,
      lines,
      isTypeScript: dialect !== 'js',
      component,
      program,
      comments: comments ?? [],
      errors: real.map(problemOf),
    };
  } catch (error) {
    const problem = problemOf(error);
    const { line, column } = lines.positionAt(problem.offset);
    throw new ParseRefusal(`${file}:${line}:${column}`, problem, error instanceof RangeError);
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

type Tree = Pick<ReturnType<typeof parse>, 'program' | 'comments' | 'errors'>;

function parseWhole(text: string, dialect: Dialect, options: ParserOptions): Tree {
  const first = parse(text, { ...options, sourceType: 'unambiguous' });
  // The parser reads a script as a module first, and keeps the errors of strict mode that it recovered from.
  const isLoose = first.errors?.length && first.program.sourceType === 'script' && dialect === 'js';
  return isLoose ? parse(text, { ...options, sourceType: 'script' }) : first;
}

/** Each script is parsed alone, so that what one leaves open does not run on into the next. */
function parseScripts(text: string, { scripts }: Component, options: ParserOptions): Tree {
  const trees = scripts.map(({ start, end, isClosed }) => {
    if (!isClosed) throw new UnclosedScript(start);
    return parse(text.slice(start, end), { ...options, sourceType: 'module', startIndex: start });
  });
  return {
    program: {
      type: 'Program',
      sourceType: 'module',
      start: 0,
      end: text.length,
      body: trees.flatMap(({ program }) => program.body),
      directives: trees.flatMap(({ program }) => program.directives),
    },
    comments: trees.flatMap(({ comments }) => comments ?? []),
    errors: trees.flatMap(({ errors }) => errors ?? []),
  };
}

class UnclosedScript extends Error {
  constructor(readonly offset: number) {
    super('This `<script>` has no `</script>`');
  }
}

type Dialect = 'tsx' | 'dts' | 'ts' | 'js' | Framework;

/** Two files with the same text and dialect parse alike. */
export function dialectOf(file: string): Dialect {
  const framework = frameworkOf(file);
  if (framework) return framework;
  if (file.endsWith('.tsx')) return 'tsx';
  return isDeclarationFile(file) ? 'dts' : isTypeScriptFile(file) ? 'ts' : 'js';
}

function problemOf(error: unknown): SyntaxProblem {
  const reason = messageOf(error).replace(/\.? \(\d+:\d+\)$/, '');
  if (error instanceof UnclosedScript) return { offset: error.offset, reason };
  return { offset: isParseError(error) ? error.loc.index : 0, reason };
}

export function spanOf(node: Node | Comment): Span {
  return { start: node.start ?? 0, end: node.end ?? 0 };
}

export function textOf(source: ParsedSource, node: Node): string {
  const { start, end } = spanOf(node);
  return source.text.slice(start, end);
}

const OPTIONS: ParserOptions = {
  errorRecovery: true,
  attachComment: false,
  createParenthesizedExpressions: true,
  createImportExpressions: true,
  allowReturnOutsideFunction: true,
  allowUndeclaredExports: true,
};

/** Valid TypeScript that the parser objects to: parameter decorators, and names shared by merged declarations. */
const TOLERATED = new Set(['UnsupportedParameterDecorator', 'VarRedeclaration', 'DuplicateExport']);

function pluginsFor(dialect: Dialect): ParserPlugin[] {
  const common: ParserPlugin[] = [
    'decorators',
    'decoratorAutoAccessors',
    'deferredImportEvaluation',
    'deprecatedImportAssert',
  ];
  if (dialect === 'tsx') return [...common, 'typescript', 'jsx'];
  return [...common, dialect === 'js' ? 'jsx' : ['typescript', { dts: dialect === 'dts' }]];
}

function isParseError(error: unknown): error is ParseError {
  return error instanceof SyntaxError && 'reasonCode' in error;
}
