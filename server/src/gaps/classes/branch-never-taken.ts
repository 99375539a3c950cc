import type { GapClass } from './gap-class';
import { addTest, everyTest } from './phrases';

export const branchNeverTaken: GapClass = {
  name: 'branch-never-taken',
  legend: 'the condition only ever had the outcome that the mutant forces',
  worth: 8,
  explain({ facts: { forces, code }, measured }) {
    if (forces === undefined || !measured?.seen.has(String(forces)) || measured.seen.has(String(!forces)))
      return undefined;
    return {
      seen: `${code} was always ${forces} in ${everyTest(measured.steady)}, so the other branch was never taken.`,
      ...addTest(`where ${code} is ${!forces}`),
      evidence: { outcome: forces },
    };
  },
};
