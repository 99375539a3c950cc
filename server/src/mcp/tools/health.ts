import * as z from 'zod';
import type { HealthGap } from '../../../../shared/health';
import { reviewHealth } from '../../workspace';
import { defineTool } from '../tool';

const PLACES = 3;

export const health = defineTool({
  name: 'health',
  title: 'Review health',
  description:
    "The project's verdict (healthy, attention or degraded), what causes it, and the next step for each cause. It runs no test. Actions that it queues are for the user to approve.",
  input: z.strictObject({
    dryRun: z.boolean().optional().describe('Log nothing, and queue nothing.'),
  }),
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  async run({ dryRun }, { workspace, signal }) {
    const review = await reviewHealth(workspace, { node: process.execPath, signal, dryRun });
    return [
      `${review.verdict}: ${review.why}`,
      ...review.gaps.flatMap(gapLines),
      ...review.pending.map(({ summary }) => `Waiting for the user's decision: ${summary}`),
    ];
  },
});

function gapLines({ severity, id, detail, next, places }: HealthGap): string[] {
  return [
    `${severity} ${id}: ${detail} ${next}`,
    ...places.slice(0, PLACES).map(({ path, line, column, text }) => `at ${path}:${line}:${column} ${text}`),
  ];
}
