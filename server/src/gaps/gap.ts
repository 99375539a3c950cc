// From the verdicts on mutants to the gaps that the user sees, and their counts.
import { groupBy } from '../group-by';
import { classNamed } from './classes';
import type { FileResult, FoldedGap, Gap, JudgedMutant, Verdict } from './model';
import { bySpan } from './mutants/find';

export function isGap<Judged extends Verdict>(mutant: Judged): mutant is Judged & { gap: Gap } {
  return mutant.gap !== undefined;
}

/** Whether this verdict shows that an earlier gap is gone. A `Pending` or an accepted one shows nothing. */
export function closesGap(verdict: Verdict): boolean {
  return verdict.status !== 'Pending' && !isGap(verdict) && !verdict.accepted;
}

export interface Tally {
  total: number;
  detected: number;
  survived: number;
  unreached: number;
  pending: number;
  ignored: number;
  /** Rejected by the compiler. */
  rejected: number;
}

export type JudgedText = Pick<FileResult, 'source' | 'mutants'>;

export interface Counts {
  /** Without the minor and the accepted ones. */
  gaps: number;
  staleGaps: number;
  minorGaps: number;
  acceptedGaps: number;
  /** Of mutants. */
  totals: Tally;
}

/** Every count that the user sees comes from here. */
export function countsOf(texts: readonly JudgedText[]): Counts {
  const all = texts.flatMap(allGaps);
  const gaps = all.filter(({ minor }) => !minor);
  return {
    gaps: gaps.length,
    staleGaps: gaps.filter(({ stale }) => stale).length,
    minorGaps: all.length - gaps.length,
    acceptedGaps: texts.flatMap(acceptedGaps).length,
    totals: tally(texts.flatMap(({ mutants }) => mutants)),
  };
}

function tally(mutants: readonly Verdict[]): Tally {
  const count = (...statuses: Verdict['status'][]): number =>
    mutants.filter(({ status }) => statuses.includes(status)).length;
  return {
    total: mutants.length,
    detected: count('Killed', 'Timeout'),
    survived: count('Survived'),
    unreached: count('NoCoverage'),
    pending: count('Pending'),
    ignored: count('Ignored'),
    rejected: count('CompileError'),
  };
}

/** The gaps of one file that are worth a test, in source order. */
export function foldGaps(text: JudgedText): FoldedGap[] {
  return allGaps(text).filter(({ minor }) => !minor);
}

/** With the minor ones. */
export function allGaps({ source, mutants }: JudgedText): FoldedGap[] {
  const sorted = mutants.toSorted(bySpan);
  // Neither kind stands for the other, nor ends a region of it.
  const kinds = [false, true].map((isMinor) =>
    sorted.filter(({ gap }) => !gap || Boolean(gap.minor) === isMinor),
  );
  return kinds
    .flatMap(byCause)
    .map((group) => folded(source, group))
    .toSorted((a, b) => bySpan(a.mutants[0], b.mutants[0]));
}

/** As they were before they were accepted, each with its reason. */
export function acceptedGaps({ source, mutants }: JudgedText): FoldedGap[] {
  const reasons = new Set(mutants.flatMap(({ accepted, reason = '' }) => (accepted ? reason : [])));
  return [...reasons].flatMap((reason) => {
    const own = mutants.flatMap((mutant) => {
      if (mutant.accepted && mutant.reason === reason) return reopened(mutant);
      return isGap(mutant) ? [] : mutant;
    });
    return allGaps({ source, mutants: own }).map((gap) => ({ ...gap, acceptedAs: reason }));
  });
}

/** An accepted mutant with the verdict that the tests gave it. */
export function reopened(mutant: JudgedMutant): JudgedMutant {
  if (!mutant.accepted) return mutant;
  const { status, reason, gap } = mutant.accepted;
  return { ...mutant, status, reason, gap, accepted: undefined };
}

