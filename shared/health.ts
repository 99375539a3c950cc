// A health review, as every entry point shows it. Times are ISO 8601. In sentences, the project's text is between backticks.
import type { ActionKind, Permission } from './health-policy';

export const HEALTH_VERDICTS = ['healthy', 'attention', 'degraded'] as const;
export type HealthVerdict = (typeof HEALTH_VERDICTS)[number];

export const SEVERITIES = ['high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

export type SignalName = 'types' | 'checks' | 'gaps' | 'baseline' | 'doctor' | 'config' | 'failures';

/** `path` is root-relative. Lines and columns count from 1. */
export interface LocatedMessage {
  path: string;
  line: number;
  column: number;
  text: string;
  /** A command line that reproduces the problem. */
  replay?: string;
}

export interface HealthGap {
  id: string;
  severity: Severity;
  signal: SignalName;
  detail: string;
  /** The one thing to do about it. */
  next: string;
  /** The first few, most important first. */
  places: LocatedMessage[];
  /** How many places there are in all. */
  count: number;
  /** A digest of the gap's causes. It stays the same when lines only move. */
  evidence: string;
}

export interface RecommendedAction {
  kind: ActionKind;
  /** The id of the gap that the action addresses. A chore has no gap, and repeats its `kind` here. */
  gap: string;
  summary: string;
  evidence: string;
  policy: Permission;
}

export interface ExecutedAction {
  kind: ActionKind;
  status: 'done' | 'failed';
  outcome: string;
}

export const ENTRY_STATUSES = [
  'pending',
  'running',
  'interrupted',
  'done',
  'failed',
  'rejected',
  'closed',
  'superseded',
] as const;

export interface QueueEntry {
  id: string;
  /** Not always an `ActionKind`, because anyone can edit the queue's file. */
  kind: string;
  gap: string;
  summary: string;
  evidence: string;
  status: (typeof ENTRY_STATUSES)[number];
  queuedAt: string;
  endedAt?: string;
  outcome?: string;
  /** What the action wrote, root-relative. */
  file?: string;
}

/** A high-severity gap, tracked from when it is first seen until it is gone. */
export interface TrackedItem {
  id: string;
  gap: string;
  detail: string;
  firstSeen: string;
  resolvedAt?: string;
}

export interface SignalSummary {
  name: SignalName;
  /** `unknown` is a signal that could not be measured here. */
  state: 'fresh' | 'stale' | 'missing' | 'damaged' | 'unknown';
  text: string;
}

export interface HotFile {
  path: string;
  /** The line of the file's most valuable gap. */
  line: number;
  gaps: number;
  commits: number;
  importers: number;
}

/** A figure is absent if its signal was not measured. */
export interface TrendPoint {
  time: string;
  verdict: HealthVerdict;
  figures: { typeErrors?: number; findings?: number; gaps?: number };
}

export interface Review {
  verdict: HealthVerdict;
  why: string;
  time: string;
  gaps: HealthGap[];
  recommendedActions: RecommendedAction[];
  executed: ExecutedAction[];
  /** The entries that this review added. */
  queued: QueueEntry[];
  /** All open entries. */
  pending: QueueEntry[];
  /** The last few that were approved or rejected, the latest first. */
  decided: QueueEntry[];
  items: TrackedItem[];
  signals: SignalSummary[];
  hotFiles: HotFile[];
  /** The reviews at which something had changed, oldest first. */
  trend: TrendPoint[];
}
