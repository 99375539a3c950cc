// The part of the queue and the items that a review and the status show.
import type { QueueEntry, TrackedItem } from '../../../../shared/health';
import { DETECTORS } from '../detectors';
import { isTracked, type Item } from './items';
import { isOpen, type Entry } from './entries';

const SHOWN_ENDED = 5;

export function shownEntries(entries: Entry[]): { pending: QueueEntry[]; decided: QueueEntry[] } {
  const shown = entries.map(({ lapsed: _, ...entry }) => entry);
  const decided = shown
    .filter(({ status }) => ['done', 'failed', 'rejected'].includes(status))
    .toSorted((a, b) => (b.endedAt ?? '').localeCompare(a.endedAt ?? ''));
  const rankOf = ({ gap }: QueueEntry): number => DETECTORS.findIndex(({ id }) => id === gap);
  return {
    pending: shown.filter(isOpen).toSorted((a, b) => rankOf(a) - rankOf(b)),
    decided: decided.slice(0, SHOWN_ENDED),
  };
}

/** The open items, then the last few resolved ones. */
export function shownItems(items: Item[]): TrackedItem[] {
  const resolved = items.filter(({ resolvedAt }) => resolvedAt !== undefined);
  return [...items.filter(isTracked), ...resolved.slice(-SHOWN_ENDED).toReversed()];
}
