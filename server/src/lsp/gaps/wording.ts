import { gapLabel, plainStep, type FoldedGap } from '../../gaps';
import { plural, shorten } from '../../text';
import type { Staleness } from '../../workspace';

const STEP_LENGTH = 90;

/** As in `not infected: > → >= · add a test where total equals limit`. */
export function gapTitle(folded: FoldedGap): string {
  const { gap } = folded.mutants[0];
  return `${className(folded)}: ${gapLabel(folded)} · ${shorten(plainStep(gap), STEP_LENGTH)}`;
}

export function className({ mutants: [{ gap }] }: FoldedGap): string {
  return gap.class.replaceAll('-', ' ');
}

export function whyStale(stale: Staleness): string {
  if (stale.kind === 'input') return `${stale.file} changed`;
  if (stale.kind === 'waiting') return 'being judged again';
  return stale.kind === 'function' ? 'edited since the run' : 'code outside the functions changed';
}

interface Counts {
  gaps: number;
  detected: number;
  unknown: number;
  total: number;
  /** Files. */
  leftOut?: number;
}

/** It says "no gaps" only when every mutant has a verdict. */
export function describeCounts({ gaps, detected, unknown, total, leftOut = 0 }: Counts): string[] {
  const files = leftOut > 0 ? [`${plural(leftOut, 'file')} left out`] : [];
  if (total === 0) return leftOut > 0 ? ['No mutants judged', ...files] : ['No mutants to judge'];
  return [
    ...(gaps > 0 ? [plural(gaps, 'gap')] : []),
    ...(gaps + unknown + leftOut === 0 ? ['No gaps'] : []),
    `${detected} of ${plural(total, 'mutant')} detected`,
    ...(unknown > 0 ? [`${unknown} pending`] : []),
    ...files,
  ];
}
