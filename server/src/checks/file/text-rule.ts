import type { TypeFacts } from '../../syntax';
import type { Edit, Span } from '../../text';
import type { Code } from './code';
import type { IndexedSource } from './indexed-source';

export interface ReportMessage<MessageId extends string = string> {
  messageId: MessageId;
  /** Fills the `{names}` in the message and its help. */
  data?: Record<string, string>;
  /** The value that exceeds the limit. It fills `{measure}`, and the finding counts as introduced when it grows. */
  measure?: number;
}

/** What a rule that reads one file's text returns. */
export interface Report<MessageId extends string = string> extends ReportMessage<MessageId> {
  /** The flagged code. */
  span: Span;
  /** What to underline instead if that code takes several lines. */
  focus?: Span;
  /** What stands for the flagged code in the fingerprint. By default, its text. */
  code?: string;
  /** A vanished and a new violation in the same symbol count as one if this key is equal. */
  looseKey?: string;
  /** For a measure that formatting can change: the size of the unformatted code, which must grow too. */
  weight?: number;
  fix?: Edit & { title: string };
}

/** The part of a rule that reads one file's text, with the limit that is in effect. */
export interface TextRule<MessageId extends string = string> {
  id: string;
  limit: number;
  /** For JavaScript and TypeScript. It must not look at the file's path: what it finds is cached by content. */
  check?(file: IndexedSource, given: { limit: number; types?: TypeFacts }): Report<NoInfer<MessageId>>[];
  /** The same, for every language. */
  checkCode?(code: Code, given: { limit: number }): Report<NoInfer<MessageId>>[];
}
