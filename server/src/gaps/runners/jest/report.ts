// Reads jest's JSON report, a format that other runners write too.
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { kindOf } from '../../probe/node/worker/failures';
import { errorIn, type Reported } from '../process/fresh-run';

const reportSchema = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.string().optional(),
      assertionResults: z.array(
        z.object({
          ancestorTitles: z.array(z.string()),
          title: z.string(),
          status: z.string(),
          failureMessages: z.array(z.string()).nullish(),
        }),
      ),
    }),
  ),
});

/** For these jest sets its exit code, and reports that all has passed. */
const LATE = /Cannot log after tests are done\.|You are trying to .* torn down\./;

/** A message that holds `placeholder` says nothing, so the output is searched instead. */
export function readJestReport(report: string | undefined, output: string, placeholder?: string): Reported {
  const files = report ? reportSchema.parse(JSON.parse(report)).testResults : [];
  const file = files.find(({ status }) => status === 'failed');
  const index = file?.assertionResults.findIndex(({ status }) => status === 'failed') ?? -1;
  const test = file?.assertionResults[index];
  const lines = stripVTControlCharacters(test?.failureMessages?.[0] ?? file?.message ?? '').split('\n');
  const reported = lines.find((line) => /^\s*[^\s●]/.test(line))?.trim();
  const message =
    reported && !(placeholder && reported.includes(placeholder))
      ? reported
      : (LATE.exec(output)?.[0] ?? errorIn(output));
  return {
    testFiles: files.map(({ name }) => path.resolve(name)),
    testsRun: files
      .flatMap(({ assertionResults }) => assertionResults)
      .filter(({ status }) => /^(?:passed|failed)$/.test(status)).length,
    failure: {
      kind: kindOf(message),
      message,
      file: file && path.resolve(file.name),
      test: test && { position: `#${index}`, titles: [...test.ancestorTitles.filter(Boolean), test.title] },
    },
  };
}
