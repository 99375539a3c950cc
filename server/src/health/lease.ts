// A lease is a file that tells other processes that one is working. It has a heartbeat because process ids are reused.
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
  /** Aborts when another process takes the lease over, which can happen while this one is suspended. */
  lost: AbortSignal;
  release(): Promise<void>;
}

export async function leaseHolder(root: string, file: string): Promise<LeaseHolder | undefined> {
  const { value: holder } = await readStored(root, file, holderSchema);
  if (!holder || Date.now() - Date.parse(holder.heartbeatAt) > GIVEN_UP_MS) return undefined;
  return holder.host !== hostname() || !hasEnded(holder.pid) ? holder : undefined;
}

/** The caller must hold the folder's lock, and have checked that the lease is free. */
export async function acquireLease(root: string, file: string): Promise<Lease> {
  const self = { pid: process.pid, host: hostname(), startedAt: new Date().toISOString() };
  const lost = new AbortController();
  const beat = async (): Promise<void> => {
    const holder = await leaseHolder(root, file);
    if (holder && (holder.pid !== self.pid || holder.host !== self.host)) lost.abort();
    if (!lost.signal.aborted) await store(root, file, { ...self, heartbeatAt: new Date().toISOString() });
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
      if (!lost.signal.aborted) await rm(healthPath(root, file), { force: true });
    },
  };
}
