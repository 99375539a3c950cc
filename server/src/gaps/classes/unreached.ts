import { quote } from '../quote';
import type { GapClass } from './gap-class';

export const unreached: GapClass = {
  name: 'unreached',
  legend: 'no test runs this code',
  worth: 6,
  explain({ status, mutant, facts: { entry, guard }, surroundings }) {
    if (status !== 'NoCoverage') return undefined;
    const { nearestTest, runs = 'file' } = surroundings ?? {};
    const subject = mutant.symbol ? quote(mutant.symbol) : 'this code';
    const seen = {
      nothing: `No test loads ${quote(mutant.file)}.`,
      file: `No test runs ${subject}.`,
      function: `No test runs this part of ${subject}.`,
    }[runs];
    const isIndirect = entry !== undefined && !mutant.symbol.includes(entry.split('.').at(-1) ?? '');
    const action = entry === undefined ? `imports ${quote(mutant.file)}` : `calls ${quote(entry)}`;
    const how = `${isIndirect ? ` so that it runs ${subject}` : ''}${guard ? ` where ${guard}` : ''}`;
    return {
      seen,
      step: guard && runs === 'function' ? `add a test where ${guard}` : `add a test that ${action}`,
      inFull: `Add a test${nearestTest ? ` to ${quote(nearestTest)}` : ''} that ${action}${how}, and assert on the exact result.`,
      evidence: { call: entry, testFile: nearestTest },
    };
  },
};
