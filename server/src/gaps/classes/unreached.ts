import { quote } from '../../text';
import { theFunction, whereClause } from './conditions';
import type { GapClass } from './gap-class';
import { indirectEntry, theAction } from './phrases';

export const unreached: GapClass = {
  name: 'unreached',
  legend: 'no test runs this code',
  worth: 6,
  explain({ status, mutant, facts, nearestCoverage }) {
    if (status !== 'NoCoverage') return undefined;
    const { entry, guard } = facts;
    const { nearestTest, runs = 'file' } = nearestCoverage ?? {};
    const subject = theFunction(mutant);
    if (facts.isUnused) {
      const seen = `No test can run ${subject}: it is not exported, and nothing in its file uses it.`;
      return { seen, step: `remove ${subject}, or use it`, evidence: {} };
    }
    const seen = {
      nothing: `No test loads ${quote(mutant.file)}.`,
      file: `No test runs ${subject}.`,
      function: `No test runs this part of ${subject}.`,
    }[runs];
    const action = theAction(mutant, facts);
    const isIndirect = facts.isRendered ? mutant.symbol : indirectEntry(mutant, facts);
    const how = `${isIndirect ? ` so that it runs ${subject}` : ''}${guard ? ` ${whereClause(guard)}` : ''}`;
    return {
      seen,
      step:
        guard && runs === 'function'
          ? `add a test ${whereClause(guard)}`
          : `add a test that ${facts.isRendered && runs !== 'nothing' && mutant.symbol ? `makes the component run ${subject}` : action}`,
      inFull: `Add a test${nearestTest ? ` to ${quote(nearestTest)}` : ''} that ${action}${how}, and assert on the exact result.`,
      evidence: { call: entry, testFile: nearestTest },
    };
  },
};
