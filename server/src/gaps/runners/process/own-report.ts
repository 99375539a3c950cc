// The report that our own reporters write in a fresh run.
import * as z from 'zod';
import type { Reported } from './fresh-run';

const reportSchema = z.object({
  testFiles: z.array(z.string()),
  testsRun: z.int(),
  failure: z
    .object({
      kind: z.enum(['error', 'timeout']).catch('error'),
      message: z.string(),
      file: z.string().optional(),
      titles: z.array(z.string()),
    })
    .optional(),
});

export type OwnReport = Omit<Reported, 'failure'> & { failure?: Reported['failure'] & { titles: string[] } };

export function readOwnReport(text: string | undefined): Reported {
  if (!text) return { testFiles: [], testsRun: 0 };
  const { failure, ...counts } = reportSchema.parse(JSON.parse(text));
  if (!failure) return counts;
  const { titles, ...rest } = failure;
  return { ...counts, failure: { ...rest, test: { position: '#0', titles } } };
}
