import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { readJestReport } from '../jest/report';
import { runCommands, type Reported } from '../process/fresh-run';
import type { FreshJob, FreshRun, RunnerContext } from '../runner';
import type { DriverSetUp } from '../vitest/driver-handle';
import { OUTPUT_VARIABLE } from '../vitest/messages';
import type { FreshSettings } from './messages';

/** Runs `ng test` as the test script does, with vitest's report. */
export async function runFresh(
  { home, folder, invocations }: DriverSetUp,
  context: RunnerContext,
  job: FreshJob,
): Promise<FreshRun> {
  const commands = invocations.map(({ args, variables, nodeArgs }) => ({
    launch(report: string) {
      const settings: FreshSettings = {
        home,
        report,
        files: job.files,
        stopsAtFailure: !job.setAside,
        // With several projects, some may have none of the files.
        mayFindNone: invocations.length > 1,
      };
      // A file, as the list may be too long for a command line.
      const settingsFile = path.join(path.dirname(report), 'angular.json');
      writeFileSync(settingsFile, JSON.stringify(settings));
      return {
        args: [...nodeArgs, path.join(__dirname, 'angular-fresh.js'), settingsFile, ...args],
        folder,
        variables: { ...variables, [OUTPUT_VARIABLE]: path.dirname(report) },
      };
    },
    read: readReport,
  }));
  const run = await runCommands(context, job, commands);
  // esbuild is told of the test files, but gets their code from Angular's compiler, which has the served text.
  const effects = run.effects.filter(
    (effect) => !(effect.event === 'handed' && run.read.includes(effect.path)),
  );
  return { ...run, effects };
}

function readReport(report: string | undefined, printed: string): Reported {
  const reported = readJestReport(report, printed, 'STACK_TRACE_ERROR');
  const message = report === undefined && /\[ERROR\] (.*)/.exec(printed)?.[1];
  return message
    ? { ...reported, failure: { kind: 'error', message: `The build failed: ${message}` } }
    : reported;
}
