// Bun cannot run a test file twice in one process. So this Node process stands for a test worker, and starts bun anew
// for each job. It also starts a fresh run, as the leader of a process group must be Node.
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { FailureLog } from '../../../probe/core/failure-log';
import {
  SOCKET_VARIABLE,
  TESTS_VARIABLE,
  type Failure,
  type FileRun,
  type FoundTests,
  type ProcessWorkerApi,
  type TestJob,
  type WorkerSettings,
} from '../../../probe/core/protocol';
import { openChannel } from '../../../probe/node/channel';
import { endProcessGroup } from '../../../probe/node/exit-with-parent';
import { isChosenHere } from '../../chosen-tests';
import { CALL_VARIABLE, type BunCall, type ProbeResult } from '../messages';
import { startBun } from './start-bun';

const call: BunCall = JSON.parse(process.env[CALL_VARIABLE] ?? '{}');

async function listTests(): Promise<string[]> {
  const { answer = '' } = await startBun({ ...call, fresh: undefined }, call.filters, { kind: 'list' });
  return answer.split('\n').filter(Boolean).filter(isChosenHere()).toSorted();
}

async function runFresh({ report, bails }: NonNullable<BunCall['fresh']>): Promise<void> {
  const filters = process.env[TESTS_VARIABLE] ? await listTests() : call.filters;
  const { code, cases, output } = await startBun(call, [...(bails ? ['--bail'] : []), ...filters]);
  const failures = cases.flatMap(({ file, titles, failure }) =>
    failure
      ? {
          ...failure,
          file: path.resolve(file),
          test: titles.length > 0 ? { position: '#0', titles } : undefined,
        }
      : [],
  );
  const testFiles = [...new Set(cases.map(({ file }) => path.resolve(file)))];
  const testsRun = cases.filter(({ titles }) => titles.length > 0).length;
  writeFileSync(report, JSON.stringify({ testFiles, testsRun, failures }));
  process.stdout.write(output, () =>
    code === null ? process.kill(process.pid, 'SIGKILL') : process.exit(code),
  );
}

async function runJob(settings: WorkerSettings, job: TestJob): Promise<FileRun> {
  const started = performance.now();
  const task = { kind: 'run', settings: { ...settings, reusable: false }, job } as const;
  const { code, cases, output, answer } = await startBun(call, [job.file], task);
  const ms = performance.now() - started;
  if (answer === undefined) {
    const failure: Failure = {
      kind: 'crash',
      message: `The test process ended. ${/^error: .*/m.exec(output)?.[0] ?? ''}`,
    };
    return { failure, testsRun: 0, executed: false, usesSharedResources: false, needsNewWorker: true, ms };
  }
  const { run, nondeterminism }: ProbeResult = JSON.parse(answer);
  const tests = cases.filter(({ titles }) => titles.length > 0);
  const log = new FailureLog(job);
  const failed = cases.flatMap((own): Failure | [] => {
    const test =
      own.titles.length > 0 ? { position: String(tests.indexOf(own)), titles: own.titles } : undefined;
    return own.failure ? { ...own.failure, test } : [];
  });
  if (code !== 0 && failed.length === 0)
    failed.push({ kind: 'unhandled', message: /^error: .*/m.exec(output)?.[0] ?? 'Bun counted a failure.' });
  for (const failure of failed) if (log.takes(failure)) log.failures.push(failure);
  const failures = [
    ...(run.failure ? [{ ...run.failure, test: log.failures[0]?.test }] : []),
    ...log.failures,
  ];
  for (const test of run.recording?.tests ?? [])
    test.titles = tests[Number(test.position)]?.titles ?? test.titles;
  const [failure] = failures;
  return {
    ...run,
    ms,
    failure,
    failures: job.listsFailures ? failures : undefined,
    trace: failure ? undefined : run.trace,
    nondeterminism:
      failure?.kind === 'error'
        ? (nondeterminism[failure.test?.position ?? ''] ?? nondeterminism[''])
        : undefined,
    needsNewWorker: false,
  };
}

async function takeJobs(address: string): Promise<void> {
  const files = await listTests();
  let settings: WorkerSettings | undefined;
  const api: ProcessWorkerApi = {
    configure: (given) => void (settings = given),
    serve(texts) {
      for (const [file, text] of Object.entries(texts))
        if (text === null) delete settings?.served[file];
        else if (settings) settings.served[file] = text;
    },
    run(job) {
      if (!settings) throw new Error('The test worker was not configured.');
      return runJob(settings, job);
    },
    resolveImports: (requests) => requests.map(() => 'unknown'),
  };
  const channel = openChannel<{ hello(found: FoundTests): void }>(connect(address), api);
  const units = files.map((file) => ({ path: file, group: '', runsIn: 'reused worker' }) as const);
  channel.remote.hello({ units, setupFiles: [], serial: false }).catch(() => undefined);
  await channel.closed;
  endProcessGroup();
}

void (call.fresh ? runFresh(call.fresh) : takeJobs(process.env[SOCKET_VARIABLE] ?? ''));
