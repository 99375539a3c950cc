import * as z from 'zod';
import { closeSummary, DEFAULT_BUDGET_SECONDS, proofLines } from '../../gaps';
import { Refusal } from '../../refusal';
import { firstOf } from '../../text';
import { closeGaps, proveTest } from '../../workspace';
import { defineTool } from '../tool';
import { requestFor, RUNS_TESTS, sinceInput, targetsInput, whileWarm } from './gap-runs';
import { inRoot, pathText } from './paths';

const MOST_OPEN = 20;
const MAX_BUDGET_SECONDS = 3600;
const MAX_TEXT = 2 ** 20;

export const close = defineTool({
  name: 'close',
  title: 'Write tests that close gaps',
  description:
    "Tests that close the gaps in some code, as a diff to apply. Each has been proven with the project's test runner. Nothing is written. They record what the code does today, so check their expected values. For each gap that stays open it says why: write that test yourself, and try it with prove.",
  input: z.strictObject({
    targets: targetsInput,
    since: sinceInput,
    mutants: z.array(z.string().min(1)).optional().describe('Only the gaps with these ids.'),
    budget: z
      .int()
      .min(1)
      .max(MAX_BUDGET_SECONDS)
      .optional()
      .describe(`Seconds for the search; ${DEFAULT_BUDGET_SECONDS} by default.`),
  }),
  annotations: RUNS_TESTS,
  async run({ targets, since, mutants: ids, budget: budgetSeconds }, call) {
    const request = {
      ...requestFor(call, targets),
      since,
      close: { ids: ids?.length ? ids : undefined, budgetSeconds },
    };
    const { results, closing, notes } = await whileWarm(call, (observer) =>
      closeGaps(call.workspace, request, observer),
    );
    if (!closing) throw new Refusal('The run was stopped.', 'Ask for it again.');
    const { headline, caution, open } = closeSummary(results, closing);
    return [
      headline,
      ...notes,
      ...(closing.closed.length > 0 ? [caution, { language: 'diff', block: closing.diff.trimEnd() }] : []),
      ...(open.length > 0 ? ['Still open:', ...firstOf(open, MOST_OPEN)] : []),
    ];
  },
});

export const prove = defineTool({
  name: 'prove',
  title: 'Try a test before it is saved',
  description:
    "Runs the proposed text of a test file with the project's test runner, and says whether it passes and which gaps it closes. Nothing is written.",
  input: z.strictObject({
    file: pathText.describe('The test file. It need not exist yet.'),
    text: z.string().max(MAX_TEXT).describe('Its whole proposed text.'),
    targets: targetsInput.describe(
      'PATH, PATH:FROM-TO or PATH#function. By default, what the text imports, and all known gaps.',
    ),
  }),
  annotations: RUNS_TESTS,
  async run({ file, text, targets }, call) {
    const request = {
      ...requestFor(call, targets),
      prove: { file: inRoot(call.workspace.root, file), text },
    };
    const { results, proof, notes } = await whileWarm(call, (observer) =>
      proveTest(call.workspace, request, observer),
    );
    return [...proofLines(results, proof), ...notes];
  },
});
