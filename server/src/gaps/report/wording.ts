import { groupBy } from '../../group-by';
import { applyEdits, firstOf, plural, shorten, splitQuoted } from '../../text';
import type { Tally } from '../gap';
import type { FoldedGap, Gap, JudgedMutant, Mutant, Staleness, TestCase } from '../model';
import { isComplete, type Overview } from './overview';

const MOST_REASONS = 8;

export const PHASES = { baseline: 'Running the tests', mutants: 'Judging mutants', verify: 'Verifying' };

export function testName({ file, titles }: Pick<TestCase, 'file' | 'titles'>): string {
  return [file, ...titles].join(' > ');
}

function totalsLine({ total, detected, survived, unreached, pending, ignored, rejected }: Tally): string {
  const rare = Object.entries({ pending, ignored, 'rejected by the compiler': rejected }).filter(
    ([, count]) => count > 0,
  );
  const parts = [...Object.entries({ detected, survived, unreached }), ...rare].map(
    ([name, count]) => `${count} ${name}`,
  );
  return `${plural(total, 'mutant')}: ${parts.join(', ')}`;
}

/** It says "No gaps" only of mutants that were judged, and only if none is unknown. */
export function headline(overview: Overview): string {
  const { totals, gaps, staleGaps, leftOut } = overview;
  const stale = staleGaps > 0 ? ` Stale: ${plural(staleGaps, 'gap')}.` : '';
  const unknown = isComplete(overview) ? '' : ` Unknown: ${unknownCounts(totals.pending, leftOut.length)}.`;
  if (gaps > 0) return `${plural(gaps, 'gap')} in ${totalsLine(totals)}.${stale}${unknown}`;
  if (unknown) return `Incomplete result for ${totalsLine(totals)}.${unknown}`;
  return `${totals.total > totals.ignored ? 'No gaps in' : 'Nothing to judge among'} ${totalsLine(totals)}.`;
}

export function unknownCounts(pending: number, leftOut: number): string {
  return [
    ...(pending > 0 ? [`${plural(pending, 'mutant')} pending`] : []),
    ...(leftOut > 0 ? [`${plural(leftOut, 'file')} left out`] : []),
  ].join(' and ');
}

/** A line for each reason, with the first place that it applies to. A reason can name a path, so there may be many. */
export function unknownLines({ pending, leftOut }: Overview, most = MOST_REASONS): string[] {
  const places = (first: string, count: number): string =>
    count > 1 ? `${first} and ${count - 1} more` : first;
  const mutants = pending.map(
    ({ reason, first, count }) =>
      `${count} pending: ${reason} (${places(`${first.file}:${first.location.start.line}`, count)})`,
  );
  const files = Array.from(
    groupBy(leftOut, ({ reason }) => [reason]),
    ([reason, own]) => `${own.length} left out: ${reason} (${places(own[0]?.file ?? '', own.length)})`,
  );
  return [...firstOf(mutants, most), ...firstOf(files, most)];
}

export function functionName({ file, symbol }: Pick<Mutant, 'file' | 'symbol'>): string {
  return symbol ? `${file}#${symbol}` : file;
}

/** What a gap is about: a change, or a region. Part of a line is quoted, because the rest of it may be reached. */
export function gapLabel({ kind, location: { start, end }, code, mutants }: FoldedGap): string {
  if (kind !== 'unreached') return mutants[0].label;
  return start.line < end.line ? `lines ${start.line}-${end.line}` : shorten(code);
}

export function whyStale(stale: Staleness): string {
  if (stale.kind === 'input') return `${stale.file} changed`;
  if (stale.kind === 'waiting') return 'being judged again';
  return stale.kind === 'function' ? 'edited since the run' : 'code outside the functions changed';
}

/** The directive, after a warning if the gap may no longer exist. */
export function directiveOf({ stale, mutants: [{ gap }] }: FoldedGap): string {
  return (stale ? `Stale (${whyStale(stale)}): ` : '') + gap.directive;
}

/** For one line of text, where backticks would be noise. */
export function plainStep({ step }: Gap): string {
  return splitQuoted(step).join('');
}

export function replayLine({ id, status }: JudgedMutant): string {
  return `ts-oracle gaps --mutant ${id}${status === 'Killed' ? ' --strict' : ''}`;
}

/** The lines that a mutant changes, marked with `-` and `+`. */
export function diffOf(source: string, { span, location, replacement }: Mutant): string {
  const start = span.start - location.start.column + 1;
  const end = span.end + source.slice(span.end).search(/[\r\n]|$/);
  const [before = [], after = []] = [[], [{ ...span, text: replacement }]].map((edits) =>
    applyEdits(source, edits, { start, end }).split(/\r\n?|\n/),
  );
  while (before.length > 1 && after.length > 0 && before[0] === after[0])
    [before, after].forEach((lines) => lines.shift());
  while (before.length > 1 && after.length > 0 && before.at(-1) === after.at(-1))
    [before, after].forEach((lines) => lines.pop());
  const added = after.filter((line) => line.trim() !== '');
  return [...before.map((line) => `- ${line}`), ...added.map((line) => `+ ${line}`)].join('\n');
}
