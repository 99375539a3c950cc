export { classNamed } from './classes';
export { failingTestOf } from './baseline/refusals';
export { unusedCache } from './cache/unused';
export { writeEdits } from './close/edits';
export { DEFAULT_BUDGET_SECONDS } from './run/close';
export { diagnose, formatDiagnosis, type Diagnosis } from './doctor';
export { Acceptances } from './accepted/acceptances';
export { gapsToAccept, recordAccepted } from './accepted/record';
export {
  allGaps,
  closesGap,
  countsOf,
  foldGaps,
  isGap,
  withSharedCauses,
  type Counts,
  type JudgedText,
} from './gap';
export { ranked, worthOf } from './worth';
export { ChangeFinder } from './cache/inputs';
export { PackagePool } from './run/package-pool';
export { mergeResults, resultSetsOf, resultsIn, type ResultsUpdate, type StoredResult } from './report/merge';
export { mergeShards } from './report/shards';
export { changesSince } from './report/since';
export type * from './model';
export { AUTHORED } from './mutants/authored';
export { findMutants } from './mutants/find';
export { ownersOf, unownedFunctions } from './owners/owners';
export { owningTest } from './owners/owning-test';
export { planFile } from './plan/plan-file';
export { byFunction, isComplete, overviewOf, type FunctionGaps, type Overview } from './report/overview';
export { closeSummary, proofLines } from './report/closing';
export { plainWitness, witnessedIn, witnessSentence } from './report/witness';
export { promptFor } from './report/prompt';
export {
  isWrittenAlready,
  openReportFolder,
  REPORT_FILES,
  reportPaths,
  type ReportPaths,
} from './report/store';
export {
  diffOf,
  directiveOf,
  doubtName,
  foldedAway,
  functionName,
  gapLabel,
  headline,
  othersOf,
  plainStep,
  progressLine,
  replayLine,
  sideNote,
  testName,
  unknownCounts,
  unknownLines,
  whyStale,
  NAMED_OWNERS,
} from './report/wording';
export { isAboutSpeed, NOTES } from './run/messages';
export { rerunBaselines } from './run/rerun';
export { runGaps } from './run/run';
export type { RunServices } from './run/prepare';
export { noRunner, assignRunners, RUNNER_NAMES } from './runners/detect';
export { shellWord } from './runners/script/command-line';
export { defaultSources, parseTarget } from './plan/select';
export { partsOf } from './symbols';
export { GAP_SYNTAX } from './plan/syntax';
