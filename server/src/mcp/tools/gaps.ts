import * as z from 'zod';
import {
  byFunction,
  functionName,
  gapLabel,
  headline,
  overviewOf,
  unknownLines,
  witnessedIn,
  witnessSentence,
  type FoldedGap,
  type GapRun,
} from '../../gaps';
import { defineTool } from '../tool';
import { requestFor, RUNS_TESTS, sinceInput, targetsInput, whileWarm } from './gap-runs';

const MOST_GAPS = 20;

export const gaps = defineTool({
  name: 'gaps',
  title: 'Find gaps in the tests',
  description:
    "Changes to the code that no test would notice, each with the one step that closes it. It runs the project's tests on the saved files, so name the code that you changed. close writes tests for them. After adding a test, call it again: only what that affects is judged again.",
  input: z.strictObject({
    targets: targetsInput,
    since: sinceInput,
    strict: z.boolean().optional().describe('Count weak kills as gaps too.'),
  }),
  annotations: RUNS_TESTS,
  async run({ targets, since, strict }, call) {
    const request = { ...requestFor(call, targets), since, strict, witnesses: true };
    return linesOf(await whileWarm(call, (observer) => call.workspace.findGaps(request, observer)));
  },
});

function linesOf({ results, since, notes, reports }: GapRun): string[] {
  const overview = overviewOf(results);
  const top = byFunction(results, overview.ranked.slice(0, MOST_GAPS));
  const shown = top.flatMap(({ owners, gaps: own, ...place }) => {
    const tests = owners.length > 0 ? `, tested in ${owners.slice(0, 2).join(' and ')}` : '';
    return [`${functionName(place)}${tests}:`, ...own.map(gapLine)];
  });
  const rest = overview.gaps - MOST_GAPS;
  return [
    overview.totals.total === 0 && overview.leftOut.length === 0
      ? 'Nothing was judged: no mutant lies in those targets or changed lines.'
      : headline(overview),
    ...(since ? [`Since the last run: ${since.closed.length} closed, ${since.added.length} new.`] : []),
    ...unknownLines(overview),
    ...notes,
    ...shown,
    ...(rest > 0
      ? [`… and ${rest} more. Name fewer targets${reports ? `, or read ${reports.summary}` : ''}.`]
      : []),
  ];
}

function gapLine(folded: FoldedGap): string {
  const [{ line, column }, { gap }] = [folded.location.start, folded.mutants[0]];
  const witnessed = witnessedIn(folded);
  const witness = witnessed ? ` ${witnessSentence(witnessed)}.` : '';
  return `${line}:${column} ${gap.class} (${gapLabel(folded)}): ${gap.directive}${witness}`;
}
