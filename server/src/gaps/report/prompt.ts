import { code } from '../../text';
import type { FoldedGap } from '../model';
import { gapInFull } from './summary';
import { functionName } from './wording';

const SITUATIONS: Record<FoldedGap['kind'], string> = {
  survivor: 'The tests still pass when the code is changed as in the diff below.',
  unreached: 'No test runs the code below.',
  'weak-kill':
    'The tests fail when the code is changed as in the diff below, but not because an assertion checks the result.',
  unapplied: "One of the project's own mutants no longer fits its code.",
};

/** A gap as a task for a coding agent that knows nothing else, in Markdown. */
export function promptFor(source: string, gap: FoldedGap, owners: readonly string[]): string {
  const place = `${code(functionName(gap.mutants[0]))}, line ${gap.location.start.line}`;
  const check =
    gap.kind === 'unapplied'
      ? 'Then run `ts-oracle gaps` to see that the gap is closed.'
      : 'Take that one step, see that the tests pass, and run the replay line: it must no longer show this gap.';
  return [
    `Close this gap in the tests of ${place}. ${SITUATIONS[gap.kind]}`,
    ...gapInFull(source, gap),
    ...(owners.length > 0 ? [`The test files that own this code: ${owners.map(code).join(', ')}.`] : []),
    check,
  ].join('\n\n');
}
