import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { constants } from 'node:os';
import path from 'node:path';
import { removeScratch } from '../../../storage';
import { readTextIfPresent } from '../../../text';
import { Journal } from '../../confine/journal';
import { mayBeCausedBySandbox, BUBBLEWRAP, sandboxArguments, type SandboxJob } from '../../confine/sandbox';
import { writtenIn, type RunEnding, type TimedEffect } from '../../probe/core/effects';
import { BARE_VARIABLE, type Failure, type PreloadSettings } from '../../probe/core/protocol';
import { takeReadLog } from '../../probe/node/read-log';
import { anyRunner } from '../patterns';
import type { FreshJob, FreshRun, RunnerContext } from '../runner';
import { isAmong } from '../same-test';
import { ProcessGroup, type Launch } from './process-group';
import { hangAfter } from './worker-handle';

const KILLED_IN_A_SHELL = 128 + constants.signals.SIGKILL;
const NO_TESTS = new RegExp(anyRunner('noTestsMessage'));
const ERROR_LINE = new RegExp(
  String.raw`^\s*(\w*Error(?: \[\w+\])?(?::.*|$)|(?:${NO_TESTS.source}|${anyRunner('fatalMessage')}).*)`,
  'm',
);

/** What a runner's report says. Its exit code decides whether the tests failed; `failure` is the cause if `failures` has none. */
export type Reported = Pick<FreshRun, 'testFiles' | 'testsRun' | 'failure' | 'failures'>;

type Outcome = Reported & Pick<FreshRun, 'inSandbox'>;

interface TestCommand {
  launch(reportFile: string): Launch;
  /** Absent where the runner has a reporter of ours, which writes a `Reported` as JSON. */
  read?: (report: string | undefined, output: string) => Reported;
}

/** Runs command lines in turn up to the first that fails, with the served text standing in for the disk's. */
export async function runCommands(
  context: RunnerContext,
  job: FreshJob,
  commands: TestCommand[],
  beforeUndo?: () => Promise<void>,
): Promise<FreshRun> {
  const started = performance.now();
  const { root, scratch } = context;
  const { served, footprint, sandbox } = job;
  const folder = await mkdtemp(path.join(scratch, 'fresh-'));
  const reads = path.join(folder, 'reads.jsonl');
  const settings: PreloadSettings = { root, readLog: reads, served };
  await writeFile(path.join(folder, 'settings.json'), JSON.stringify(settings));

  const journal = new Journal(scratch, 'run');
  journal.create({ root, footprint, disposable: sandbox?.disposable });
  const outcomes: Outcome[] = [];
  let ending: RunEnding = 'cut short';
  let effects: TimedEffect[];
  try {
    for (const command of commands)
      if (!outcomes.at(-1)?.failure)
        outcomes.push(await runCommand(context, job, command, { folder, journal }));
    await beforeUndo?.();
    if (!footprint && !job.isUndone) ending = endingAfter(outcomes.at(-1)?.failure);
  } finally {
    effects = journal.close(ending);
  }
  const read = takeReadLog(reads);
  await removeScratch(folder);
  const ms = performance.now() - started;
  return { ...sumOf(outcomes), ms, read, written: writtenIn(effects), effects };
}

/** Of commands that ran in turn, up to the first that failed. */
export function sumOf(outcomes: Outcome[]): Outcome {
  const inSandbox = outcomes.flatMap((outcome) => outcome.inSandbox ?? []);
  return {
    failure: outcomes.at(-1)?.failure,
    failures: outcomes.flatMap(({ failures = [] }) => failures),
    testFiles: outcomes.flatMap(({ testFiles }) => testFiles),
    testsRun: outcomes.reduce((sum, { testsRun }) => sum + testsRun, 0),
    inSandbox: inSandbox[0] && {
      failedConnections: inSandbox.reduce((sum, { failedConnections }) => sum + failedConnections, 0),
      mayHaveCausedFailure: inSandbox.some(({ mayHaveCausedFailure }) => mayHaveCausedFailure),
    },
  };
}

/** After a failure, the tests that are left do not run, and one of them may have cleaned up. */
function endingAfter(failure: Failure | undefined): RunEnding {
  if (!failure) return 'finished';
  return failure.kind === 'hang' || failure.kind === 'crash' ? 'cut short' : 'hooks ran';
}

async function runCommand(
  context: RunnerContext,
  job: FreshJob,
  command: TestCommand,
  { folder, journal }: { folder: string; journal: Journal },
): Promise<Outcome> {
  context.signal.throwIfAborted();
  const reportFile = path.join(folder, 'report.json');
  const countFile = path.join(folder, 'failed-connections');
  await rm(reportFile, { force: true });
  const launch = { ...command.launch(reportFile), settingsFile: path.join(folder, 'settings.json'), journal };
  if (job.isBare) launch.variables = { ...launch.variables, [BARE_VARIABLE]: '1' };
  if (job.sandbox) {
    const jobFile = path.join(folder, 'sandbox.json');
    await writeFile(
      jobFile,
      JSON.stringify({ files: job.served, args: launch.args, countFile } satisfies SandboxJob),
    );
    launch.wrapper = BUBBLEWRAP;
    launch.args = await sandboxArguments(job.sandbox, [folder, journal.folder], context.node, jobFile);
  }
  const group = new ProcessGroup(context, launch);
  const deadline = AbortSignal.timeout(Math.ceil(job.limitMs));
  for (const signal of [deadline, context.signal]) group.killOn(signal);
  const code = await group.exited;
  context.signal.throwIfAborted();
  const report = await readTextIfPresent(reportFile);
  const inSandbox = job.sandbox && {
    // A sandbox that did not get to the end of its job has not counted.
    failedConnections: Number((await readTextIfPresent(countFile)) ?? 0),
    mayHaveCausedFailure: mayBeCausedBySandbox(`${group.output} ${report}`),
  };
  if (code !== 0 && deadline.aborted)
    return { testFiles: [], testsRun: 0, failure: hangAfter(job.limitMs), inSandbox };
  const { read = readOwnReport } = command;
  const reported = read(report, group.output);
  const wasKilled = code === null || code === KILLED_IN_A_SHELL;
  const { failures = [] } = reported;
  const counted = failures.find((one) => !isAmong(one, job.setAside));
  const hasPassed = code === 0 || (!wasKilled && failures.length > 0 && !counted);
  const failure = counted ??
    reported.failure ?? { kind: wasKilled ? 'crash' : 'error', message: errorIn(group.output) };
  const foundNoTests = NO_TESTS.test(failure.message);
  return {
    ...reported,
    failures: code === 0 ? [] : failures,
    failure: hasPassed ? undefined : { ...failure, foundNoTests },
    inSandbox,
  };
}

function readOwnReport(report: string | undefined): Reported {
  return report ? JSON.parse(report) : { testFiles: [], testsRun: 0 };
}

/** The line of output that best explains why a command failed. */
export function errorIn(output: string): string {
  // Above an error Node prints the line that threw it, which in minified code can start with anything.
  const lines = output.replace(/^.*\n\s*\^+\s*$|^Node\.js v\d.*/gm, '').trim();
  return (ERROR_LINE.exec(lines)?.[1] ?? lines.split('\n').at(-1) ?? '').slice(0, 500);
}
