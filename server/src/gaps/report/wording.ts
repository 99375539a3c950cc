import { groupBy } from '../../group-by';
import { applyEdits, firstOf, plural, shorten, splitQuoted } from '../../text';
import type { Counts, Tally } from '../gap';
import type { FoldedGap, Gap, JudgedMutant, Mutant, Progress, Staleness, TestCase } from '../model';
import { isComplete, type Overview } from './overview';

/** Where a function's owners are listed in one line, the rest are only counted. */
export const NAMED_OWNERS = 2;

const MOST_REASONS = 8;

const PHASES = {
  read: 'Reading the project',
  start: 'Starting the test runner',
  baseline: 'Running the tests',
  mutants: 'Judging mutants',
  verify: 'Verifying',
  close: 'Writing and proving tests',
};

/** As in `Judging mutants: 12/40, about 5 s left`. */
export function progressLine({ phase, done, total, secondsLeft }: Progress, more = ''): string {
  if (total === 0) return PHASES[phase];
  const time =
    secondsLeft && (secondsLeft < 100 ? `${secondsLeft} s` : `${Math.round(secondsLeft / 60)} min`);
  return `${PHASES[phase]}: ${done}/${total}${more}${time ? `, about ${time} left` : ''}`;
}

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
  const { tests } = overview;
  return findings(overview) + (tests ? ` Only the tests in ${tests.join(', ')} counted.` : '');
}

function findings(overview: Overview): string {
  const { totals, gaps, staleGaps, leftOut, setAside } = overview;
  const stale = staleGaps > 0 ? ` Stale: ${plural(staleGaps, 'gap')}.` : '';
  const unknown = isComplete(overview)
    ? ''
    : ` Unknown: ${unknownCounts(totals.pending, leftOut.length, setAside.length)}.`;
  const others = foldedAway(overview);
  const counts = `${totalsLine(totals)}.${others.length > 0 ? ` Folded away: ${others.join(' and ')}.` : ''}`;
  if (gaps > 0) return `${plural(gaps, 'gap')} in ${counts}${stale}${unknown}`;
  if (unknown) return `Incomplete result for ${counts}${unknown}`;
  return `${totals.total > totals.ignored || others.length > 0 ? 'No gaps in' : 'Nothing to judge among'} ${counts}`;
}

/** As in `2 minor` and `1 accepted`. */
export function foldedAway({
  minorGaps,
  acceptedGaps,
}: Pick<Counts, 'minorGaps' | 'acceptedGaps'>): string[] {
  return Object.entries({ minor: minorGaps, accepted: acceptedGaps }).flatMap(([name, count]) =>
    count > 0 ? `${count} ${name}` : [],
  );
}

/** Why a gap is folded away. The reason is the user's text. */
export function sideNote({ minor, acceptedAs }: FoldedGap): string {
  return acceptedAs === undefined ? `minor: ${minor}` : `accepted: ${acceptedAs}`;
}

/** The mutants that a gap's first one stands for. A region is shown as its code instead. */
export function othersOf({ kind, mutants }: FoldedGap): JudgedMutant[] {
  return kind === 'unreached' ? [] : mutants.slice(1);
}

export function unknownCounts(pending: number, leftOut: number, setAside: number): string {
  return [
    ...(pending > 0 ? [`${plural(pending, 'mutant')} pending`] : []),
    ...(leftOut > 0 ? [`${plural(leftOut, 'file')} left out`] : []),
    ...(setAside > 0 ? [`${plural(setAside, 'failing test')} set aside`] : []),
  ].join(' and ');
}

/** A line for each reason, with the first place that it applies to. A reason can name a path, so there may be many. */
export function unknownLines({ pending, leftOut, setAside }: Overview, most = MOST_REASONS): string[] {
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
  const tests = setAside.map(
    (test) => `${test.isFlaky ? 'Flaky' : 'Failing'}, and set aside: ${testName(test)}: ${test.message}`,
  );
  return [...firstOf(mutants, most), ...firstOf(files, most), ...firstOf(tests, most)];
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
  if (stale.kind === 'provisional') return 'other tests or the compiler may still detect it';
  if (stale.kind === 'waiting') return 'being judged again';
  return stale.kind === 'function' ? 'edited since the run' : 'code outside the functions changed';
}

export function doubtName({ kind }: Staleness): 'provisional' | 'stale' {
  return kind === 'provisional' ? kind : 'stale';
}

/** The directive, after a warning if the gap may no longer exist. */
export function directiveOf({ stale, mutants: [{ gap }] }: FoldedGap): string {
  return (
    (stale ? `${stale.kind === 'provisional' ? 'Provisional' : 'Stale'} (${whyStale(stale)}): ` : '') +
    gap.directive
  );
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
