import type { Failure, TestJob, TestReference } from './protocol';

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
    if (
      test &&
      this.job.setAside?.some(
        (other) => hasSameName(test, other) && test.position === (other.position ?? test.position),
      )
    ) {
      this.hasSetOneAside = true;
      return false;
    }
    if (isCount && this.hasSetOneAside) return false;
    return this.failures.length === 0 || (this.job.listsFailures === true && !isSummary);
  }
}

export function hasSameName(a: Omit<TestReference, 'position'>, b: Omit<TestReference, 'position'>): boolean {
  return (
    a.file === b.file &&
    a.titles.length === b.titles.length &&
    a.titles.every((title, at) => title === b.titles[at])
  );
}