/** For a report: all the mutants of a gap get the `cause` of the first. */
export function withSharedCauses(text: JudgedText): JudgedMutant[] {
  const causes = new Map(
    allGaps(text).flatMap(({ kind, mutants }) => {
      const [{ id, gap }] = mutants;
      return mutants.map((mutant) => [mutant.id, kind === 'unreached' ? id : (gap.cause ?? id)]);
    }),
  );
  return text.mutants.map((mutant) =>
    mutant.gap?.cause ? { ...mutant, gap: { ...mutant.gap, cause: causes.get(mutant.id) } } : mutant,
  );
}

type GapMutant = FoldedGap['mutants'][0];
type Group = FoldedGap['mutants'];

/**
 * A gap joins the survivor that stands for it. Of the rest, unreached mutants that follow each other in a function are
 * one gap, and so are the others with one `cause`.
 */
function byCause(mutants: JudgedMutant[]): Group[] {
  const followers = byLeader(mutants.filter(isGap));
  const leaders = new Set(followers.get(undefined));
  const groups = new Map<unknown, Group>();
  let region: GapMutant | undefined;
  for (const mutant of mutants) {
    if (mutant.status === 'Ignored') continue;
    const isUnreached = mutant.status === 'NoCoverage';
    if (!isUnreached || region?.symbol !== mutant.symbol) region = undefined;
    if (!isGap(mutant) || !leaders.has(mutant)) continue;
    const key = isUnreached ? (region ??= mutant) : (mutant.gap.cause ?? mutant.id);
    const own: Group = [mutant, ...(followers.get(mutant) ?? [])];
    if (groups.has(key)) groups.get(key)?.push(...own);
    else groups.set(key, own);
  }
  return [...groups.values()];
}

/** By the outermost survivor that stands for each, or under `undefined` if none does. */
function byLeader(gaps: GapMutant[]): Map<GapMutant | undefined, GapMutant[]> {
  const survivors = new Map(gaps.flatMap((gap) => (gap.status === 'Survived' ? [[gap.id, gap]] : [])));
  const standsFor = (remover: GapMutant, mutant: GapMutant): boolean => {
    // A branch that no test takes needs another input, so a better assertion around it does not close it.
    if (mutant.status === 'NoCoverage') return isUntakenBranch(remover);
    if (mutant.status !== 'Survived' || isUntakenBranch(mutant)) return false;
    // Of two that take each other's code away, the first stands for both.
    const isMutual = remover.gap.removedBy?.includes(mutant.id);
    return !isMutual || isUntakenBranch(remover) || gaps.indexOf(remover) < gaps.indexOf(mutant);
  };
  const leaderOf = (mutant: GapMutant): GapMutant | undefined => {
    const removers = mutant.gap.removedBy?.flatMap((id) => survivors.get(id) ?? []);
    const leader = removers?.find((remover) => standsFor(remover, mutant));
    return leader && (leaderOf(leader) ?? leader);
  };
  return groupBy(gaps, (mutant) => [leaderOf(mutant)]);
}

function isUntakenBranch({ gap }: GapMutant): boolean {
  return classNamed(gap.class)?.isUntakenBranch ?? false;
}

const KINDS: Partial<Record<Verdict['status'], FoldedGap['kind']>> = {
  Survived: 'survivor',
  NoCoverage: 'unreached',
  Killed: 'weak-kill',
};

function folded(source: string, mutants: Group): FoldedGap {
  const [first] = mutants;
  const kind = KINDS[first.status] ?? 'unapplied';
  const last = kind === 'unreached' ? mutants.reduce((a, b) => (b.span.end > a.span.end ? b : a)) : first;
  return {
    kind,
    span: { start: first.span.start, end: last.span.end },
    location: { start: first.location.start, end: last.location.end },
    code: source.slice(first.span.start, last.span.end),
    mutants,
    stale: mutants.find(({ stale }) => stale)?.stale,
    minor: first.gap.minor,
  };
}
