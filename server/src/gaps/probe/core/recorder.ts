import type { Assertion, AssertionListener, Settle } from './capture/assertions';
import { observationOf } from './capture/observations';
import { RunningTests } from './capture/running-tests';
import { Samples } from './capture/site-log';
import type { Recording, TestReference } from './protocol';
import type { Switchboard } from './switchboard';

/** Past this many assertions in one test, or this many characters in one file, assertions are only counted. */
const MAX_OBSERVATIONS = 200;
const MAX_OBSERVED = 8 * 2 ** 20;

/** Notes, for one unmutated run of a file, what each test reaches, sees and asserts on. */
export class Recorder implements AssertionListener {
  private readonly tests = new Map<string, TestReference & { switches: Set<number>; log: string }>();
  private readonly logs: RunningTests;
  private readonly observations: Recording['observations'] = {};
  private readonly nondeterminism: Recording['nondeterminism'] = {};
  private observed = 0;
  private readonly running = new Set<string>();
  private readonly shared = new Set<number>();
  private testTimeoutMs = 0;

  constructor(private readonly switchboard: Switchboard) {
    this.logs = new RunningTests(switchboard, new Samples());
  }

  observe(assertion: Assertion): Settle {
    const made = (this.observations[assertion.test ?? this.logs.current] ??= []);
    const matters =
      this.switchboard.reachedAny && made.length < MAX_OBSERVATIONS && this.observed < MAX_OBSERVED;
    const observation = matters ? observationOf(assertion) : null;
    if (observation) this.observed += observation.actual.length + observation.expected.length;
    return (failed) => failed ?? made.push(observation);
  }

  noteNondeterminism(source: string): void {
    const sources = (this.nondeterminism[this.logs.current] ??= []);
    if (!sources.includes(source)) sources.push(source);
  }

  started(test: TestReference, timeoutMs: number): void {
    this.attribute();
    this.logs.started(test.position);
    this.tests.set(test.position, { ...test, switches: new Set(), log: this.logs.logKey });
    this.running.add(test.position);
    this.testTimeoutMs = Math.max(this.testTimeoutMs, timeoutMs);
  }

  ended(test: TestReference, timeoutMs = 0): void {
    this.testTimeoutMs = Math.max(this.testTimeoutMs, timeoutMs);
    this.attribute();
    this.running.delete(test.position);
    this.logs.ended();
  }

  finish(): Omit<Recording, 'earlySwitches' | 'loaded' | 'readFromDisk' | 'written'> {
    this.attribute();
    return {
      tests: [...this.tests.values()].map((test) => ({ ...test, switches: [...test.switches] })),
      sites: this.logs.finish(),
      observations: this.observations,
      nondeterminism: this.nondeterminism,
      sharedSwitches: [...this.shared],
      hits: this.switchboard.hits,
      loopIterations: this.switchboard.loopIterations,
      testTimeoutMs: this.testTimeoutMs,
    };
  }

  /** Concurrent tests cannot be told apart, so each gets what was reached while it ran. */
  private attribute(): void {
    const owners = [...this.running].flatMap((position) => this.tests.get(position)?.switches ?? []);
    for (const number of this.switchboard.endSegment()) {
      for (const owner of owners.length > 0 ? owners : [this.shared]) owner.add(number);
    }
  }
}
