import type { HotFile } from '../../../shared/health';
import type { Signals } from './signals/review-input';

const MOST_FILES = 8;

/** Ranks files by their gaps, weighted by the logarithms of their recent commits and of their importers. */
export function hotFiles({ gaps, checks }: Signals): HotFile[] {
  const [commitsTo, importersOf] = [new Map(checks.value?.recentCommits), new Map(checks.value?.importers)];
  return (gaps.value?.files ?? [])
    .filter((file) => file.places.length > 0)
    .map(({ path, places, worth }) => {
      const [commits, importers] = [commitsTo.get(path) ?? 0, importersOf.get(path) ?? 0];
      const score = worth * Math.log2(2 + commits) * Math.log2(2 + importers);
      return { score, file: { path, line: places[0]?.line ?? 1, gaps: places.length, commits, importers } };
    })
    .toSorted((a, b) => b.score - a.score)
    .slice(0, MOST_FILES)
    .map(({ file }) => file);
}
