// Reads jest's JSON report, a format that other runners write too.
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import type { Failure } from '../../probe/core/protocol';
import { describeError, kindOf } from '../../probe/node/worker/failures';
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
/** So does vitest for these. */
const UNHANDLED = /Vitest caught \d+ unhandled error/;

/** A message that holds `placeholder` says nothing, so the output is searched instead. */
export function readJestReport(report: string | undefined, output: string, placeholder?: string): Reported {
  const files = report ? reportSchema.parse(JSON.parse(report)).testResults : [];
  const failureOf = (text = ''): Failure => {
    const lines = stripVTControlCharacters(text).split('\n');
    const reported = lines.find((line) => /^\s*[^\s●]/.test(line))?.trim();
    const message =
      reported && !(placeholder && reported.includes(placeholder))
        ? reported
        : (LATE.exec(output)?.[0] ?? errorIn(output));
    const { wholeError } = message === reported ? describeError(text) : {};
    return { kind: kindOf(message), message, ...(wholeError && { wholeError }) };
  };
  const inFiles = files.flatMap(({ name, status, message, assertionResults }): Failure[] => {
    const file = path.resolve(name);
    const inTests = assertionResults.flatMap((test, index) =>
      test.status === 'failed'
        ? {
            ...failureOf(test.failureMessages?.[0] ?? message),
            file,
            test: { position: `#${index}`, titles: [...test.ancestorTitles.filter(Boolean), test.title] },
          }
        : [],
    );
    return status === 'failed' && inTests.length === 0 ? [{ ...failureOf(message), file }] : inTests;
  });
  return {
    testFiles: files.map(({ name }) => path.resolve(name)),
    testsRun: files
      .flatMap(({ assertionResults }) => assertionResults)
      .filter(({ status }) => /^(?:passed|failed)$/.test(status)).length,
    failure: failureOf(),
    failures: [...inFiles, ...(LATE.test(output) || UNHANDLED.test(output) ? [failureOf()] : [])],
  };
}
