import type { Failure, TestJob } from './protocol';

/** Decides which failures of one run count, and whether the file goes on after them. */
export class FailureLog {
  readonly failures: Failure[] = [];
  private hasSetOneAside = false;

  constructor(private readonly job: Pick<TestJob, 'setAside' | 'listsFailures'>) {}

  get goesOn(): boolean {
    const { listsFailures = false, setAside = [] } = this.job;
    return listsFailures || (setAside.length > 0 && this.failures.length === 0);
  }

  /** Whether the failure belongs in `failures`. A summary does only if nothing else has failed. */
  takes({ test, isCount }: Failure, isSummary = false): boolean {
    if (test && this.job.setAside?.includes(test.position)) {
      this.hasSetOneAside = true;
      return false;
    }
    if (isCount && this.hasSetOneAside) return false;
    return this.failures.length === 0 || (this.job.listsFailures === true && !isSummary);
  }
}
