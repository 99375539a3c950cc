export { cellOf, cellsOf, seamOf, type Cells } from './cells';
export { blocks } from './change/coverage';
export type { TypeAnswer, TypeRequest } from './change/type-requests';
export type { CheckSteps } from './check';
export { Checker, type CheckRequest } from './checker';
export { configJsonSchema, loadCheckConfig, parseCheckConfig } from './config';
export { factsOf } from './file/facts';
export { indexSource } from './file/index-source';
export { markersIn } from './file/markers';
export type { ImportGraph } from './graph/module-graph';
export { isCheckedFile, isManifest, languageOf, LANGUAGES, otherLanguagesIn } from './languages';
export type * from './model';
export type { ProgramCall, ProgramOutput } from './native/native-checker';
export { readJobs, type Helper, type ReadJob } from './reading';
export { RULES } from './rules';
export {
  excludedBy,
  explainSettings,
  WORKFLOWS,
  type Explained,
  type Sourced,
  type Workflow,
} from './settings';
export { briefOf, headlineOf } from './result-text';
