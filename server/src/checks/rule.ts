import type { Edit, Span, TypeFacts } from '../source';
import type { Cells } from './cells';
import type { IndexedSource } from './indexed-source';

/** What a rule may know besides the file. Paths are root-relative, with `/`. */
export interface Surroundings {
  cells?: Cells;
  /** Absent where no compiler has been asked. */
  types?: TypeFacts;
}

export interface Report<MessageId extends string> {
  messageId: MessageId;
  /** Fills the `{names}` in the message and its help. */
  data?: Record<string, string>;
  /** The flagged code. Its text is part of the fingerprint. */
  span: Span;
  /** What to underline instead if that code takes several lines. */
  focus?: Span;
  fix?: Edit & { title: string };
}

export interface Rule<MessageId extends string = string> {
  id: string;
  /** For each, what was seen and what to do. */
  messages: Record<MessageId, { message: string; help: string }>;
  exemptsTests?: boolean;
  needsTypes?: boolean;
  check(file: IndexedSource, surroundings: Surroundings): Report<NoInfer<MessageId>>[];
}

/** Holds a rule's reports to its own table of messages. */
export function defineRule<MessageId extends string>(rule: Rule<MessageId>): Rule {
  return rule;
}
