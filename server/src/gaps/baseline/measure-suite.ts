import { Refusal } from '../../refusal';
import type { GapEvent } from '../model';
import type { ServedFiles } from '../probe/core/protocol';
import type { FreshRun, RunnerContext, RunnerSession, TestFile, TestRunner } from '../runners/runner';
import { measureBaseline, type FileBaseline } from './measure-files';
import { WorkerSlot } from '../scheduling/worker-slot';
import { plainBaseline } from '../judge/judge-in-fresh-runs';
import { failingTest, flakyBaseline, noTests, whyUnhosted } from './refusals';
import { Turns } from '../scheduling/turns';
import { UseLog } from '../scheduling/use-log';

/** Test files that only the plain command can run. */
interface Unhosted {
  because: string;
  /** Absent for the whole suite. */
  files?: string[];
  run: FreshRun;
}

/** All that is known of a package's tests before the first mutant. */
export interface Survey {
  session: RunnerSession;
  slots: WorkerSlot[];
  turns: Turns;
  hosted: FileBaseline[];
  unhosted: Unhosted[];
  use: UseLog;
  /** Baselines from before a change, for as long as their tests have not passed since. */
  outdated: Map<TestFile, FileBaseline>;
}

interface SurveyOptions {
  served: ServedFiles;
  workers: number;
  /** Closes the session that is open and opens another. */
  reopen(): Promise<RunnerSession>;
  emit: (event: GapEvent) => void;
}

/** Runs the unmutated tests, in hosts where they pass there and otherwise with the plain command. */
export async function survey(
  runner: TestRunner,
  context: RunnerContext,
  first: RunnerSession,
  options: SurveyOptions,
): Promise<Survey> {
  const unhosted: Unhosted[] = [];
  const turns = new Turns();
  const leaveToPlain = async (session: RunnerSession, because: string, files?: string[]): Promise<void> => {
    // Its global setup may hold what the plain command's needs.
    await session.close();
    unhosted.push({ because, files, run: await plainBaseline(runner, context, files) });
  };
  const use = new UseLog();
  const finish = (found: Omit<Survey, 'use' | 'outdated'>): Survey => {
    const ranInHost = found.hosted.some(({ recordings }) => recordings.some(({ tests }) => tests.length > 0));
    if (!ranInHost && !unhosted.some(({ run }) => run.testsRun > 0)) throw noTests(runner);
    return { ...found, use, outdated: new Map() };
  };

  for (let session = first; ; session = await options.reopen()) {
    const { testFiles, freshBecause, serial } = session;
    if (testFiles.length === 0 && !freshBecause) throw noTests(runner);
    const open = testFiles.filter(({ path }) => !unhosted.some(({ files }) => files?.includes(path)));
    const plain = open.filter(({ runsIn }) => runsIn === 'fresh run').map(({ path }) => path);
    if (plain.length === open.length || (plain.length === 0 && !(await session.start(options.served)))) {
      const because =
        freshBecause ?? unhosted[0]?.because ?? 'the global setup fails once the mutants are in the code';
      if (open.length > 0 || testFiles.length === 0) await leaveToPlain(session, because);
      return finish({ session, slots: [], turns, hosted: [], unhosted });
    }
    if (plain.length > 0) {
      await leaveToPlain(session, freshBecause ?? '', plain);
      continue;
    }

    const slots = Array.from({ length: options.workers }, () => new WorkerSlot(use, context.scratch));
    const outcome = await measureBaseline(open, {
      slots,
      turns,
      serial,
      root: context.root,
      emit: options.emit,
    });
    if (outcome.kind === 'passing') return finish({ session, slots, turns, hosted: outcome.files, unhosted });
    if (outcome.kind === 'flaky') throw flakyBaseline(context.root, runner, outcome.failure);
    await leaveToPlain(
      session,
      whyUnhosted(context.root, outcome.files),
      outcome.files.map(({ file }) => file.path),
    ).catch((error: unknown) => {
      // The plain command stops at its first failure, which the refusal names.
      if (error instanceof Refusal && outcome.files.length > 1)
        for (const { file, failure } of outcome.files)
          options.emit(failingTest(context.root, runner, file.path, failure));
      throw error;
    });
  }
}
