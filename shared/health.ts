// A health review, as every entry point shows it. Times are ISO 8601. In sentences, the project's text is between backticks.
// The client imports only types from this file, so it does not bundle zod.
import * as z from 'zod';
import type { ActionKind, Permission } from './health-policy';

export const HEALTH_VERDICTS = ['healthy', 'attention', 'degraded'] as const;
export type HealthVerdict = (typeof HEALTH_VERDICTS)[number];

export const SEVERITIES = ['high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** In display order. */
export const SIGNAL_NAMES = ['types', 'checks', 'gaps', 'baseline', 'doctor', 'config', 'failures'] as const;
export type SignalName = (typeof SIGNAL_NAMES)[number];

/** `path` is root-relative. Lines and columns count from 1. */
export const placeSchema = z.object({
  path: z.string(),
  line: z.int(),
  column: z.int(),
  text: z.string(),
  /** A command line that reproduces the problem. */
  replay: z.string().optional(),
});
export type LocatedMessage = z.infer<typeof placeSchema>;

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

export const queueEntrySchema = z.object({
  /** Restricted because the id becomes part of a file name. */
  id: z.string().regex(/^[\da-f]+$/),
  /** Not always an `ActionKind`, because anyone can edit the queue's file. */
  kind: z.string(),
  gap: z.string(),
  summary: z.string(),
  evidence: z.string(),
  status: z.enum(['pending', 'running', 'interrupted', 'done', 'failed', 'rejected', 'closed', 'superseded']),
  queuedAt: z.iso.datetime(),
  endedAt: z.iso.datetime().optional(),
  outcome: z.string().optional(),
  /** What the action wrote, root-relative. */
  file: z.string().optional(),
});
export type QueueEntry = z.infer<typeof queueEntrySchema>;

/** A high-severity gap, tracked from when it is first seen until it is gone. */
export const trackedItemSchema = z.object({
  id: z.string(),
  gap: z.string(),
  detail: z.string(),
  firstSeen: z.iso.datetime(),
  resolvedAt: z.iso.datetime().optional(),
});
export type TrackedItem = z.infer<typeof trackedItemSchema>;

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
