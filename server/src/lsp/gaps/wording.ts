import { foldedAway, gapLabel, plainStep, type Counts, type FoldedGap } from '../../gaps';
import { plural, shorten } from '../../text';

const STEP_LENGTH = 90;

/** As in `not infected: > → >= · add a test where total equals limit`. */
export function gapTitle(folded: FoldedGap): string {
  const { gap } = folded.mutants[0];
  return `${className(folded)}: ${gapLabel(folded)} · ${shorten(plainStep(gap), STEP_LENGTH)}`;
}

export function className({ mutants: [{ gap }] }: FoldedGap): string {
  return gap.class.replaceAll('-', ' ');
}

/** It says "no gaps" only when every mutant has a verdict. `leftOut` counts files. */
export function describeCounts(counts: Counts, leftOut = 0): string[] {
  const { gaps, totals } = counts;
  const { detected, pending } = totals;
  const total = totals.total - totals.ignored - totals.rejected;
  const files = leftOut > 0 ? [`${plural(leftOut, 'file')} left out`] : [];
  if (total === 0)
    return [leftOut > 0 ? 'No mutants judged' : 'No mutants to judge', ...foldedAway(counts), ...files];
  return [
    ...(gaps > 0 ? [plural(gaps, 'gap')] : []),
    ...(gaps + pending + leftOut === 0 ? ['No gaps'] : []),
    ...foldedAway(counts),
    `${detected} of ${plural(total, 'mutant')} detected`,
    ...(pending > 0 ? [`${pending} pending`] : []),
    ...files,
  ];
}
