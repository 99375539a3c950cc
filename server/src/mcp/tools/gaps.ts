import { existsSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import {
  byFunction,
  functionName,
  gapLabel,
  headline,
  overviewOf,
  parseTarget,
  progressLine,
  unknownLines,
  type FoldedGap,
  type GapEvent,
  type GapRun,
  type Target,
} from '../../gaps';
import { Refusal } from '../../refusal';
import { defineTool } from '../tool';
import { inRoot, pathText } from './paths';

const MOST_GAPS = 20;

export const gaps = defineTool({
  name: 'gaps',
  title: 'Find gaps in the tests',
  description:
    "Changes to the code that no test would notice, each with the one step that closes it. It runs the project's tests on the saved files, so name the code that you changed. After adding a test, call it again: only what that affects is judged again.",
  input: z.strictObject({
    targets: z
      .array(pathText)
      .default([])
      .describe(
        'PATH, PATH:FROM-TO or PATH#function. By default, every source file, which can take minutes.',
      ),
    since: z
      .string()
      .min(1)
      .optional()
      .describe('Only the lines changed since this git revision, such as HEAD.'),
    strict: z.boolean().optional().describe('Count weak kills as gaps too.'),
  }),
  // The tests are the project's code, and may do anything.
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true },
  async run({ targets, since, strict }, { workspace, runs, signal, report }) {
    const request = {
      targets: targets.map((text) => targetOf(workspace.root, text)),
      since,
      strict,
      types: 'if-installed',
      node: process.execPath,
    } as const;
    const onEvent = (event: GapEvent): void => {
      if (event.kind === 'progress') report(progressLine(event));
    };
    const run = await runs.ask(signal, (warmth) =>
      workspace.findGaps(request, { ...warmth, signal, onEvent }),
    );
    if (!run || run.stopped) throw new Refusal('The run was stopped.', 'Ask for it again.');
    return linesOf(run);
  },
});

function targetOf(root: string, text: string): Target {
  const target = parseTarget(text, (file) => existsSync(path.resolve(root, file)));
  return { ...target, path: inRoot(root, target.path) };
}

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
  return `${line}:${column} ${gap.class} (${gapLabel(folded)}): ${gap.directive}`;
}
