import path from 'node:path';
import { readJestReport } from '../jest/report';
import { runCommands } from '../process/fresh-run';
import type { FreshJob, FreshRun, RunnerContext } from '../runner';
import type { InstalledRunner } from '../script/installed';
import { fixedArguments } from './arguments';
import { OUTPUT_VARIABLE } from './messages';

/** Runs vitest's own command line, as the test script does. */
export function runFresh(
  { home, version, folder, invocations }: InstalledRunner,
  context: RunnerContext,
  job: FreshJob,
): Promise<FreshRun> {
  // With several commands, a file belongs to only some of them.
  const filters = invocations.length === 1 ? (job.files ?? []) : [];
  const output = ['--reporter=dot', '--reporter=json', '--silent=true', `--bail=${job.setAside ? 0 : 1}`];
  // With several commands, some may have none of the chosen files.
  const choice = context.tests
    ? [`--reporter=${path.join(__dirname, 'vitest-filter.mjs')}`, '--passWithNoTests']
    : [];
  const commands = invocations.map(({ args, variables, nodeArgs }) => ({
    launch: (report: string) => ({
      args: [
        ...nodeArgs,
        path.join(home, 'vitest.mjs'),
        'run',
        ...filters,
        ...args,
        ...fixedArguments(version),
        ...output,
        `--reporter=${path.join(__dirname, 'vitest-browser.mjs')}`,
        ...choice.filter((word) => !args.includes(word)),
        `--outputFile.json=${report}`,
      ],
      folder,
      variables: { ...variables, [OUTPUT_VARIABLE]: path.dirname(report) },
    }),
    // For a timeout, the report holds only the error that vitest made to remember the test's location.
    read: (report: string | undefined, printed: string) =>
      readJestReport(report, printed, 'STACK_TRACE_ERROR'),
  }));
  return runCommands(context, job, commands);
}
