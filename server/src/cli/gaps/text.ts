import path from 'node:path';
import {
  byFunction,
  diffOf,
  functionName,
  gapLabel,
  headline,
  isComplete,
  overviewOf,
  plainStep,
  plainWitness,
  sideNote,
  testName,
  unknownLines,
  witnessedIn,
  type FoldedGap,
  type GapRun,
  type JudgedMutant,
  type Overview,
  type Verdict,
  NAMED_OWNERS,
} from '../../gaps';
import { plural, shorten } from '../../text';
import { paint, paragraphs, styled, type Line } from '../output/terminal';

/** How many names a list holds before the rest are counted. */
const NAMED = 8;
const MOST_GAPS = 20;

/** Only what needs action, and short enough for an agent to read whole. The reports have the rest. */
export function gapsText(run: GapRun, listsAll = false): Line[] {
  const overview = overviewOf(run.results);
  const shown = overview.ranked.slice(0, listsAll ? Infinity : MOST_GAPS);
  const rest = overview.gaps - shown.length;
  return paragraphs([
    headlines(run, overview),
    overview.legend.map(({ name, legend, count }) => styled`${paint('yellow', name)} (${count}): ${legend}`),
    [
      ...gapList(run, shown, gapLine),
      ...(rest > 0
        ? [`… and ${rest} more, with less at stake. The report has them all, and so does --all.`]
        : []),
    ],
    listsAll ? gapList(run, overview.foldedAway, foldedAwayLine) : [],
    [
      ...(shown.some(witnessedIn) ? ['"ts-oracle close" writes tests for these gaps.'] : []),
      ...unownedLines(overview),
      ...sinceLines(run),
      ...(run.cached ? [paint('dim', `${plural(run.cached, 'verdict')} came from the cache.`)] : []),
      ...verificationLines(run),
      ...Object.values(run.reports ?? {}).map((report) =>
        paint('dim', `Report: ${path.relative('.', report)}`),
      ),
    ],
  ]);
}

function gapList({ results }: GapRun, listed: FoldedGap[], describe: (gap: FoldedGap) => Line): Line[] {
  return byFunction(results, listed).flatMap(({ owners, gaps, ...place }) => [
    styled`${paint('bold', functionName(place))}${owners.length > 0 ? paint('dim', ` (${some(owners, NAMED_OWNERS)})`) : ''}`,
    ...gaps.map((gap) => {
      const { line, column } = gap.location.start;
      const others = gap.mutants.length > 1 ? ` +${gap.mutants.length - 1}` : '';
      return styled`  ${line}:${column} ${describe(gap)} ${paint('dim', `[${gap.mutants[0].id}${others}]`)}`;
    }),
  ]);
}

function witnessLines(mutant: JudgedMutant): Line[] {
  const witnessed = witnessedIn({ mutants: [mutant] });
  return witnessed ? [plainWitness(witnessed)] : [];
}

function foldedAwayLine(gap: FoldedGap): Line {
  return styled`${gap.mutants[0].gap.class}: ${gapLabel(gap)} · ${paint('yellow', sideNote(gap))}`;
}

/** The totals, and why any code was not judged. */
export function headlines(run: GapRun, overview: Overview): Line[] {
  const isClean = !run.stopped && overview.gaps === 0 && isComplete(overview);
  if (run.stopped && overview.totals.total === 0)
    return [paint('bold', 'Stopped before any mutant was judged.')];
  return [
    paint(isClean ? 'green' : 'bold', `${run.stopped ? 'Stopped. ' : ''}${headline(overview)}`),
    ...unknownLines(overview).map((line) => `  ${line}`),
  ];
}

const STEP_LENGTH = 72;

export function gapLine(folded: FoldedGap): Line {
  const { gap } = folded.mutants[0];
  return styled`${paint('yellow', gap.class)}: ${paint('red', gapLabel(folded))} · ${shorten(plainStep(gap), STEP_LENGTH)}`;
}

/** Everything about the one mutant of a replay. */
export function mutantText(run: GapRun): Line[] {
  const lines = Object.values(run.results.files).flatMap(({ source, mutants }) =>
    mutants.flatMap((mutant) => [
      paint('bold', `${placeOf(mutant)}  ${mutant.label}`),
      ...diffOf(source, mutant)
        .split('\n')
        .map((line) => paint(line.startsWith('+') ? 'green' : 'red', line.replaceAll('\t', '  '))),
      verdictLine(mutant),
      ...(mutant.gap ? [styled`${paint('yellow', mutant.gap.class)}: ${mutant.gap.directive}`] : []),
      ...witnessLines(mutant),
      ...(mutant.gap?.minor ? [paint('dim', `minor: ${mutant.gap.minor}`)] : []),
      ...(mutant.status === 'Survived'
        ? mutant.coveredBy.map((test) => paint('dim', `  passed: ${testName(test)}`))
        : []),
    ]),
  );
  return [...lines, ...verificationLines(run)];
}

function unownedLines({ unowned }: Overview): Line[] {
  if (unowned.length === 0) return [];
  const names = unowned.map((place) => `${functionName(place)} (${plural(place.mutants, 'mutant')})`);
  return [paint('yellow', `Warning: ${plural(unowned.length, 'function')} unowned: ${some(names, NAMED)}.`)];
}

export function sinceLines({ since }: GapRun): Line[] {
  if (!since) return [];
  const { closed, added, uncompared } = since;
  const line = (title: string, gaps: FoldedGap[]): string[] => {
    const names = gaps.map((gap) => `${gap.mutants[0].file}:${gap.location.start.line} ${gapLabel(gap)}`);
    return gaps.length > 0 ? [`  ${title}: ${some(names, NAMED, '; ')}`] : [];
  };
  const rest = uncompared > 0 ? `; ${plural(uncompared, 'file')} had no results to compare with` : '';
  const lead = paint('bold', `Since the last run: ${closed.length} closed, ${added.length} new${rest}.`);
  return [lead, ...line('closed', closed), ...line('new', added)];
}

function some(names: string[], limit: number, separator = ', '): string {
  return (
    names.slice(0, limit).join(separator) + (names.length > limit ? ` and ${names.length - limit} more` : '')
  );
}

function verificationLines({ verification }: GapRun): Line[] {
  if (!verification) return [];
  const { checked, disagreements } = verification;
  return [
    paint(
      disagreements.length > 0 ? 'red' : 'green',
      `Verified ${plural(checked, 'verdict')} in a fresh run: ${plural(disagreements.length, 'disagreement')}.`,
    ),
    ...disagreements.map(
      ({ mutant, plain }) =>
        `  ${placeOf(mutant)}  ${mutant.label}  ${mutant.id}: reported ${mutant.status}, but the fresh run says ${verdictLine(plain)}`,
    ),
  ];
}

function placeOf({ file, location: { start } }: JudgedMutant): string {
  return `${file}:${start.line}:${start.column}`;
}

function verdictLine({ status, killedBy, reason }: Verdict): string {
  return `${status}${killedBy ? ` by ${testName(killedBy)}` : ''}${reason ? `: ${reason}` : ''}`;
}
