// Shows other processes that one is at work. A process id can be used again, so it takes a heartbeat as well.
import { rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import * as z from 'zod';
import { hasEnded } from '../storage';
import { healthPath, readStored, store } from './folder';

const BEAT_MS = 5000;
const GIVEN_UP_MS = 60_000;

export const holderSchema = z.object({
  pid: z.int().positive(),
  host: z.string(),
  startedAt: z.iso.datetime(),
  heartbeatAt: z.iso.datetime(),
});

export type LeaseHolder = z.infer<typeof holderSchema>;

interface Lease {
  /** Another process has taken the post, as it may while this one is suspended. */
  lost: AbortSignal;
  release(): Promise<void>;
}

export async function leaseHolder(root: string, post: string): Promise<LeaseHolder | undefined> {
  const { value: holder } = await readStored(root, post, holderSchema);
  if (!holder || Date.now() - Date.parse(holder.heartbeatAt) > GIVEN_UP_MS) return undefined;
  return holder.host !== hostname() || !hasEnded(holder.pid) ? holder : undefined;
}

/** The caller holds the lock, and has seen that the post is free. */
export async function acquireLease(root: string, post: string): Promise<Lease> {
  const self = { pid: process.pid, host: hostname(), startedAt: new Date().toISOString() };
  const lost = new AbortController();
  const beat = async (): Promise<void> => {
    const holder = await leaseHolder(root, post);
    if (holder && (holder.pid !== self.pid || holder.host !== self.host)) lost.abort();
    if (!lost.signal.aborted) await store(root, post, { ...self, heartbeatAt: new Date().toISOString() });
  };
  let beating = beat();
  await beating;
  const timer = setInterval(
    () => void (beating = beating.then(beat).catch(() => undefined)),
    BEAT_MS,
  ).unref();
  return {
    lost: lost.signal,
    async release() {
      clearInterval(timer);
      await beating;
      if (!lost.signal.aborted) await rm(healthPath(root, post), { force: true });
    },
  };
}
