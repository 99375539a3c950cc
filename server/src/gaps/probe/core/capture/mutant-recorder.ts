import { withoutColours } from '../platform';
import type {
  ChangedObservation,
  Failure,
  MutantJob,
  MutantTrace,
  ServedFiles,
  SourceLocation,
} from '../protocol';
import type { Switchboard } from '../switchboard';
import type { Assertion, AssertionListener, Settle } from './assertions';
import { observationOf } from './observations';
import { hashText, ownValue } from './print-value';
import { RunningTests } from './running-tests';

/** Notes, for one run with a mutant on, the values at its probe and the first assertion that saw another value. */
export class MutantRecorder implements AssertionListener {
  private readonly tests: RunningTests;
  /** Failed assertions, by the start of their message: a test may catch one, and concurrent tests cannot be told apart. */
  private readonly failed = new Map<string, Failure['assertion']>();
  private readonly counts = new Map<string, number>();
  private changed?: ChangedObservation;

  constructor(
    private readonly switchboard: Switchboard,
    private readonly job: MutantJob,
    private readonly served: ServedFiles,
    private readonly locate: (assertion: Assertion) => SourceLocation | undefined,
  ) {
    this.tests = new RunningTests(switchboard);
  }

  started(position: string): void {
    this.tests.started(position);
  }

  ended(): void {
    this.tests.ended();
  }

  observe(assertion: Assertion): Settle {
    const test = assertion.test ?? this.tests.current;
    const index = this.counts.get(test) ?? 0;
    const before = this.job.observations[test];
    // Nothing can differ until the mutant has run.
    const compares = before && before[index] !== null && this.switchboard.executed && !this.changed;
    const now = compares || this.job.namesAssertions ? observationOf(assertion) : undefined;
    // A runner that cannot tell concurrent tests apart names the one that started last.
    const isAttributed = !this.tests.overlap || test !== this.tests.current;
    return (failed) => {
      if (!failed) this.counts.set(test, index + 1);
      if (!now) return;
      const then = before?.[index];
      const differs = (side: 0 | 1, text: string): boolean => then?.[side] !== hashText(text);
      const changed: [boolean, boolean] = [differs(0, now.actual), differs(1, now.expected)];
      if (failed) {
        if (this.job.namesAssertions)
          this.failed.set(startOf(failed.error), {
            matcher: now.matcher,
            place: this.locate(assertion),
            changed: then ? changed : [false, false],
          });
      } else if (compares && changed.includes(true)) {
        const found = this.locate(assertion);
        // The source's own assertions are not the tests'.
        if (!found || !(found.file in this.served))
          this.changed = { ...now, test, isAttributed, index, place: found };
      }
    };
  }

  withAssertion(failure: Failure): Failure {
    const assertion =
      failure.test && [...this.failed].findLast(([start]) => failure.message.includes(start))?.[1];
    return assertion ? { ...failure, by: 'assertion', assertion } : failure;
  }

  finish(): MutantTrace {
    return { sites: this.tests.finish(), changed: this.changed, assertions: Object.fromEntries(this.counts) };
  }
}

function startOf(error: unknown): string {
  const message = ownValue(error, 'message');
  return typeof message === 'string' ? (/.{0,200}/.exec(withoutColours(message))?.[0] ?? '') : '';
}
