export { classNamed } from './classes';
export { unusedCache } from './cache/unused';
export { diagnose, formatDiagnosis, type Diagnosis } from './doctor';
export { closesGap, foldGaps, isGap, tally, worthOf } from './gap';
export { inputChecker } from './cache/inputs';
export { KeptPackages } from './run/kept-packages';
export { mergeShards } from './report/merge';
export type * from './model';
export { AUTHORED } from './mutants/authored';
export { findMutants } from './mutants/find';
export { declaredOwners, ownersOf, unownedFunctions } from './owners/owners';
export { owningTest } from './owners/owning-test';
export { planFile } from './plan/plan-file';
export { isComplete, overviewOf, type Overview } from './report/overview';
export { promptFor } from './report/prompt';
export { loadResults, reportPaths } from './report/store';
export {
  diffOf,
  functionName,
  gapLabel,
  headline,
  PHASES,
  plainStep,
  replayLine,
  testName,
  unknownCounts,
  unknownLines,
} from './report/wording';
export { rerunBaselines } from './run/rerun';
export { UNJUDGED } from './run/run-log';
export { runGaps } from './run/run';
export type { RunServices } from './run/prepare';
export { assignRunners, RUNNER_NAMES } from './runners/detect';
export { shellWord } from './runners/script/command-line';
export { defaultSources, parseTarget } from './plan/select';
export { partsOf } from './symbols';
export { GAP_SYNTAX } from './plan/syntax';
