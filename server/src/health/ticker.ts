// Reviews on an interval, in one process for each root.
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../refusal';
import { exclusively } from './folder';
import { acquireLease, leaseHolder, type LeaseHolder } from './lease';

const LEASE_FILE = 'ticker.json';

/** Turns off automatic and interval reviews. A review that the user asks for still runs. */
export function isSwitchedOff(): boolean {
  return process.env.TS_ORACLE_HEALTH?.trim().toLowerCase() === 'off';
}

export function tickerOf(root: string): Promise<LeaseHolder | undefined> {
  return leaseHolder(root, LEASE_FILE);
}

export async function reviewOnInterval(
  root: string,
  seconds: number,
  stop: AbortSignal,
  review: () => Promise<void>,
): Promise<void> {
  const lease = await exclusively(root, async () => {
    const other = await tickerOf(root);
    if (!other) return acquireLease(root, LEASE_FILE);
    throw new Refusal(
      `Process ${other.pid} on ${other.host} has been reviewing this root since ${other.startedAt}.`,
      'Stop that process first.',
    );
  });
  const signal = AbortSignal.any([stop, lease.lost]);
  try {
    while (!signal.aborted) {
      await review();
      await sleep(seconds * 1000, undefined, { signal }).catch(() => undefined);
    }
  } finally {
    await lease.release();
  }
}
