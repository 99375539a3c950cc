export { cellOf, cellsOf, seamOf, type Cells } from './cells';
export { checkFile, type Checked } from './check-file';
export { factsOf } from './facts';
export { IndexedSource } from './indexed-source';
export { markersIn } from './markers';
export type * from './model';
export type { Surroundings } from './rule';
