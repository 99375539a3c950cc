import { Journal } from '../confine/journal';
import { writtenIn, type RunEnding, type TimedEffect } from '../probe/core/effects';
import type { FileRun, TestJob } from '../probe/core/protocol';
import type { TestFile, TestWorker } from '../runners/runner';
import type { UseLog } from './use-log';

/** Asks for one run of one test file. */
export interface FileJob extends Omit<TestJob, 'file' | 'journal'> {
  file: TestFile;
  limitMs: number;
}

export interface SlotRun extends FileRun {
  /** Nothing had run in the worker before, so no earlier run can have affected this one. */
  isFirstRun: boolean;
  /** What the run did outside its process, or was stopped from doing. */
  effects: TimedEffect[];
}

interface UnconfirmedKill {
  /** The same test file with no mutant on. */
  control: FileJob;
  onChecked(isConfirmed: boolean): void;
}

interface WarmWorker {
  worker: TestWorker;
  runs: number;
  mustBeReplaced: boolean;
  unconfirmed: UnconfirmedKill[];
}

/** Idle workers cost memory. A slot keeps one for each of the groups of test files that it ran last. */
const MAX_WORKERS = 3;
/** Waiting for more would save few runs, and lose more verdicts if the worker dies. */
const MAX_UNCONFIRMED = 64;

/**
 * Runs one test file at a time, in test workers that it keeps warm. There is one slot for each parallel job.
 *
 * A kill in a warm worker may be due to state that an earlier run left there. So the kill is unconfirmed until that
 * worker has passed the same file again. A survivor often shows that for free, and one unmutated run confirms many kills.
 */
export class WorkerSlot {
  private readonly byGroup = new Map<string, WarmWorker>();

  constructor(
    private readonly use: UseLog,
    private readonly scratch: string,
    /** Shared by the slots of a session. A worker's first run loads the compiler and the DOM, which can take long. */
    private readonly slowestFirstRun: { ms: number },
    /** Even the new files of a run with no mutant are removed. */
    private readonly cleansUp = false,
  ) {}

  async runWarm(job: FileJob): Promise<SlotRun> {
    return this.runIn(await this.workerFor(job.file), job);
  }

  /** Starts a worker for this run alone. */
  async runInNewWorker(job: FileJob): Promise<SlotRun> {
    const worker = await job.file.startWorker(false);
    return this.runAndUndo(worker, job, true).finally(() => worker.stop());
  }

  /** For the kill that the last `runWarm` of this file gave. */
  async confirmLater(control: FileJob, onChecked: UnconfirmedKill['onChecked']): Promise<void> {
    const warm = this.byGroup.get(control.file.group);
    warm?.unconfirmed.push({ control, onChecked });
    if (warm && warm.unconfirmed.length >= MAX_UNCONFIRMED) await this.confirmIn(warm);
  }

  async confirmKills(): Promise<void> {
    for (const warm of this.byGroup.values()) await this.confirmIn(warm);
  }

  /** The next run of this file's group gets a new worker. */
  replaceWorker(file: TestFile): void {
    const warm = this.byGroup.get(file.group);
    if (warm) warm.mustBeReplaced = true;
  }

  private async runAndUndo(
    worker: TestWorker,
    { file, limitMs, ...job }: FileJob,
    isFirstRun: boolean,
  ): Promise<SlotRun> {
    const journal = new Journal(this.scratch, 'run');
    const { slowestFirstRun } = this;
    const startMs = isFirstRun ? 2 * slowestFirstRun.ms : 0;
    const run = await worker
      .run({ ...job, file: file.path, journal: journal.folder }, limitMs + startMs)
      .catch(async (error: unknown) => {
        await worker.stop();
        journal.close('cut short');
        throw error;
      });
    if (isFirstRun && !job.mutant) slowestFirstRun.ms = Math.max(slowestFirstRun.ms, run.ms);
    const isLost = run.isAbandoned || run.failure?.kind === 'crash' || run.failure?.kind === 'hang';
    if (isLost) await worker.stop();
    const ending: RunEnding =
      job.footprint || isLost || run.awaitsExit || this.cleansUp ? 'cut short' : 'hooks ran';
    const effects = journal.close(ending);
    // No verdict depends on what a search uses.
    if (!job.search) this.use.note(file, run);
    const recording = run.recording && { ...run.recording, written: writtenIn(effects) };
    return { ...run, effects, recording, isFirstRun };
  }

  private async runIn(warm: WarmWorker, job: FileJob): Promise<SlotRun> {
    const run = await this.runAndUndo(warm.worker, job, warm.runs === 0);
    warm.runs++;
    warm.mustBeReplaced ||= run.needsNewWorker;
    if (!run.failure) resolveKills(warm, job.file, true);
    return run;
  }

  private async confirmIn(warm: WarmWorker): Promise<void> {
    for (let next = warm.unconfirmed[0]; next; next = warm.unconfirmed[0]) {
      const { failure } = await this.runIn(warm, next.control);
      if (!failure) continue;
      warm.mustBeReplaced = true;
      resolveKills(warm, next.control.file, false);
    }
  }

  private async workerFor(file: TestFile): Promise<WarmWorker> {
    let warm = this.byGroup.get(file.group);
    this.byGroup.delete(file.group);
    if (warm?.mustBeReplaced) {
      await this.retire(warm);
      warm = undefined;
    }
    const [oldest] = this.byGroup;
    if (oldest && this.byGroup.size >= MAX_WORKERS) {
      this.byGroup.delete(oldest[0]);
      await this.retire(oldest[1]);
    }
    warm ??= { worker: await file.startWorker(true), runs: 0, mustBeReplaced: false, unconfirmed: [] };
    this.byGroup.set(file.group, warm);
    return warm;
  }

  private async retire(warm: WarmWorker): Promise<void> {
    await this.confirmIn(warm);
    await warm.worker.stop();
  }
}

function resolveKills(warm: WarmWorker, file: TestFile, isConfirmed: boolean): void {
  const ofFile = warm.unconfirmed.filter(({ control }) => control.file === file);
  warm.unconfirmed = warm.unconfirmed.filter(({ control }) => control.file !== file);
  for (const kill of ofFile) kill.onChecked(isConfirmed);
}
