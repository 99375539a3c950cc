import { findCommit, git } from '../git';
import { Refusal } from '../refusal';
import type { QuerySources, ProjectState } from './sources';

const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/;
const DAY_MS = 24 * 3_600_000;

export type ResolvedTime =
  { state: ProjectState; isFuture?: boolean } | { state?: undefined; missing: string };

/** The time in an answer's address. It is also valid as the time of a query. */
export function pinnedTime({ commit, content }: ProjectState): string {
  return commit ?? `worktree:${content}`;
}

export async function resolveTime(time: string, sources: QuerySources): Promise<ResolvedTime> {
  try {
    return await find(time, sources);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { missing: error.message };
  }
}

async function find(time: string, sources: QuerySources): Promise<ResolvedTime> {
  if (time === 'now') return { state: await sources.stateAt() };
  if (time.startsWith('worktree:')) {
    const state = await sources.stateAt();
    return pinnedTime(state) === time
      ? { state }
      : { missing: 'The worktree does not have that content now.' };
  }
  const date = spanOf(time);
  if (date && date.from > Date.now()) return { state: await sources.stateAt(), isFuture: true };
  const commit = await (date ? lastCommitUpTo(sources.root, date.to) : findCommit(sources.root, time));
  if (commit !== undefined) return { state: await sources.stateAt(commit) };
  return {
    missing: date
      ? 'Git has no commit up to that date.'
      : 'The time is not "now", a revision that git knows, or a date.',
  };
}

/** A time with no zone is in UTC, so that it means the same on every machine. */
function spanOf(time: string): { from: number; to: number } | undefined {
  const [, day, clock, zone = 'Z'] = DATE.exec(time) ?? [];
  const from = Date.parse(`${day}T${clock ?? '00:00'}${zone}`);
  // The 30th of February would roll over.
  if (Number.isNaN(from) || new Date(`${day}T00:00Z`).toISOString().slice(0, 10) !== day) return undefined;
  return { from, to: clock ? from : from + DAY_MS - 1 };
}

/** Follows first parents only: a branch that was merged later was not part of the project yet. */
async function lastCommitUpTo(root: string, ms: number): Promise<string | undefined> {
  if (ms < 0) return undefined;
  const options = ['--first-parent', '--max-count=1', `--min-age=${Math.floor(ms / 1000)}`];
  return (await git(root, 'rev-list', ...options, 'HEAD', '--').catch(() => '')).trim() || undefined;
}
