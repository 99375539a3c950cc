export type { FunctionStatus, PlacedGap, Staleness } from './gap-view';
export { LiveWorkspace, type JudgedGap } from './live-workspace';
export { Workspace, type RunObserver } from './workspace';
