// Starts ava with the command line in its arguments. It either reports a fresh run, or notes how each worker would be
// started and starts none.
import childProcess, { type ChildProcess } from 'node:child_process';
import { EventEmitter } from 'node:events';
import Module, { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import workerThreads from 'node:worker_threads';
import { intercept, isObject } from '../../../probe/core/intercept';
import type { Failure, TestUnit } from '../../../probe/core/protocol';
import { writeFileSync } from '../../../probe/node/real-fs';
import { takeJobs } from '../../../probe/node/worker/take-jobs';
import { OPTIONS_VARIABLE, REPORT_VARIABLE } from '../messages';
import type { WorkerEvent, WorkerOptions } from './api';
import { failureOf } from './failures';

const AVA_WORKER = /[\\/]lib[\\/]worker[\\/]base\.js$/;
const report = process.env[REPORT_VARIABLE];
delete process.env[REPORT_VARIABLE];

/** Calls `start` in place of each start of one of ava's workers. A process gets its options only later. */
function interceptWorkers(
  start: (
    real: () => EventEmitter,
    nodeArgs: string[],
    onOptions: Promise<WorkerOptions> | undefined,
  ) => EventEmitter,
): void {
  const construct = (target: Function, args: [unknown, workerThreads.WorkerOptions?]): object => {
    const real = (): EventEmitter => Reflect.construct(target, args);
    const [file, { execArgv = [], workerData } = {}] = args;
    return AVA_WORKER.test(String(file))
      ? start(real, execArgv, Promise.resolve(workerData.options))
      : real();
  };
  Reflect.set(workerThreads, 'Worker', new Proxy(workerThreads.Worker, { construct }));
  intercept(childProcess, 'fork', (proceed, [file, , options]) =>
    AVA_WORKER.test(String(file))
      ? start(() => Object(proceed()), Object(options).execArgv, undefined)
      : proceed(),
  );
  syncBuiltinESMExports();
}

function sentOptions(child: Pick<ChildProcess, 'send'>): Promise<WorkerOptions> {
  return new Promise((resolve) =>
    intercept(child, 'send', (proceed, [message]) => {
      if (isObject(message) && isObject(message.ava) && message.ava.type === 'options')
        resolve(Object(message.ava.options));
      return proceed();
    }),
  );
}

function reportRun(file: string): void {
  const [testFiles, failures]: [string[], Failure[]] = [[], []];
  let testsRun = 0;
  const follow = async (worker: EventEmitter, options: Promise<WorkerOptions>): Promise<void> => {
    const { file: test } = await options;
    testFiles.push(test);
    worker.on('message', ({ ava: { type = '', title = '', err } = {} }: { ava?: Partial<WorkerEvent> }) => {
      if (/^test-(?:passed|failed)$/.test(type)) testsRun++;
      if (type === 'test-failed')
        failures.push({ ...failureOf(err, 'test'), file: test, test: { position: '#0', titles: [title] } });
      else if (err) failures.push({ ...failureOf(err, 'hook'), file: test });
    });
  };
  interceptWorkers((real, _, options) => {
    const worker = real();
    void follow(worker, options ?? sentOptions(Object(worker)));
    return worker;
  });
  process.on('exit', () => writeFileSync(file, JSON.stringify({ testFiles, testsRun, failures })));
}

function findTests(): void {
  const found: { options: WorkerOptions; nodeArgs: string[] }[] = [];
  interceptWorkers((_, nodeArgs, given) => {
    const [stdout, stderr] = [new PassThrough(), new PassThrough()];
    const standIn = Object.assign(new EventEmitter(), {
      stdout,
      stderr,
      connected: true,
      send: () => true,
      postMessage() {},
    });
    void (given ?? sentOptions(standIn)).then((options) => {
      found.push({ options, nodeArgs });
      setImmediate(() => standIn.emit('exit', 0));
    });
    if (!given) setImmediate(() => standIn.emit('message', { ava: { type: 'ready-for-options' } }));
    return standIn;
  });
  process.once('beforeExit', () => {
    // Where ava refuses its config, a fresh run shows why.
    if (found.length === 0) return;
    const all = found.map(({ options }) => options);
    void takeJobs(
      {
        units: found.map(unitOf).toSorted((a, b) => (a.path < b.path ? -1 : 1)),
        freshBecause: all.some(({ lineNumbers }) => lineNumbers?.length)
          ? 'ava chooses tests by their lines'
          : undefined,
        setupFiles: (all[0]?.require ?? []).map((entry) => path.resolve([entry].flat()[0]?.toString() ?? '')),
        serial: all.some(({ serial, concurrency }) => serial || concurrency === 1),
      },
      () => {
        throw new Error('This process only finds the tests.');
      },
    );
  });
}

function unitOf({ options, nodeArgs }: { options: WorkerOptions; nodeArgs: string[] }): TestUnit {
  const variables = {
    NODE_ENV: process.env.NODE_ENV ?? 'test',
    ...options.environmentVariables,
    [OPTIONS_VARIABLE]: JSON.stringify({ ...options, file: '', files: [] }),
  };
  return { path: options.file, group: '', runsIn: 'reused worker', nodeArgs, variables };
}

if (report) reportRun(report);
else findTests();
process.argv.splice(1, 1);
Module.runMain();
