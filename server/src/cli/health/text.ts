import type { HealthGap, LocatedMessage, QueueEntry, Review } from '../../../../shared/health';
import type { HealthStatus } from '../../health';
import { plural, shorten, splitQuoted } from '../../text';
import { paint, styled, type Line } from '../output/terminal';

const COLOURS = {
  healthy: 'green',
  attention: 'yellow',
  degraded: 'red',
  high: 'red',
  medium: 'yellow',
  low: 'dim',
} as const;
const WIDTH = 160;
/** With more gaps than this, a review has one line for each. */
const GAPS_WITH_A_PLACE = 4;
const HOT_FILES = 3;
const PLACES = 10;

/** About 20 lines, whatever the project. */
export function reviewText(review: Review, { dryRun }: { dryRun?: boolean }): Line[] {
  const { gaps, hotFiles, pending, recommendedActions, executed, signals } = review;
  const detailed = gaps.length <= GAPS_WITH_A_PLACE;
  const gapLines = gaps.flatMap((gap) => [
    gapLine(gap),
    ...(detailed
      ? [gap.places[0] ? placeLine(gap.places[0]) : styled`       ${paint('dim', line(gap.next))}`]
      : []),
  ]);
  const hot = hotFiles
    .slice(0, HOT_FILES)
    .map(
      ({ path, gaps: count, commits, importers }) =>
        styled`  ${paint('bold', line(path))} ${paint('dim', `${plural(count, 'gap')}, ${plural(commits, 'recent commit')}, ${plural(importers, 'importer')}`)}`,
    );
  const wouldAsk = recommendedActions
    .filter(({ policy }) => policy === 'approve')
    .map(({ summary }) => `  ${summary}`);
  const unknown = signals.filter(({ state }) => state === 'unknown' || state === 'damaged');
  return [
    headline(review),
    ...section(undefined, gapLines),
    ...section('Most worth attention:', hot),
    ...(dryRun
      ? section('Nothing was written. These need approval:', wouldAsk)
      : section('Waiting for "ts-oracle health approve ID" or "reject ID":', pending.map(indentedEntry))),
    ...section(undefined, [
      ...executed
        .filter(({ status }) => status === 'failed')
        .map(({ kind, outcome }) => paint('yellow', line(`${kind} failed: ${outcome}`))),
      ...(gaps.length > 0 ? unknown.map(({ name, text }) => paint('dim', line(`${name}: ${text}`))) : []),
    ]),
  ];
}

export function gapsText(review: Review): Line[] {
  return [
    headline(review),
    ...review.gaps.flatMap((gap) => [
      '',
      gapLine(gap),
      ...gap.places.slice(0, PLACES).map((place) => placeLine(place, Infinity)),
      ...(gap.count > PLACES ? [`       and ${gap.count - PLACES} more`] : []),
      styled`       ${paint('bold', line(gap.next, Infinity))}`,
    ]),
  ];
}

export function pendingText(pending: QueueEntry[]): Line[] {
  return pending.length > 0 ? pending.map((entry) => entryLine(entry)) : ['No action waits for a decision.'];
}

export function statusText({ last, ticker, isOff, items, pending, decided }: HealthStatus): Line[] {
  const ticking = ticker
    ? `Process ${ticker.pid} reviews on an interval. Its last heartbeat was at ${ticker.heartbeatAt}.`
    : 'No process reviews on an interval.';
  const tracked = items.map(
    ({ gap, firstSeen, resolvedAt }) =>
      styled`  ${paint(resolvedAt ? 'dim' : 'red', line(gap))} since ${firstSeen}${resolvedAt ? `, resolved at ${resolvedAt}` : ''}`,
  );
  return [
    last
      ? styled`${headline(last)} ${paint('dim', `(${last.time})`)}`
      : 'There has been no review. Run "ts-oracle health review".',
    `${ticking}${isOff ? ' TS_ORACLE_HEALTH is "off".' : ''}`,
    ...section('Tracked:', tracked),
    ...section('Waiting:', pending.map(indentedEntry)),
    ...section('Decided:', decided.map(indentedEntry)),
  ];
}

export function entryLines(entry: QueueEntry, { dryRun }: { dryRun?: boolean }): Line[] {
  if (dryRun) return [entryLine(entry), 'The action still waits: a dry run decides nothing.'];
  const { outcome, ...rest } = entry;
  return [entryLine(rest), ...(outcome ? [paint(entry.status === 'failed' ? 'red' : 'dim', outcome)] : [])];
}

export function intervalLine(review: Review): Line {
  return styled`${paint('dim', review.time)} ${headline(review)}`;
}

function headline({ verdict, why }: Pick<Review, 'verdict' | 'why'>): Line {
  return styled`${paint(COLOURS[verdict], verdict)}: ${line(why, Infinity)}`;
}

function gapLine({ severity, id, detail }: HealthGap): Line {
  return styled`${paint(COLOURS[severity], severity.padEnd(6))} ${paint('bold', id)}: ${line(detail)}`;
}

function placeLine({ path, line: number, column, text }: LocatedMessage, width = WIDTH): Line {
  return styled`       ${path}:${number}:${column} ${paint('dim', line(text, width))}`;
}

function entryLine({ id, kind, summary, status, outcome }: QueueEntry): Line {
  const state =
    status === 'pending'
      ? ''
      : styled` ${paint(status === 'done' ? 'green' : 'yellow', line(`(${status}${outcome ? `: ${outcome}` : ''})`))}`;
  return styled`${paint('bold', id)} ${line(`${kind}: ${summary}`)}${state}`;
}

function indentedEntry(entry: QueueEntry): Line {
  return styled`  ${entryLine(entry)}`;
}

function section(title: string | undefined, lines: Line[]): Line[] {
  return lines.length === 0 ? [] : ['', ...(title ? [title] : []), ...lines];
}

function line(sentence: string, width = WIDTH): string {
  return shorten(splitQuoted(sentence).join(''), width);
}
