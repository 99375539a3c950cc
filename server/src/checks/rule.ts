import { isDeclarationFile, isTestFile } from '../files';
import type { Range } from '../text';
import type { Cells } from './cells';
import type { ProjectChange } from './change/change';
import type { ReportMessage, TextRule } from './file/text-rule';
import type { Module } from './graph/module-graph';
import type { Finding, RuleSetting } from './model';

/** What `checkModule` returns. */
interface ModuleReport<MessageId extends string = string> extends ReportMessage<MessageId> {
  range: Range;
  code: string;
}

/** What `checkChange` returns. Such a rule sees both sides, so it decides what is introduced. */
export interface ChangeReport<MessageId extends string = string>
  extends ModuleReport<MessageId>, Pick<Finding, 'path' | 'introduced' | 'related'> {}

interface ModuleSurroundings {
  limit: number;
  cells?: Cells;
  /** What a file was called before the change. */
  originOf: (file: string) => string;
}

/** A rule implements one of `check`, `checkCode`, `checkModule` and `checkChange`. */
export interface Rule<MessageId extends string = string> extends Omit<TextRule<MessageId>, 'limit'> {
  /** What it fires on, in one sentence. */
  summary: string;
  /** By message id: what was seen, and what to do. */
  messages: Record<MessageId, { message: string; help: string }>;
  /** The default severity is `warning`. */
  isError?: boolean;
  /** The default, which the config can change. It fills `{limit}`. */
  limit?: number;
  leastLimit?: number;
  exempts?: (file: string) => boolean;
  needsTypes?: boolean;
  /** It implements none of them: its violations are what another language's checker says. */
  needsNative?: boolean;
  /** Reformatting can push code over this rule's limit, which does not count as introduced. */
  dependsOnLayout?: boolean;
  checkModule?(module: Module, given: ModuleSurroundings): ModuleReport<NoInfer<MessageId>>[];
  checkChange?(
    change: ProjectChange,
    setting: RuleSetting,
  ): ChangeReport<NoInfer<MessageId>>[] | Promise<ChangeReport<NoInfer<MessageId>>[]>;
}

/** Makes the compiler check a rule's message ids against its `messages`. */
export function defineRule<MessageId extends string>(rule: Rule<MessageId>): Rule {
  return rule;
}

/** The files that the rules about interfaces and documents exempt. */
export function hasNoInterface(file: string): boolean {
  return isTestFile(file) || isDeclarationFile(file);
}
