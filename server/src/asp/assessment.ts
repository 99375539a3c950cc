// Formats an evaluation as the protocol's assessment: what was found and covered. The host decides whether the change
// passes.
import { createHash } from 'node:crypto';
import { name, version } from '../../../package.json';
import type { Finding } from '../checks';
import { buildId } from '../storage';
import type { Position } from '../text';
import type { Evaluate } from './messages';

export const SOURCE = name;
export const CAPABILITY_VERSION = 'check/1.0';

/** Keeps an assessment within what a host reads as one line. */
const MOST_DIAGNOSTICS = 5000;
const MOST_REMARKS = 200;

export interface Shortfall {
  reason: 'unsupported' | 'incomplete' | 'timed-out' | 'error';
  detail: string;
}

export interface EvaluationResult {
  /** Absent if no rule ran. `rules` has those that were asked for by name. */
  ran?: { rules: string[]; findings: Finding[] };
  shortfalls: Shortfall[];
  notes?: string[];
  isTruncated?: boolean;
}

export function assessmentOf(
  request: Evaluate,
  outcome: EvaluationResult,
  work: { blobs: string[]; elapsedMs: number },
): object {
  const { changeset, scope, comparison, diagnosticSources = [SOURCE], rules = [] } = request;
  const { ran, notes = [] } = outcome;
  const findings = ran?.findings ?? [];
  const isCut = findings.length > MOST_DIAGNOSTICS;
  const cut = {
    reason: 'incomplete',
    detail: `Of ${findings.length} diagnostics, the first ${MOST_DIAGNOSTICS} are listed.`,
  } as const;
  const shortfalls = [...(isCut ? [cut] : []), ...outcome.shortfalls];
  const listed = shortfalls.slice(0, MOST_REMARKS).map((one) => ({ source: SOURCE, ...one }));
  const requested = {
    scope,
    diagnosticSources: [...new Set(diagnosticSources)],
    rules: [...new Set(rules)],
    comparison,
  };
  const coveredSources = requested.diagnosticSources.filter((source) => ran && source === SOURCE);
  return {
    status: statusOf(ran !== undefined, shortfalls),
    diagnostics: findings.slice(0, MOST_DIAGNOSTICS).map((finding) => diagnosticOf(finding, comparison)),
    evidence: notes.slice(0, MOST_REMARKS).map((message) => ({ kind: 'message', message })),
    coverage: {
      requested,
      covered: { ...requested, diagnosticSources: coveredSources, rules: [...new Set(ran?.rules)] },
      degraded: listed.filter(({ reason }) => reason !== 'unsupported'),
      unsupported: listed.filter(({ reason }) => reason === 'unsupported'),
      exhaustive: shortfalls.length === 0,
      truncated: isCut || listed.length < shortfalls.length || (outcome.isTruncated ?? false),
    },
    validAsOf: {
      baseline: changeset.baseline,
      changesetDigest: digestOf(changeset),
      blobs: work.blobs.toSorted(),
    },
    provider: {
      id: SOURCE,
      version,
      configDigest: digestOf({ capabilityVersion: CAPABILITY_VERSION, configuration: {}, provider: SOURCE }),
      capabilityVersion: CAPABILITY_VERSION,
      buildDigest: `sha256:${buildId()}`,
      capabilityFamily: 'check',
    },
    timing: { elapsedMs: Math.round(work.elapsedMs) },
    cache: { status: 'disabled' },
  };
}

function statusOf(hasRun: boolean, shortfalls: Shortfall[]): string {
  if (shortfalls.length === 0) return 'complete';
  if (shortfalls.some(({ reason }) => reason === 'error')) return 'error';
  return !hasRun && shortfalls.every(({ reason }) => reason === 'unsupported') ? 'unsupported' : 'incomplete';
}

function diagnosticOf(finding: Finding, comparison: Evaluate['comparison']): object {
  const { rule, severity, message, help, path, range, fingerprint } = finding;
  const fromZero = ({ line, column }: Position): object => ({ line: line - 1, char: column - 1 });
  return {
    code: `${SOURCE}/${rule}`,
    severity: severity === 'hint' ? 'info' : severity,
    source: SOURCE,
    message,
    help,
    location: { path, range: { start: fromZero(range.start), end: fromZero(range.end) } },
    fingerprint,
    ...(comparison === 'introduced' && { introduced: true }),
  };
}

/** A digest of the JSON with sorted keys and no spaces. The host computes the same digest. */
function digestOf(value: object): string {
  const sorted = JSON.stringify(value, (_, part: unknown) =>
    part instanceof Object && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).toSorted(([a], [b]) => (a < b ? -1 : 1)))
      : part,
  );
  return `sha256:${createHash('sha256').update(sorted).digest('hex')}`;
}
