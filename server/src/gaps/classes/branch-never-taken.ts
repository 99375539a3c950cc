import { quote } from '../../text';
import { where } from '../mutants/inputs';
import type { GapClass } from './gap-class';
import { addTest, everyTest } from './phrases';

export const branchNeverTaken: GapClass = {
  name: 'branch-never-taken',
  legend: 'the condition only ever had the outcome that the mutant forces',
  worth: 8,
  isUntakenBranch: true,
  explain({ facts: { forced, code }, measured }) {
    if (!forced || measured?.seen.size !== 1 || !measured.seen.has(String(forced.outcome))) return undefined;
    return {
      seen: `The condition ${quote(code)} was always ${forced.outcome} in ${everyTest(measured.steady)}, so the other branch was never taken.`,
      ...addTest(where(forced.otherwise)),
      evidence: { outcome: forced.outcome },
    };
  },
};
