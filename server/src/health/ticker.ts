// Reviews on an interval, in one process for each root.
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../refusal';
import { exclusively } from './folder';
import { acquireLease, leaseHolder, type LeaseHolder } from './lease';

const POST = 'ticker.json';

/** It stops the reviews that nobody asked for one by one. */
export function isSwitchedOff(): boolean {
  return process.env.TS_ORACLE_HEALTH?.trim().toLowerCase() === 'off';
}

export function tickerOf(root: string): Promise<LeaseHolder | undefined> {
  return leaseHolder(root, POST);
}

export async function reviewOnInterval(
  root: string,
  seconds: number,
  stop: AbortSignal,
  review: () => Promise<void>,
): Promise<void> {
  const presence = await exclusively(root, async () => {
    const other = await tickerOf(root);
    if (!other) return acquireLease(root, POST);
    throw new Refusal(
      `Process ${other.pid} on ${other.host} has been reviewing this root since ${other.startedAt}.`,
      'Leave it at work, or end it first.',
    );
  });
  const signal = AbortSignal.any([stop, presence.lost]);
  try {
    while (!signal.aborted) {
      await review();
      await sleep(seconds * 1000, undefined, { signal }).catch(() => undefined);
    }
  } finally {
    await presence.release();
  }
}
