import { classNamed } from './classes';
import type { FileResult, FoldedGap, Gap, Verdict } from './model';
import { bySpan } from './mutants/find';

export function isGap<Judged extends Verdict>(mutant: Judged): mutant is Judged & { gap: Gap } {
  return mutant.gap !== undefined;
}

/** Whether this verdict shows that an earlier gap is gone. A `Pending` one shows nothing. */
export function closesGap(verdict: Verdict): boolean {
  return verdict.status !== 'Pending' && !isGap(verdict);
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
  gaps: number;
  staleGaps: number;
  /** Of mutants. */
  totals: Tally;
}

/** Every count that the user sees comes from here. */
export function countsOf(texts: readonly JudgedText[]): Counts {
  const gaps = texts.flatMap(foldGaps);
  return {
    gaps: gaps.length,
    staleGaps: gaps.filter(({ stale }) => stale).length,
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

const KINDS: Partial<Record<Verdict['status'], FoldedGap['kind']>> = {
  Survived: 'survivor',
  NoCoverage: 'unreached',
  Killed: 'weak-kill',
};

/** The gaps of one file in source order. Unreached mutants that follow each other in a function are one gap. */
export function foldGaps({ source, mutants }: JudgedText): FoldedGap[] {
  const gaps: Omit<FoldedGap, 'code'>[] = [];
  let region: Omit<FoldedGap, 'code'> | undefined;
  for (const mutant of mutants.toSorted(bySpan)) {
    const { status, span, location, symbol } = mutant;
    if (status === 'NoCoverage' && region?.mutants[0].symbol === symbol) {
      region.mutants.push(mutant);
      if (span.end <= region.span.end) continue;
      region.span = { ...region.span, end: span.end };
      region.location = { ...region.location, end: location.end };
    } else if (status !== 'Ignored') {
      if (isGap(mutant)) gaps.push({ kind: KINDS[status] ?? 'unapplied', span, location, mutants: [mutant] });
      region = status === 'NoCoverage' ? gaps.at(-1) : undefined;
    }
  }
  return gaps.map((gap) => ({
    ...gap,
    code: source.slice(gap.span.start, gap.span.end),
    stale: gap.mutants.find(({ stale }) => stale)?.stale,
  }));
}

/** How much closing a gap is worth: by its class, more for a larger region, and less for a string. */
export function worthOf({ mutants }: Pick<FoldedGap, 'mutants'>): number {
  const [{ gap, operator }] = mutants;
  const worth = classNamed(gap.class)?.worth ?? 1;
  return worth * Math.sqrt(mutants.length) * (operator === 'string' ? 0.5 : 1);
}
