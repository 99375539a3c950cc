// Keeps the ledger to its quota. The caller holds the lock.
import { readdir, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { parseAs, writeAtomically } from '../../storage';
import { readTextIfPresent } from '../../text';
import { ID, ledgerPath, answerFile } from './records';

/** A full ledger shrinks to this share of its quota, so that the next answers do not each trigger a collection. */
const COLLECTED_TO = 0.9;
const USAGE = 'usage.json';

const usageSchema = z.object({ version: z.literal(1), bytes: z.int().nonnegative() });

interface StoredAnswer {
  id: string;
  bytes: number;
  writtenAt: number;
  isPinned: boolean;
}

export interface Collected {
  collected: number;
  kept: number;
  bytes: number;
}

/** Oldest first. */
export async function listStored(root: string): Promise<StoredAnswer[]> {
  const pins = new Set(await namesIn(root, 'pins'));
  const kept: StoredAnswer[] = [];
  for (const shard of await namesIn(root, 'answers')) {
    const ids = (await namesIn(root, 'answers', shard))
      .map((name) => path.basename(name, '.json'))
      .filter((id) => ID.test(id));
    const looks = ids.map(async (id) => {
      const stats = await stat(ledgerPath(root, answerFile(id))).catch(() => undefined);
      if (stats) kept.push({ id, bytes: stats.size, writtenAt: stats.mtimeMs, isPinned: pins.has(id) });
    });
    await Promise.all(looks);
  }
  return kept.toSorted((a, b) => a.writtenAt - b.writtenAt || (a.id < b.id ? -1 : 1));
}

/** Called before the write, so that a crash leaves the count too high, which the next collection corrects. */
export async function makeRoom(root: string, bytes: number, quota: number): Promise<void> {
  const counted = parseAs(usageSchema, (await readTextIfPresent(ledgerPath(root, USAGE))) ?? '')?.bytes;
  const used =
    counted !== undefined && counted + bytes <= quota
      ? counted
      : (await collect(root, { quota: quota - bytes })).bytes;
  await noteUsage(root, used + bytes);
}

/** Removes the unpinned answers from before a time, and then the oldest while there are too many. */
export async function collect(
  root: string,
  { quota, before = -Infinity, dryRun }: { quota: number; before?: number; dryRun?: boolean },
): Promise<Collected> {
  const all = await listStored(root);
  let bytes = all.reduce((sum, kept) => sum + kept.bytes, 0);
  const target = bytes > quota ? quota * COLLECTED_TO : Infinity;
  let collected = 0;
  for (const kept of all.filter(({ isPinned }) => !isPinned)) {
    if (bytes <= target && kept.writtenAt >= before) break;
    if (!dryRun) await rm(ledgerPath(root, answerFile(kept.id)), { force: true });
    bytes -= kept.bytes;
    collected++;
  }
  if (!dryRun) await noteUsage(root, bytes);
  return { collected, kept: all.length - collected, bytes };
}

function noteUsage(root: string, bytes: number): Promise<void> {
  return writeAtomically(ledgerPath(root, USAGE), JSON.stringify({ version: 1, bytes }), { fsync: false });
}

function namesIn(root: string, ...folder: string[]): Promise<string[]> {
  return readdir(ledgerPath(root, ...folder)).catch(() => []);
}
