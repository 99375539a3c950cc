import type { QueueEntry, TrackedItem } from '../../../shared/health';
import { readItems, readQueue } from './queue/journals';
import type { LeaseHolder } from './lease';
import { shownEntries, shownItems } from './queue/shown';
import { isSwitchedOff, tickerOf } from './ticker';
import { readVerdicts, type LoggedVerdict } from './verdict-log';

export interface HealthStatus {
  /** The last logged review, which may be out of date. */
  last: LoggedVerdict | null;
  ticker: LeaseHolder | null;
  isOff: boolean;
  pending: QueueEntry[];
  decided: QueueEntry[];
  items: TrackedItem[];
}

/** Measures nothing, and writes nothing. */
export async function readStatus(root: string): Promise<HealthStatus> {
  const [verdicts, ticker, queue, items] = await Promise.all([
    readVerdicts(root),
    tickerOf(root),
    readQueue(root),
    readItems(root),
  ]);
  return {
    last: verdicts.at(-1) ?? null,
    ticker: ticker ?? null,
    isOff: isSwitchedOff(),
    ...shownEntries(queue.all),
    items: shownItems(items.all),
  };
}
