// Has the test workers do the tasks of a search, while their templates are served.
import { groupBy } from '../../group-by';
import type { MutantCase } from '../coverage/mutant-case';
import { controlJob, mutantJob } from '../judge/jobs';
import { blockedActionIn } from '../probe/core/effects';
import type { Task, TaskResult } from '../probe/core/search/protocol';
import { shareOut } from '../scheduling/turns';
import type { FileJob } from '../scheduling/worker-slot';
import { runIn, servedPathOf, type TestTarget, type Workers } from './serve';

export interface Job {
  target: TestTarget;
  task: Task;
  /** It is on while the modules load. */
  mutant?: MutantCase;
}

export class TaskRuns {
  /** The absolute paths that its runs have loaded or read. */
  readonly used = new Set<string>();

  constructor(
    private readonly workers: Workers,
    /** By `performance.now()`. What was found before it is still confirmed after it. */
    private readonly deadline: number,
  ) {}

  get isOver(): boolean {
    return this.workers.stop.aborted || performance.now() > this.deadline;
  }

  /** Tasks for one test file share a run of it, as long as their limits add up to `sharedMs` at most. */
  async run(jobs: Job[], sharedMs: number, options?: Partial<FileJob>): Promise<TaskResult[]> {
    const results = new Map<Job, TaskResult>();
    const batches = [...groupBy(jobs, ({ target }) => [this.unitOf(target).path]).values()].flatMap((own) => {
      const size = Math.max(1, Math.min(Math.floor(sharedMs / (own[0]?.task.limitMs ?? 1)), own.length));
      return Array.from({ length: Math.ceil(own.length / size) }, (_, at) =>
        own.slice(at * size, (at + 1) * size),
      );
    });
    await shareOut(this.workers.slots, batches, async (slot, batch) => {
      const [{ target, task, mutant } = {}] = batch;
      const leftMs = task?.kind === 'confirm' ? Infinity : this.deadline - performance.now();
      if (!target || leftMs <= 0 || this.workers.stop.aborted) return;
      const { baseline } = target;
      const job = mutant ? mutantJob(baseline, mutant) : controlJob(baseline);
      const search = batch.map((own) => ({ ...own.task, limitMs: Math.min(own.task.limitMs, leftMs) }));
      const limitMs =
        job.limitMs +
        Math.min(
          leftMs,
          search.reduce((sum, own) => sum + own.limitMs, 0),
        );
      const file = this.unitOf(target);
      const run = await runIn(this.workers, slot, baseline, {
        ...job,
        ...options,
        file,
        limitMs,
        search,
        listsFailures: true,
      });
      for (const used of run.used ?? []) this.used.add(used);
      const stoppedBy = blockedActionIn(run.effects) ? 'side-effect' : run.searched ? undefined : 'stall';
      const own = batch.map((_, at): TaskResult => (stoppedBy ? { stoppedBy } : (run.searched?.[at] ?? {})));
      for (const [at, one] of batch.entries()) results.set(one, own[at] ?? {});
      if (own.some((result) => result.stoppedBy === 'stall')) slot.replaceWorker(file);
    });
    return jobs.map((job) => results.get(job) ?? { stoppedBy: 'time' });
  }

  /** Where many files run as one, the search runs only its own. */
  private unitOf(target: TestTarget): TestTarget['baseline']['file'] {
    const { file } = target.baseline;
    return file.parts?.find(({ path }) => path === servedPathOf(this.workers.root, target)) ?? file;
  }
}
