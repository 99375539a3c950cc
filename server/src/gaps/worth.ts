// The order of gaps in every list.
import { classNamed } from './classes';
import type { FoldedGap, Stake } from './model';
import { AUTHORED } from './mutants/authored';

/** The user's own mutant is a fault that they fear. Wrong text, or a pattern that is too wide, does less harm than most. */
const BY_OPERATOR: Partial<Record<string, number>> = {
  [AUTHORED]: 2,
  string: 0.5,
  'optional-chain': 0.6,
  regex: 0.7,
  array: 0.7,
};

const BY_STAKE: Record<Stake, number> = {
  rejection: 1.5,
  'error-text': 0.7,
  shortcut: 0.5,
  'blank-default': 0.5,
  'mistyped-input': 0.4,
};

/** How much closing a gap is worth: by its class, its number of mutants, and what its code is for. */
export function worthOf({ mutants }: Pick<FoldedGap, 'mutants'>): number {
  const [{ gap, operator }] = mutants;
  const size = 1 + Math.log2(mutants.length) / 2;
  return (
    (classNamed(gap.class)?.worth ?? 1) *
    size *
    (BY_OPERATOR[operator] ?? 1) *
    (gap.stake ? BY_STAKE[gap.stake] : 1)
  );
}

/** Gaps of equal worth keep their order. */
export function ranked(gaps: readonly FoldedGap[]): FoldedGap[] {
  return gaps.toSorted((a, b) => worthOf(b) - worthOf(a));
}
