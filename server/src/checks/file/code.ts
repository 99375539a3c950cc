// What the rules that serve every language know of one text.
import type { SyntaxProblem } from '../../syntax';
import type { Lines, Span } from '../../text';
import type { FunctionMetrics } from '../model';
import type { IndexedSource } from './indexed-source';

export type Metric = keyof Omit<FunctionMetrics, 'name' | 'range'>;

export interface Code {
  text: string;
  lines: Lines;
  errors: readonly SyntaxProblem[];
  /** Its parser objects to it, but may only lack some of the language's syntax. */
  mayBeValid?: boolean;
  /** Of JavaScript and TypeScript, for the rules that read only those. */
  syntax?: IndexedSource;
  /** The text with its comments blanked out. */
  uncommented(): string;
  /** In the order of the text. docs/rules.md says how each construct counts. */
  functions(): readonly MeasuredFunction[];
  /** `isMeasured` is for a finding about the size of what the span holds. */
  surroundingsOf(span: Span, isMeasured: boolean): Surroundings;
}

export interface MeasuredFunction extends Record<Metric, number> {
  span: Span;
  /** It lists tests, so each new test makes it longer. */
  isSuite(): boolean;
  label(): FunctionLabel;
}

export interface FunctionLabel {
  name: string;
  /** Tells it from the other functions in its top-level symbol. */
  code: string;
  /** What to underline. */
  focus: Span;
}

export interface Surroundings {
  /** The name of the top-level function, member or declaration around a span. Empty if there is none. */
  symbol: string;
  /** The code of that symbol. */
  holder?: Span;
  /** The code that a finding moves with: a measured function's body, and otherwise its statement or member. */
  context?: Span;
  /** The chain of casts that the span is part of. */
  cast?: Span;
}
