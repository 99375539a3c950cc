// Turns texts into analyses, on this thread and, where there is enough to do, on others.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { getOrAdd } from '../get-or-add';
import { analysisOf, withoutAnalysis, type Analysis, type Parsed, type Unread } from './file/analysis';
import type { TextRule } from './file/text-rule';
import { languageOf } from './languages';
import type { Language, Reader } from './languages/language';

/** Each other thread needs this many characters to parse, to make up for its start. */
const WORTH_A_THREAD = 600_000;
const BATCH = 40_000;
/** The time of a scan, where that of a parse is 1. */
const SCAN_COST = 0.1;

export interface ReadJob {
  file: string;
  text: string;
  needsOnlyOutline: boolean;
}

export type Reading = Pick<Analysis, 'outline'> & Partial<Analysis>;

/** Does what `readJobs` does, on another thread. */
export type Helper = (jobs: ReadJob[], rules: readonly TextRule[]) => Promise<Reading[]>;

export interface ReadOptions {
  rules: readonly TextRule[];
  helpers: readonly Helper[];
  /** Throws if the check is no longer wanted. */
  checkpoint: () => void;
}

const readers = new Map<Language, Promise<Reader>>();

function readerOf(file: string): Promise<Reader> {
  const language = languageOf(file);
  if (!language) throw new Error(`${file} is in no language that the rules read.`);
  return getOrAdd(readers, language, () => language.loadReader());
}

export async function parseText(file: string, text: string): Promise<Parsed | Unread> {
  return (await readerOf(file)).parse(file, withLineFeeds(text));
}

export async function readJobs(jobs: readonly ReadJob[], rules: readonly TextRule[]): Promise<Reading[]> {
  const readings: Reading[] = [];
  for (const { file, text, needsOnlyOutline } of jobs) {
    const outline = needsOnlyOutline ? (await readerOf(file)).scan?.(file, withLineFeeds(text)) : undefined;
    if (outline) readings.push({ outline });
    else {
      const parsed = await parseText(file, text);
      readings.push('code' in parsed ? analysisOf(parsed, rules) : withoutAnalysis(parsed));
    }
  }
  return readings;
}

export async function readOnAllThreads(
  jobs: readonly ReadJob[],
  { rules, helpers, checkpoint }: ReadOptions,
  take: (job: ReadJob, reading: Reading) => void,
): Promise<void> {
  const costs: number[] = [];
  for (const { file, text, needsOnlyOutline } of jobs)
    costs.push(text.length * (needsOnlyOutline && (await readerOf(file)).scan ? SCAN_COST : 1));
  const total = costs.reduce((sum, cost) => sum + cost, 0);
  const used = helpers.slice(0, Math.min(Math.floor(total / WORTH_A_THREAD), jobs.length - 1));
  let next = 0;
  const work = async (read: Helper, batchCost: number): Promise<void> => {
    while (next < jobs.length) {
      checkpoint();
      const first = next;
      for (let cost = 0; cost < batchCost && next < jobs.length;) cost += 1 + (costs[next++] ?? 0);
      const batch = jobs.slice(first, next);
      const readings = await read(batch, rules);
      batch.forEach((job, at) => readings[at] && take(job, readings[at]));
      // The other threads' answers are taken only between turns.
      if (used.length > 0) await nextTurn();
    }
  };
  try {
    await Promise.all([...used.map((helper) => work(helper, BATCH)), work(readJobs, 1)]);
  } finally {
    next = jobs.length;
  }
}

function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
