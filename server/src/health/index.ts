export { recordBaseline } from './signals/baseline';
export { approve, awaitingApproval, reconcile, reject } from './queue/decide';
export type { SignalSource, ReviewedProject, TestActions } from './project';
export {
  listOf,
  type GapReport,
  type JudgedFile,
  type MeasuredSignals,
  type SignalReading,
} from './signals/model';
export { readStatus, type HealthStatus } from './status';
export { runReview } from './review';
export { isSwitchedOff, reviewOnInterval } from './ticker';
export { hasBeenReviewed, lastReviewOf } from './verdict-log';
