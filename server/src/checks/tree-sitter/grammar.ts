import type { SyntaxProblem } from '../../syntax';
import type { Span } from '../../text';
import type { StoredImport } from '../file/analysis';
import type { Node, Tree } from './tree';

export type WrittenImport = Omit<StoredImport, 'range'> & { span: Span };

/** What the nodes of one tree-sitter grammar mean to the rules. */
export interface Grammar {
  /** The path of its WebAssembly. */
  wasm(): string;
  /** What starts a comment to the end of the line. */
  lineComment: string;
  /** Node types. A function has the fields `body` and, unless it is anonymous, `name`. */
  functions: ReadonlySet<string>;
  /** Each is one token, whatever it holds. */
  strings: ReadonlySet<string>;
  /** The name that a class, a module or a variable adds to those of the functions in it. A method may name its own type. */
  scopeOf(node: Node, tree: Tree): string | undefined;
  parametersOf(fn: Node, tree: Tree): number;
  /** It adds a way through its function. */
  isBranch(node: Node, tree: Tree): boolean;
  /** It adds a level of nesting. */
  isBlock(node: Node): boolean;
  /** See `MeasuredFunction`. */
  isSuite?(fn: Node, tree: Tree): boolean;
  /** Documentation that is not a comment. */
  isDocumentation?(node: Node): boolean;
  /** Such as an import: it does not count for a duplicate. */
  mayRepeat(node: Node, tree: Tree): boolean;
  importsIn(tree: Tree): WrittenImport[];
  /** An error that the grammar accepts. */
  problemAt?(node: Node, tree: Tree): SyntaxProblem | undefined;
  /** A file may be one expression, for another to include. This makes a statement of it. */
  expressionEnd?: string;
  /** Valid syntax that the grammar lacks, each with a text of the same length that it has. Used only if it objects. */
  rewrites: [pattern: RegExp, replace: (match: string) => string][];
}

export function blank(match: string): string {
  return match.replace(/[^\n]/g, ' ');
}

/** Makes a keyword a plain name. */
export function asName(match: string): string {
  return match.toUpperCase();
}
