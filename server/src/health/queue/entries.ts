// The queue of actions that need approval. Each function here is pure, and returns the entries that it changed.
import { randomBytes } from 'node:crypto';
import type { QueueEntry } from '../../../../shared/health';
import type { Conclusion } from '../conclusion';

export interface Entry extends QueueEntry {
  /** The entry's gap disappeared after the entry ended. If the gap comes back, the action is offered again. */
  lapsed?: boolean;
}

/** An interrupted entry stays open, so that it can be approved again. */
export function isOpen({ status }: Pick<QueueEntry, 'status'>): boolean {
  return status === 'pending' || status === 'running' || status === 'interrupted';
}

export function newId(): string {
  return randomBytes(4).toString('hex');
}

/** `entries` are oldest first, and have at most one open for each gap. */
export function queueAfter(entries: Entry[], conclusion: Conclusion, time: string): Entry[] {
  const wanted = new Map(conclusion.recommendedActions.map((action) => [action.gap, action]));
  const standing = new Set([...conclusion.gaps.map(({ id }) => id), ...conclusion.unknown, ...wanted.keys()]);
  const latest = latestByGap(entries);
  const changed: Entry[] = [];
  for (const gap of new Set([...latest.keys(), ...wanted.keys()])) {
    const [entry, action] = [latest.get(gap), wanted.get(gap)];
    if (entry?.status === 'running' || conclusion.unknown.includes(gap)) continue;
    const isAsked = action?.policy === 'approve';
    const isSameKind = isAsked && action.kind === entry?.kind;
    if (entry && isOpen(entry)) {
      if (isSameKind) {
        const { summary, evidence } = action;
        if (evidence !== entry.evidence || summary !== entry.summary)
          changed.push({ ...entry, summary, evidence });
        continue;
      }
      const outcome = standing.has(gap) ? 'The action is no longer offered.' : 'The problem is gone.';
      changed.push({ ...entry, status: 'closed', endedAt: time, outcome });
    } else if (entry && coversItsEvidence(entry)) {
      if (!standing.has(gap)) changed.push({ ...entry, lapsed: true });
      if (isSameKind && action.evidence === entry.evidence) continue;
    }
    if (!isAsked) continue;
    const { kind, summary, evidence } = action;
    changed.push({ id: newId(), kind, gap, summary, evidence, status: 'pending', queuedAt: time });
  }
  return changed;
}

/**
 * Two open entries for one gap can come from a lost lock or from merged journals. Keeps the running one, or else the
 * oldest.
 */
export function foldDuplicates(entries: Entry[], time: string): Entry[] {
  const open = entries.filter(isOpen);
  return open.flatMap((entry) => {
    const same = open.filter(({ gap }) => gap === entry.gap);
    const kept = same.find(({ status }) => status === 'running') ?? same[0] ?? entry;
    return kept === entry
      ? []
      : { ...entry, status: 'superseded', endedAt: time, outcome: `It was folded into ${kept.id}.` };
  });
}

/** Supersedes each ended entry whose gap has a later entry. */
export function supersedeOld(entries: Entry[]): Entry[] {
  const latest = latestByGap(entries);
  return entries
    .filter((entry) => !isOpen(entry) && entry.status !== 'superseded' && latest.get(entry.gap) !== entry)
    .map((entry) => ({
      ...entry,
      status: 'superseded',
      outcome: `It was ${entry.status}. ${entry.outcome ?? ''}`.trim(),
    }));
}

/** A done or rejected action is not offered again for the same evidence. A failed one is. */
function coversItsEvidence({ status, lapsed }: Entry): boolean {
  return (status === 'rejected' || status === 'done') && !lapsed;
}

function latestByGap(entries: Entry[]): Map<string, Entry> {
  const live = entries.filter(({ status }) => status !== 'superseded');
  return new Map([...live, ...live.filter(isOpen)].map((entry) => [entry.gap, entry]));
}
