import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { readTextIfPresent } from '../../../source';
import { takeJournal } from '../../probe/journal';
import type { PreloadSettings } from '../../probe/protocol';
import { ProcessGroup } from '../process-group';
import type { PlainJob, PlainRun, RunnerContext } from '../runner';
import type { Invocation } from '../test-script';
import { fixedArguments } from './arguments';
import type { Vitest } from './detect';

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

type FileReport = z.infer<typeof reportSchema>['testResults'][number];

/** Runs vitest's own command line, as the test script does, and takes its exit code for the answer. */
export async function runPlain(vitest: Vitest, context: RunnerContext, job: PlainJob): Promise<PlainRun> {
  const started = performance.now();
  const folder = await mkdtemp(path.join(context.scratch, 'plain-'));
  const journal = path.join(folder, 'journal.jsonl');
  const settings: PreloadSettings = {
    root: context.root,
    journal,
    served: job.served,
    writable: job.writable,
  };
  await writeFile(path.join(folder, 'settings.json'), JSON.stringify(settings));

  const files: FileReport[] = [];
  let failure: PlainRun['failure'];
  for (const invocation of vitest.invocations) {
    const outcome = await runCommand(vitest, invocation, context, job, folder);
    files.push(...outcome.files);
    if ((failure = outcome.failure)) break;
  }
  const noted = takeJournal(journal);
  await rm(folder, { recursive: true, force: true });
  return {
    failure,
    testFiles: files.map(({ name }) => path.resolve(name)),
    testsRun: files
      .flatMap((file) => file.assertionResults)
      .filter(({ status }) => /^(?:passed|failed)$/.test(status)).length,
    ms: performance.now() - started,
    read: noted('read'),
    written: noted('wrote'),
    refusedWrite: noted('refused')[0],
  };
}

async function runCommand(
  vitest: Vitest,
  { args, variables, nodeArgs }: Invocation,
  context: RunnerContext,
  job: PlainJob,
  folder: string,
): Promise<{ files: FileReport[]; failure?: PlainRun['failure'] }> {
  context.signal.throwIfAborted();
  const reportFile = path.join(folder, 'report.json');
  await rm(reportFile, { force: true });
  // With several commands, a file belongs to only some of them.
  const filters = vitest.invocations.length === 1 ? (job.files ?? []) : [];
  const output = [
    '--reporter=dot',
    '--reporter=json',
    `--outputFile.json=${reportFile}`,
    '--silent=true',
    '--bail=1',
  ];
  const group = new ProcessGroup(context, {
    args: [
      ...nodeArgs,
      path.join(vitest.home, 'vitest.mjs'),
      'run',
      ...filters,
      ...args,
      ...fixedArguments(vitest.version),
      ...output,
    ],
    folder: vitest.folder,
    variables,
    settingsFile: path.join(folder, 'settings.json'),
  });
  const deadline = AbortSignal.timeout(Math.ceil(job.limitMs));
  const kill = (): void => group.kill();
  for (const signal of [deadline, context.signal]) signal.addEventListener('abort', kill);
  const code = await group.exited.finally(() => context.signal.removeEventListener('abort', kill));
  context.signal.throwIfAborted();
  if (code !== 0 && deadline.aborted) {
    return {
      files: [],
      failure: {
        kind: 'hang',
        message: `The tests had not ended after ${Math.round(job.limitMs / 1000)} s.`,
      },
    };
  }
  const report = await readTextIfPresent(reportFile);
  const files = report ? reportSchema.parse(JSON.parse(report)).testResults : [];
  return { files, failure: code === 0 ? undefined : failureIn(files, group.output) };
}

function failureIn(files: FileReport[], output: string): PlainRun['failure'] {
  const printed =
    /^\s*(\w*Error\b.*|No test files found.*|MISSING DEP.*)/m.exec(output)?.[1] ??
    output.trim().split('\n').at(-1) ??
    '';
  const file = files.find(({ status }) => status === 'failed');
  const index = file?.assertionResults.findIndex(({ status }) => status === 'failed') ?? -1;
  const test = file?.assertionResults[index];
  const reported = (test?.failureMessages?.[0] ?? file?.message)?.split('\n')[0];
  // For a timeout, the report holds only the error that vitest made to remember the test's place.
  const message = reported && !reported.includes('STACK_TRACE_ERROR') ? reported : printed;
  return {
    kind: /\b(?:Test|Hook) timed out in \d+ms/.test(message) ? 'timeout' : 'error',
    message,
    file: file && path.resolve(file.name),
    test: test && { position: `#${index}`, titles: [...test.ancestorTitles.filter(Boolean), test.title] },
  };
}
