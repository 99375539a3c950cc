import type { TypeFacts } from '../../syntax';
import type { Edit, Span } from '../../text';
import type { IndexedSource } from './indexed-source';

export interface ReportMessage<MessageId extends string = string> {
  messageId: MessageId;
  /** Fills the `{names}` in the message and its help. */
  data?: Record<string, string>;
  /** What is over the rule's limit. It fills `{measure}`, and a finding is introduced when it grows. */
  measure?: number;
}

/** Of a rule that reads one file's text. */
export interface Report<MessageId extends string = string> extends ReportMessage<MessageId> {
  /** The flagged code. */
  span: Span;
  /** What to underline instead if that code takes several lines. */
  focus?: Span;
  /** What stands for the flagged code in the fingerprint. By default, its text. */
  code?: string;
  /** A finding that is gone and a new one in the same symbol are one if they agree in this. */
  looseKey?: string;
  /** For a measure that a formatter can change: the size of the code itself, which must grow too. */
  weight?: number;
  fix?: Edit & { title: string };
}

/** The part of a rule that reads one file's text, with the limit that is in effect. */
export interface TextRule<MessageId extends string = string> {
  id: string;
  limit: number;
  /** It must not look at the file's path: what it finds is cached by content. */
  check?(file: IndexedSource, given: { limit: number; types?: TypeFacts }): Report<NoInfer<MessageId>>[];
}
