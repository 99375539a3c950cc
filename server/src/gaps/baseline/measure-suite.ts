import { relativeTo } from '../../files';
import { Refusal } from '../../refusal';
import type { FreshRunCause } from '../causes';
import type { GapEvent } from '../model';
import type { ServedFiles } from '../probe/core/protocol';
import {
  NO_MAIN_PROCESS_USE,
  type FreshRun,
  type RunnerContext,
  type RunnerSession,
  type TestRunner,
} from '../runners/runner';
import { Turns } from '../scheduling/turns';
import { UseLog } from '../scheduling/use-log';
import { WorkerSlot } from '../scheduling/worker-slot';
import { BASELINE_LIMIT_MS, type Baseline, type FreshOnlyTests } from './baseline';
import { measureFiles } from './measure-files';
import { failingBaseline, failingTest, flakyBaseline, noTests } from './refusals';

/** The tests of one package, and where they run. */
export interface Suite {
  runner: TestRunner;
  context: RunnerContext;
}

interface StartableSuite extends Suite {
  workers: number;
  /** Starts the runner, unless it is running. */
  session(): Promise<RunnerSession>;
  stopRunner(): Promise<void>;
}

/** Runs the unmutated tests: in test workers where they pass there, and otherwise in a fresh run. */
export async function measureSuite(
  suite: StartableSuite,
  served: ServedFiles,
  emit: (event: GapEvent) => void,
): Promise<Baseline> {
  const { runner, context } = suite;
  const { root } = context;
  const freshOnly: FreshOnlyTests[] = [];
  const use = new UseLog();
  const measureFresh = async (cause: FreshRunCause, files?: string[]): Promise<void> => {
    // Close the session first: its global setup may hold a port.
    await suite.stopRunner();
    freshOnly.push({ cause, files, run: await freshBaseline(suite, files) });
  };
  const withTests = (baseline: Baseline): Baseline => {
    const recordings = baseline.files.flatMap((file) => file.recordings);
    if (recordings.some(({ tests }) => tests.length > 0) || freshOnly.some(({ run }) => run.testsRun > 0))
      return baseline;
    throw noTests(runner);
  };

  // Each round that finds files which cannot run in a worker sets them aside, and starts the runner again.
  for (;;) {
    const session = await suite.session();
    const { testFiles, freshBecause: text } = session;
    if (testFiles.length === 0 && !text) throw noTests(runner);
    const limit: FreshRunCause = { kind: 'runner-limit', text: text ?? '' };
    const slots = Array.from({ length: suite.workers }, () => new WorkerSlot(use, context.scratch));
    const base = { session, slots, turns: new Turns(), freshOnly, use };
    const left = testFiles.filter(({ path }) => !freshOnly.some(({ files }) => files?.includes(path)));
    const needFresh = left.filter(({ runsIn }) => runsIn === 'fresh run').map(({ path }) => path);
    if (needFresh.length === left.length || (needFresh.length === 0 && !(await session.start(served)))) {
      if (left.length > 0 || testFiles.length === 0)
        await measureFresh(text ? limit : (freshOnly[0]?.cause ?? { kind: 'setup-fails' }));
      return withTests({ ...base, slots: [], files: [], mainProcess: NO_MAIN_PROCESS_USE });
    }
    if (needFresh.length > 0) {
      await measureFresh(limit, needFresh);
      continue;
    }

    const measured = await measureFiles(root, left, base, emit);
    if (measured.kind === 'flaky') throw flakyBaseline(root, runner, measured.failure);
    if (measured.kind === 'passing')
      return withTests({ ...base, files: measured.files, mainProcess: await session.mainProcessUse() });
    const { file, failure } = measured.first;
    const test = { file: relativeTo(root, file.path), titles: failure.test?.titles ?? [] };
    const paths = measured.files.map((failing) => failing.file.path);
    await measureFresh({ kind: 'test-fails', test, message: failure.message }, paths).catch(
      (error: unknown) => {
        // A fresh run stops at its first failure, so the refusal names only that one.
        if (error instanceof Refusal && paths.length > 1)
          for (const failing of measured.files)
            emit(failingTest(root, runner, failing.file.path, failing.failure));
        throw error;
      },
    );
  }
}

/** Runs the test command with no mutant, and refuses to go on if it fails. */
export async function freshBaseline({ runner, context }: Suite, files?: string[]): Promise<FreshRun> {
  const run = await runner.runFresh(context, { served: {}, files, limitMs: BASELINE_LIMIT_MS });
  if (run.failure) throw await failingBaseline(context, runner, run.failure);
  return run;
}
