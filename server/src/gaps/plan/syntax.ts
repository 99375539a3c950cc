import { keysIn } from '../accepted/keys';
import { sidesCalling } from '../assertion-sides';
import { filesImportedBy } from '../close/read/imported-files';
import { readSubjects } from '../close/read/subjects';
import { planTemplates } from '../close/templates/plan-templates';
import { relocate } from '../close/templates/relocate';
import { writeTests } from '../close/write/write-tests';
import { moduleLoading } from '../imports/module-loading';
import { ownsComments, symbolsIn } from '../owners/declarations';
import { planFile } from './plan-file';

/** The parts of a run that parse, and so belong on the parser's thread. */
export const GAP_SYNTAX = {
  planFile,
  keysIn,
  ownsComments,
  symbolsIn,
  sidesCalling,
  moduleLoading,
  readSubjects,
  planTemplates,
  relocate,
  writeTests,
  filesImportedBy,
};

type Operations = typeof GAP_SYNTAX;

export type Syntax = <Name extends keyof Operations>(
  operation: Name,
  argument: Parameters<Operations[Name]>[0],
) => Promise<ReturnType<Operations[Name]>>;
