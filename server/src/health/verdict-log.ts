// Every review's verdict, in one file for each day in UTC.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import * as z from 'zod';
import { SEVERITIES, HEALTH_VERDICTS, type TrendPoint } from '../../../shared/health';
import { appendRecords, readRecords } from '../storage';
import { healthPath, writablePath } from './folder';

const FOLDER = 'log';
const TREND_DAYS = 30;
const TREND_POINTS = 40;

const loggedSchema = z.object({
  version: z.literal(1),
  time: z.iso.datetime(),
  /** A digest of what was reviewed. */
  content: z.string(),
  verdict: z.enum(HEALTH_VERDICTS),
  why: z.string(),
  gaps: z.array(z.object({ id: z.string(), severity: z.enum(SEVERITIES) })),
  figures: z.object({ typeErrors: z.int(), findings: z.int(), gaps: z.int() }).partial(),
});

export type LoggedVerdict = Omit<z.infer<typeof loggedSchema>, 'version'>;

export function hasBeenReviewed(root: string): boolean {
  return existsSync(healthPath(root, FOLDER));
}

export async function logVerdict(root: string, logged: LoggedVerdict): Promise<void> {
  const file = await writablePath(root, `${FOLDER}/${logged.time.slice(0, 10)}.jsonl`);
  await appendRecords(file, [{ version: 1, ...logged }]);
}

/** The reviews of the last `dayCount` days that had any, oldest first. */
export async function readVerdicts(root: string, dayCount = TREND_DAYS): Promise<LoggedVerdict[]> {
  const names = await readdir(healthPath(root, FOLDER)).catch(() => []);
  const days = names
    .filter((name) => name.endsWith('.jsonl'))
    .toSorted()
    .slice(-dayCount);
  const logs = await Promise.all(
    days.map((name) => readRecords(healthPath(root, `${FOLDER}/${name}`), loggedSchema)),
  );
  return logs.flat().map(({ version: _, ...logged }) => logged);
}

/** Of a series of reviews with the same result, returns the first, so that repeating a review does not change the answer. */
export async function lastReviewOf(root: string, content: string): Promise<LoggedVerdict | undefined> {
  const reviews = (await readVerdicts(root, Infinity)).filter((logged) => logged.content === content);
  const said = reviews.map(({ verdict, why, gaps }) => JSON.stringify([verdict, why, gaps]));
  return reviews.findLast((_, at) => said[at] !== said[at - 1]);
}

export function trendOf(verdicts: LoggedVerdict[]): TrendPoint[] {
  const states = verdicts.map(({ verdict, figures }) =>
    String([verdict, figures.typeErrors, figures.findings, figures.gaps]),
  );
  return verdicts
    .filter((_, at) => states[at] !== states[at - 1])
    .slice(-TREND_POINTS)
    .map(({ time, verdict, figures }) => ({ time, verdict, figures }));
}
