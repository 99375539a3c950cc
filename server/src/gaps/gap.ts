import type { Range, Span } from '../source';
import type { Gap, JudgedMutant, Mutant, Verdict } from './model';

export function isGap({ status }: Verdict): boolean {
  return status === 'Survived' || status === 'NoCoverage';
}

export function gapOf({ symbol, label }: Mutant, { status, coveredBy }: Verdict): Gap | undefined {
  if (status === 'NoCoverage') {
    const directive = symbol
      ? `Add a test that calls \`${symbol}\` so that it gets here.`
      : 'Add a test that runs this code.';
    return { class: 'unreached', directive, evidence: {} };
  }
  if (status !== 'Survived') return undefined;
  const evidence = { passingTests: coveredBy.length };
  return {
    class: 'not-distinguished',
    directive: `Add a test that fails on the change \`${label}\`.`,
    evidence,
  };
}

export interface Tally {
  total: number;
  detected: number;
  survived: number;
  unreached: number;
  pending: number;
  ignored: number;
}

export function tally(mutants: readonly Verdict[]): Tally {
  const count = (...statuses: Verdict['status'][]): number =>
    mutants.filter(({ status }) => statuses.includes(status)).length;
  return {
    total: mutants.length,
    detected: count('Killed', 'Timeout'),
    survived: count('Survived'),
    unreached: count('NoCoverage'),
    pending: count('Pending'),
    ignored: count('Ignored', 'CompileError'),
  };
}

export interface FoldedGap {
  kind: 'survivor' | 'unreached';
  span: Span;
  location: Range;
  mutants: JudgedMutant[];
}

/** The gaps of one file as they are shown: each survivor, and each stretch of unreached code in a function as one. */
export function foldGaps(mutants: readonly JudgedMutant[]): FoldedGap[] {
  const gaps: FoldedGap[] = [];
  let region: FoldedGap | undefined;
  for (const mutant of mutants.toSorted((a, b) => a.span.start - b.span.start || b.span.end - a.span.end)) {
    const { status, span, location, symbol } = mutant;
    if (status === 'NoCoverage' && region?.mutants[0]?.symbol === symbol) {
      region.mutants.push(mutant);
      if (span.end <= region.span.end) continue;
      region.span = { ...region.span, end: span.end };
      region.location = { ...region.location, end: location.end };
    } else if (status === 'NoCoverage') {
      gaps.push((region = { kind: 'unreached', span, location, mutants: [mutant] }));
    } else if (status !== 'Ignored') {
      region = undefined;
      if (status === 'Survived') gaps.push({ kind: 'survivor', span, location, mutants: [mutant] });
    }
  }
  return gaps;
}
