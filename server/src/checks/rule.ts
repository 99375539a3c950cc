import { isDeclarationFile, isTestFile } from '../files';
import type { TypeFacts } from '../syntax';
import type { Edit, Range, Span } from '../text';
import type { Cells } from './cells';
import type { Change } from './change/change';
import type { IndexedSource } from './file/indexed-source';
import type { Module } from './graph/module-graph';
import type { Finding } from './model';

export interface Said<MessageId extends string = string> {
  messageId: MessageId;
  /** Fills the `{names}` in the message and its help. */
  data?: Record<string, string>;
  /** What is over the rule's limit. It fills `{measure}`, and a finding is introduced when it grows. */
  measure?: number;
}

/** Of a rule that reads one file's text. */
export interface Report<MessageId extends string = string> extends Said<MessageId> {
  /** The flagged code. */
  span: Span;
  /** What to underline instead if that code takes several lines. */
  focus?: Span;
  /** What stands for the flagged code in the fingerprint. By default, its text. */
  code?: string;
  /** A finding that is gone and a new one in the same symbol are one if they agree in this. */
  kin?: string;
  /** For a measure that a formatter can change: the size of the code itself, which must grow too. */
  weight?: number;
  fix?: Edit & { title: string };
}

/** Of a rule that reads one module's place in the import graph. */
interface ModuleReport<MessageId extends string = string> extends Said<MessageId> {
  range: Range;
  code: string;
}

/** Of a rule that reads both sides, and so tells by itself what is introduced. */
export interface ChangeReport<MessageId extends string = string>
  extends ModuleReport<MessageId>, Pick<Finding, 'path' | 'introduced' | 'related'> {}

interface ModuleSurroundings {
  limit: number;
  cells?: Cells;
  /** What a file was called before the change. */
  originOf: (file: string) => string;
}

/** It has one of the three checks. */
export interface Rule<MessageId extends string = string> {
  id: string;
  /** What it fires on, in one sentence. */
  summary: string;
  /** For each, what was seen and what to do. */
  messages: Record<MessageId, { message: string; help: string }>;
  /** A warning otherwise. */
  isError?: boolean;
  /** The default, which the config can change. It fills `{limit}`. */
  limit?: number;
  /** The lowest limit that it can work with. */
  leastLimit?: number;
  exempts?: (file: string) => boolean;
  needsTypes?: boolean;
  /** Reformatting can take code over its limit, and that introduces nothing. */
  dependsOnLayout?: boolean;
  /** It must not look at the file's path: what it finds is cached by content. */
  check?(file: IndexedSource, given: { limit: number; types?: TypeFacts }): Report<NoInfer<MessageId>>[];
  checkModule?(module: Module, given: ModuleSurroundings): ModuleReport<NoInfer<MessageId>>[];
  checkChange?(
    change: Change,
    given: { limit: number },
  ): ChangeReport<NoInfer<MessageId>>[] | Promise<ChangeReport<NoInfer<MessageId>>[]>;
}

/** Holds a rule's reports to its own table of messages. */
export function defineRule<MessageId extends string>(rule: Rule<MessageId>): Rule {
  return rule;
}

/** For what is about a whole file. */
export const FILE_START: Range = { start: { line: 1, column: 1 }, end: { line: 1, column: 1 } };

/** The files whose width says nothing about a design. */
export function hasNoInterface(file: string): boolean {
  return isTestFile(file) || isDeclarationFile(file);
}
