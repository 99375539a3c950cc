// The actions that wait for a person. Each function here is pure, and gives the entries that it changed.
import { randomBytes } from 'node:crypto';
import type { QueueEntry } from '../../../../shared/health';
import type { Conclusion } from '../conclusion';

export interface Entry extends QueueEntry {
  /** Its gap has been gone since it ended, so the same evidence would be news again. */
  lapsed?: boolean;
}

/** One that was interrupted stays open: it says so, and can be approved again. */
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
      const outcome = standing.has(gap) ? 'It is no longer offered.' : 'Its gap is gone.';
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

/** Only a lock that was lost, or logs that were joined, can leave two open for one gap. The oldest stays, unless another runs. */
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

/** Those that have ended, and whose gap has had a later entry. */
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

/** Whether it answers for its evidence. One that failed does not, so it is offered again. */
function coversItsEvidence({ status, lapsed }: Entry): boolean {
  return (status === 'rejected' || status === 'done') && !lapsed;
}

function latestByGap(entries: Entry[]): Map<string, Entry> {
  const live = entries.filter(({ status }) => status !== 'superseded');
  return new Map([...live, ...live.filter(isOpen)].map((entry) => [entry.gap, entry]));
}
