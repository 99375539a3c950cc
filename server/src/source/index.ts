export { buildId } from './build';
export { changedSince } from './changes';
export { loadConfig, parseConfig } from './config';
export {
  checkSections,
  configSchema,
  ruleDetails,
  ruleLevel,
  type Config,
  type FormalSchema,
  type RuleChoices,
} from './config-schema';
export { boundBy, namesDeclaredBy } from './declared';
export {
  recordCrash,
  recordFailure,
  recordSuccess,
  standingFailures,
  type LoggedFailure,
} from './failure-log';
export {
  isCodeFile,
  isCompilerConfig,
  isConfigFile,
  isDeclarationFile,
  isDocumentFile,
  isOtherLanguageFile,
  isSourceFile,
  isTestFile,
  isTypeScriptFile,
} from './file-kinds';
export { git } from './git';
export { matchesAny } from './globs';
export { groupBy } from './group-by';
export { ignoreComments } from './ignores';
export { parseJson } from './json';
export { editJsonFile, withoutValue, withValue } from './json-edits';
export { appendRecords, isOfLaterRelease, parseAs, readRecords } from './json-lines';
export { comparePositions, Lines, type Position, type Range } from './lines';
export { code, fenced, inline, linkTo } from './markdown';
export {
  callableAt,
  FUNCTIONS,
  isFunction,
  nameNodeOf,
  outline,
  qualifiedName,
  type Callable,
} from './outline';
export { addCommand, LOCK_FILES, packageManagerOf } from './package-manager';
export {
  dialectOf,
  ParseRefusal,
  parseSource,
  spanOf,
  textOf,
  type ParsedSource,
  type SyntaxProblem,
} from './parse';
export {
  findUp,
  foldersAbove,
  isInPackages,
  isNoisy,
  isOutside,
  realPathOf,
  relativeTo,
  withSlashes,
} from './paths';
export { listProjectFiles } from './project-files';
export { codeOf, explain, messageOf, Refusal, unlessRefused, type RefusalKind } from './refusal';
export { findCommit } from './revisions';
export { CONFIG_FILE, findRoot } from './root';
export { whileLocked } from './lock';
export { hasEnded, leftByEnded, taggedName } from './process-tag';
export { ShardedCache } from './sharded-cache';
export { contentOf, MOST_BYTES, type Content } from './snapshots/content';
export { parseEdits } from './snapshots/edits';
export {
  belongsInSnapshot,
  contentDigest,
  EMPTY_SNAPSHOT,
  readEach,
  readTexts,
  requireFewEnough,
  withEdits,
  type Edits,
  type Snapshot,
} from './snapshots/snapshot';
export { Snapshots } from './snapshots/snapshots';
export { captureView, type Captured, type View } from './snapshots/views';
export { COARSEST_TICK_MS } from './snapshots/worktree';
export { openFolder, openStateFolder, STATE_FOLDER, unwritable, writeAtomically } from './state-folder';
export { linesOf, MOST_LINE_LENGTH } from './stream-lines';
export { jsonLine, terminalText } from './terminal-text';
export { applyEdits, contains, digest, readText, readTextIfPresent, type Edit, type Span } from './text';
export type { AnyUse, ForeignBrandCast, TypeFacts } from './type-facts';
export { unwrap, walk, withWrappers, type Path } from './walk';
export { firstOf, plural, quote, shorten, splitQuoted } from './wording';
