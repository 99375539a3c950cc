import type { Nondeterminism } from './protocol';

const BY_RISK: Nondeterminism[] = ['random', 'clock', 'timers'];

/** Finding the caller costs a stack trace, and packages read the clock all the time. */
const MAX_LOOKUPS_PER_TEST = 20;

/** Tells whether the current test may be nondeterministic, so that its failure must be repeated. */
export class NondeterminismLog {
  private inTest?: Nondeterminism;
  private outsideTests?: Nondeterminism;
  private running = 0;
  private lookups = 0;

  constructor(private readonly isCalledByProject: () => boolean) {}

  /** Of the test that ran last, and of the code that ran before the tests or between them. */
  get use(): Nondeterminism | undefined {
    return BY_RISK.find((use) => use === this.inTest || use === this.outsideTests);
  }

  beginRun(): void {
    this.inTest = this.outsideTests = undefined;
    this.running = this.lookups = 0;
  }

  testStarted(): void {
    if (this.running++ > 0) return;
    this.inTest = undefined;
    this.lookups = 0;
  }

  testEnded(): void {
    this.running = Math.max(0, this.running - 1);
  }

  /** A package's random numbers count in a test, where it makes the test's data. At load it only makes ids. */
  note(use: Nondeterminism): void {
    const isRandom = use === 'random';
    const scope = this.running > 0 ? 'inTest' : 'outsideTests';
    if (BY_RISK.find((other) => other === use || other === this[scope]) === this[scope]) return;
    const counts =
      (isRandom && scope === 'inTest') ||
      ((isRandom || this.lookups++ < MAX_LOOKUPS_PER_TEST) && this.isCalledByProject());
    if (counts) this[scope] = use;
  }
}
