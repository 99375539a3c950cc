// What a review knows of a project. Each signal is measured elsewhere, and arrives as plain data.
import * as z from 'zod';
import { placeSchema, type LocatedMessage } from '../../../../shared/health';
import type { Permission } from '../../../../shared/health-policy';
import { digest, type Position } from '../../text';

const problem = z.object({ cause: z.string(), fix: z.string() });

/** `places` are the first few of `count`, and `evidence` is a digest of all, without their lines. */
const listing = z.object({ count: z.int(), places: z.array(placeSchema), evidence: z.string() });

const countsByFile = z.array(z.tuple([z.string(), z.int()]));

/** The signals that chores measure and store. `unknown` says what could not be measured, and why. */
export const MEASURED = {
  types: z.object({
    errors: listing,
    files: z.int(),
    isCutShort: z.boolean(),
    unknown: z.string().optional(),
  }),
  checks: z.object({
    introduced: listing,
    ignores: listing,
    importers: countsByFile,
    recentCommits: countsByFile,
    unknown: z.string().optional(),
  }),
  doctor: z.object({
    /** What keeps the tests from being run. */
    problems: z.array(problem),
    drift: z.array(z.object({ place: placeSchema, fix: z.string() })),
  }),
};

export type MeasuredName = keyof typeof MEASURED;
export type MeasuredSignals = { [Name in MeasuredName]: z.infer<(typeof MEASURED)[Name]> };
export type Listing = z.infer<typeof listing>;
type Problem = z.infer<typeof problem>;

export type SignalReading<Value> =
  { state: 'fresh' | 'stale'; value: Value } | { state: 'missing' | 'damaged'; value?: undefined };

export type ConfigState =
  | { problem?: undefined; policy: Partial<Record<string, Permission>> }
  | { problem: Problem & { at?: Position & { text: string } }; policy?: undefined };

/** The stored gap report, for the files that still exist. */
export interface GapReport {
  files: JudgedFile[];
  /** Fresh gaps before stale ones, and then the most valuable first. */
  gaps: Listing;
  staleGaps: number;
  unowned: Listing;
  /** Source files without results: `added` since the last run, or `unjudged` because that run left them out. */
  added: string[];
  unjudged: string[];
  /** Differs after each run that changed the results. */
  digest: string;
}

export interface JudgedFile {
  path: string;
  /** The file whose change may have outdated the verdicts. */
  staleBy?: string;
  /** The summed worth of the file's gaps. */
  worth: number;
  functions: JudgedFunction[];
  /** The file's gaps with their directives, the most valuable first. */
  places: LocatedMessage[];
}

/** Counts of one function's mutants. Whether those `rejected` by the compiler count as `undetected` depends on the run. */
export interface JudgedFunction {
  name: string;
  line: number;
  /** Mutants that no run has judged. */
  unjudged: number;
  undetected: number;
  rejected: number;
  /** Mutants whose verdict a run could not establish. */
  pending: number;
  pendingBecause?: string;
}

const MOST_PLACES = 200;

export function listOf(
  places: LocatedMessage[],
  identities = places.map(({ path, text }) => `${path} ${text}`),
): Listing {
  return {
    count: places.length,
    places: places.slice(0, MOST_PLACES),
    evidence: digest(JSON.stringify(identities.toSorted())),
  };
}
