// What `close` and `prove` say, wherever they are asked.
import { firstOf, plural, splitQuoted } from '../../text';
import { allGaps } from '../gap';
import type { CloseResult, FoldedGap, GapResults, ProveResult } from '../model';
import { isComplete, overviewOf } from './overview';
import { gapLabel, unknownCounts } from './wording';

export interface CloseSummary {
  /** A gap is closed once all its mutants are detected. */
  closedGaps: number;
  headline: string;
  caution: string;
  /** A line for each gap that stays open. */
  open: string[];
}

const MOST_FAILURES = 5;

export function closeSummary(results: GapResults, { closed, open }: CloseResult): CloseSummary {
  const detected = new Set(closed.flatMap(({ mutants }) => mutants));
  const reasons = new Map(open.map(({ id, reason }) => [id, reason]));
  const gaps = gapsAmong(results, (id) => detected.has(id) || reasons.has(id));
  const left = gaps.filter(({ mutants }) => mutants.some(({ id }) => reasons.has(id)));
  const narrowed = left.filter(({ mutants }) => mutants.some(({ id }) => detected.has(id))).length;
  const closedGaps = gaps.length - left.length;
  const overview = overviewOf(results);
  const unknown = isComplete(overview)
    ? ''
    : ` Unknown: ${unknownCounts(overview.totals.pending, overview.leftOut.length, overview.setAside.length)}.`;
  const tests = `${plural(closed.length, 'new test')} ${closed.length === 1 ? 'closes' : 'close'}`;
  const outcome =
    closed.length > 0
      ? `${tests} ${closedGaps} of ${plural(gaps.length, 'gap')}${narrowed > 0 ? `, and ${narrowed} more in part` : ''}.`
      : gaps.length > 0
        ? `No test was found for ${gaps.length > 1 ? `any of ${gaps.length} gaps` : 'this gap'}.`
        : 'There is no gap to close.';
  return {
    closedGaps,
    headline: outcome + unknown,
    caution: `${closed.length === 1 ? 'The test records' : 'The tests record'} what the code does today, right or wrong. Check the expected values.`,
    open: left.map((gap) => {
      const mutant = gap.mutants.find(({ id }) => reasons.has(id)) ?? gap.mutants[0];
      const label = mutant === gap.mutants[0] ? gapLabel(gap) : mutant.label;
      const reason = splitQuoted(reasons.get(mutant.id) ?? '').join('');
      return `${mutant.file}:${mutant.location.start.line} ${label} [${mutant.id}]: ${reason}`;
    }),
  };
}

export function proofLines(
  results: GapResults,
  { failures, compileErrors, kills, reached }: ProveResult,
): string[] {
  const errors = firstOf(
    compileErrors.map(({ line, message }) => `Does not compile, line ${line}: ${message}`),
    MOST_FAILURES,
  );
  if (failures.length > 0) {
    const lines = failures.map(({ titles, message }) => `${titles.join(' > ') || 'The file'}: ${message}`);
    return [
      'It fails on the code as it is, so it closes no gap.',
      ...firstOf(lines, MOST_FAILURES),
      ...errors,
    ];
  }
  const killers = new Map(kills.map(({ id, titles }) => [id, titles.join(' > ')]));
  const gaps = gapsAmong(results, (id) => reached.includes(id));
  const line = (gap: FoldedGap): string => {
    const [{ file }, left] = [gap.mutants[0], gap.mutants.filter(({ id }) => !killers.has(id))];
    const place = `${file}:${gap.location.start.line} ${gapLabel(gap)}`;
    if (left.length === 0) return `Closed: ${place}, by ${killers.get(gap.mutants[0].id)}`;
    return left.length < gap.mutants.length
      ? `Closed in part: ${place}. Still missed: ${firstOf(
          left.map(({ label }) => label),
          MOST_FAILURES,
        ).join('; ')}`
      : `Reached, and still open: ${place}`;
  };
  const lines = gaps
    .map(line)
    .toSorted((a, b) => Number(b.startsWith('Closed')) - Number(a.startsWith('Closed')));
  const closed = gaps.filter(({ mutants }) => mutants.every(({ id }) => killers.has(id))).length;
  return [`It passes, and closes ${plural(closed, 'gap')}. Nothing was written.`, ...errors, ...lines];
}

function gapsAmong({ files }: GapResults, isAmong: (id: string) => boolean): FoldedGap[] {
  return Object.values(files)
    .flatMap(allGaps)
    .filter(({ mutants }) => mutants.some(({ id }) => isAmong(id)));
}
