import { isDeclarationFile, isTestFile } from '../files';
import type { Range } from '../text';
import type { Cells } from './cells';
import type { ProjectChange } from './change/change';
import type { ReportMessage, TextRule } from './file/text-rule';
import type { Module } from './graph/module-graph';
import type { Finding, RuleSetting } from './model';

/** Of a rule that reads one module's place in the import graph. */
interface ModuleReport<MessageId extends string = string> extends ReportMessage<MessageId> {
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
export interface Rule<MessageId extends string = string> extends Omit<TextRule<MessageId>, 'limit'> {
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
  checkModule?(module: Module, given: ModuleSurroundings): ModuleReport<NoInfer<MessageId>>[];
  checkChange?(
    change: ProjectChange,
    setting: RuleSetting,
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
