import { compare, type SiteLog } from './capture/site-log';
import { OverdueTest } from './loops/overdue-test';
import { SWITCH, type Comparison, type TestJob } from './protocol';

/** A test is overdue once it has taken this many times the steps of the longest baseline test. Its loops are then watched. */
const OVERDUE_FACTOR = 100;
/** Equals no probe's number. Those can be negative. */
const NO_PROBE = 2 ** 29;

/** A trial of the search that takes more steps is ended. */
const MAX_TRIAL_STEPS = 20_000;

export type ProbeLog = Pick<SiteLog, 'truth' | 'value' | 'operands'>;

/** What instrumented code calls: it says which mutant is on, records what is reached and seen, and ends endless loops. */
export class Switchboard {
  executed = false;
  /** Whether a recorded run has reached a switch yet. */
  reachedAny = false;
  /** Gives the log that the probes write to now. */
  log?: () => ProbeLog | undefined;
  /** What a test file with templates in it calls. */
  search?: object;
  /** Why the run was found to be endless. */
  endless?: string;
  /** The run was ended although its loop may have been about to end, so only a fresh run can judge the mutant. */
  loopMayBeFinite = false;
  /** The highest counts in any one segment: of loop iterations, and of the hits of each switch. */
  loopIterations = 0;
  hits: Record<number, number> = {};
  /** The root-relative files whose instrumented text has been evaluated. */
  readonly served = new Set<string>();

  private active = -1;
  /** The numbers of the probes that record values for the mutant: at its own place, and at its function's result. */
  private probe = NO_PROBE;
  private resultProbe = NO_PROBE;
  /** Loop iterations and executions of the mutant, in this segment. */
  private steps = 0;
  private iterations = 0;
  private nextCheck = Infinity;
  private mutant?: TestJob['mutant'];
  private overdue?: OverdueTest;
  /** The steps at which this segment became overdue. */
  private overdueAt = 0;
  private wasOverdue = false;
  private isInTrial = false;
  private reached: Map<number, number> | undefined = new Map();

  /** There is one per thread, behind the global. Another bundle may have created it. */
  static shared(): Switchboard {
    return Reflect.get(globalThis, SWITCH)?.switchboard ?? new Switchboard();
  }

  private constructor() {
    const isOn = (number: number): boolean => {
      if (number === this.active) {
        this.executed = true;
        this.step();
        return true;
      }
      if (this.reached) this.reach(this.reached, number);
      return false;
    };
    // Values are no longer recorded once a test is overdue, so that recording them cannot make it time out.
    const watches = (site: number): boolean =>
      this.reached !== undefined || site === this.resultProbe || (site === this.probe && !this.overdue);
    Object.defineProperty(globalThis, SWITCH, {
      value: Object.assign(isOn, {
        switchboard: this,
        /** True if the loop is to call `sample`. */
        step: () => {
          this.iterations++;
          this.step();
          return this.overdue !== undefined;
        },
        sample: (model: string, values: unknown[]) => this.overdue?.sample(model, values),
        served: (file: string) => this.served.add(file),
        truth: (site: number, value: unknown) => {
          if (watches(site)) this.log?.()?.truth(site, !!value);
          return value;
        },
        value: (site: number, value: unknown) => {
          if (watches(site)) this.log?.()?.value(site, value);
          return value;
        },
        operands: (site: number, operator: Comparison, left: unknown, right: unknown) => {
          const result = compare(operator, left, right);
          if (this.reached) this.log?.()?.operands(site, operator, left, right, result);
          return result;
        },
      }),
    });
  }

  begin(mutant: TestJob['mutant'], record: boolean): void {
    this.mutant = mutant;
    this.active = mutant?.switch ?? -1;
    this.reached = record ? new Map() : undefined;
    this.probe = mutant?.probe ?? NO_PROBE;
    this.resultProbe = mutant?.resultProbe ?? NO_PROBE;
    this.log = undefined;
    this.executed = this.reachedAny = false;
    this.endless = undefined;
    this.loopMayBeFinite = this.wasOverdue = false;
    this.steps = this.loopIterations = 0;
    this.hits = {};
    this.served.clear();
    this.endSegment();
  }

  /** For the search: turns this switch on, or with -1 none. Returns a function that ends the trial. */
  beginTrial(active: number, log?: ProbeLog): () => { reached: number[]; isEndless: boolean } {
    const { active: usual, log: usualLog, reached: usualReached, nextCheck } = this;
    const reached = new Map<number, number>();
    Object.assign(this, { active, log: () => log, steps: 0, nextCheck: MAX_TRIAL_STEPS, isInTrial: true });
    this.reached = active < 0 ? reached : undefined;
    return () => {
      const isEndless = this.endless !== undefined;
      Object.assign(this, { active: usual, log: usualLog, reached: usualReached, nextCheck });
      Object.assign(this, { steps: 0, endless: undefined, isInTrial: false });
      return { reached: [...reached.keys()], isEndless };
    };
  }

  /** A segment is a test, or the time between two. Returns the switches that it reached. */
  endSegment(): number[] {
    const reached = [...(this.reached ?? [])];
    for (const [number, count] of reached) this.hits[number] = Math.max(this.hits[number] ?? 0, count);
    this.reached?.clear();
    this.loopIterations = Math.max(this.loopIterations, this.steps);
    if (!this.endless) {
      this.steps = 0;
      this.overdue = undefined;
      this.nextCheck = this.mutant ? this.mutant.baselineSteps * OVERDUE_FACTOR + 1 : Infinity;
    }
    return reached.map(([number]) => number);
  }

  /** Call it when a test times out. An overdue test might have passed without instrumentation. */
  noteTimeout(): void {
    if (this.wasOverdue && !this.endless) this.loopMayBeFinite = true;
  }

  private reach(reached: Map<number, number>, number: number): void {
    this.reachedAny = true;
    reached.set(number, (reached.get(number) ?? 0) + 1);
  }

  private step(): void {
    if (++this.steps >= this.nextCheck) this.check();
  }

  private check(): void {
    this.endless ??= this.reasonToEnd();
    // Every later step throws too, so a `catch` inside the loop cannot keep it going.
    if (this.endless) throw new Error(this.endless);
    // Check often at first, in case each step takes much memory.
    this.nextCheck += Math.min(16 + ((this.steps - this.overdueAt) >> 2), 16_384);
  }

  private reasonToEnd(): string | undefined {
    if (this.isInTrial) return 'The trial took too many steps.';
    if (!this.mutant) return undefined;
    if (!this.overdue) {
      this.overdue = new OverdueTest(this.mutant, this.iterations);
      this.overdueAt = this.steps;
      this.wasOverdue = true;
    }
    const stop = this.overdue.reasonToStop(this.iterations);
    if (!stop) return undefined;
    this.loopMayBeFinite = stop.loopMayBeFinite;
    return `Ran over ${OVERDUE_FACTOR} times the steps of the unmutated code, ${stop.how}.`;
  }
}
