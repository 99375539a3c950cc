import path from 'node:path';
import { getOrAdd } from '../../../get-or-add';
import { messageOf, Refusal } from '../../../refusal';
import { readJestReport } from '../jest/report';
import { runCommands } from '../process/fresh-run';
import type { FreshJob, FreshRun, RunnerContext } from '../runner';
import type { InstalledRunner } from '../script/installed';
import { fixedArguments } from './arguments';
import { DriverHandle } from './driver-handle';

/** What --tests leaves of one call of vitest: its test files, and its arguments without those that choose files. */
interface ChosenCall {
  files: string[];
  args: string[];
}

const chosenCalls = new WeakMap<InstalledRunner, Promise<ChosenCall[]>>();

/** Runs vitest's own command line, as the test script does. */
export async function runFresh(
  vitest: InstalledRunner,
  context: RunnerContext,
  job: FreshJob,
): Promise<FreshRun> {
  const { home, version, folder, invocations } = vitest;
  const chosen = context.tests && (await getOrAdd(chosenCalls, vitest, () => findChosen(vitest, context)));
  const calls = invocations.flatMap((call, index) => {
    const own = chosen?.[index];
    // With several commands, a file belongs to only some of them.
    if (!own) return { ...call, filters: invocations.length === 1 ? (job.files ?? []) : [] };
    const filters = own.files.filter((file) => job.files?.includes(file) ?? true);
    return filters.length > 0 ? { ...call, args: own.args, filters } : [];
  });
  const output = ['--reporter=dot', '--reporter=json', '--silent=true', `--bail=${job.setAside ? 0 : 1}`];
  const commands = calls.map(({ args, filters, variables, nodeArgs }) => ({
    launch: (report: string) => ({
      args: [
        ...nodeArgs,
        path.join(home, 'vitest.mjs'),
        'run',
        ...filters,
        ...args,
        ...fixedArguments(version),
        ...output,
        `--outputFile.json=${report}`,
      ],
      folder,
      variables,
    }),
    // For a timeout, the report holds only the error that vitest made to remember the test's location.
    read: (report: string | undefined, printed: string) =>
      readJestReport(report, printed, 'STACK_TRACE_ERROR'),
  }));
  return runCommands(context, job, commands);
}

function findChosen(vitest: InstalledRunner, context: RunnerContext): Promise<ChosenCall[]> {
  return Promise.all(
    vitest.invocations.map(async (call) => {
      const driver = new DriverHandle(vitest, call, context);
      const { specs, filter } = await driver
        .open()
        .catch((error: unknown) => {
          context.signal.throwIfAborted();
          throw new Refusal(
            `vitest ${vitest.version} could not list its test files, which --tests needs: ${messageOf(error)}`,
            'Run without --tests and "gaps.tests".',
          );
        })
        .finally(() => driver.close());
      const files = specs
        .flatMap<{ file: string }>((spec) => spec.sequence?.members ?? spec)
        .map(({ file }) => path.resolve(file));
      return { files: [...new Set(files)], args: call.args.filter((word) => !filter.includes(word)) };
    }),
  );
}
