// Runs the candidates of one template, each with one mutant on or none.
import { afterMs, nowMs } from '../platform';
import type { ProbeLog, Switchboard } from '../switchboard';
import { bestCheck, errorOf, sharedOutcome } from './differences';
import { shiftLocale } from './other-locale';
import { shiftClock } from './other-time';
import type { Candidate, Check, Outcome, Result, Sample, Task, TaskResult } from './protocol';
import { isThenable, Trial, type TemplateCode } from './trial';
import { isSame } from './values';

/** What the search needs of its platform. */
export interface Surroundings {
  /** Texts that differ from machine to machine. */
  volatile: string[];
  /** How often code has asked for a random value, and how often it was stopped from a side effect. */
  randomValues(): number;
  refusals(): number;
  /** Each returns a function that undoes it. */
  forbidSideEffects(): () => void;
  /** To another time zone, with other environment variables. */
  goElsewhere(): () => void;
  /** The function that it returns fires the timers that were started since, and says if there was any. */
  watchTimers(): () => boolean;
}

const MAX_WAIT_MS = 1500;
const MAX_TIMER_ROUNDS = 3;
/** A coin shows the same side this often in a row once in a million. */
const RUNS_IF_RANDOM = 20;
/** What the engine says of a value of the wrong type, and what an assertion inside a helper says. */
const ACCIDENT =
  /^Cannot (?:read|set|destructure|convert|use|access|create)|is not (?:a function|iterable|defined|a constructor)|^Maximum call stack|^Invalid (?:array|count|string|time|typed)|must be of type|^expect/;

export class Trials {
  stoppedBy: TaskResult['stoppedBy'];
  private readonly deadline: number;

  constructor(
    private readonly task: Task,
    private readonly code: TemplateCode,
    private readonly switchboard: Switchboard,
    private readonly surroundings: Surroundings,
  ) {
    this.deadline = nowMs() + task.limitMs;
  }

  get isOver(): boolean {
    if (nowMs() > this.deadline) this.stoppedBy ??= 'time';
    return this.stoppedBy !== undefined;
  }

  private get isBroken(): boolean {
    return this.stoppedBy === 'stall' || this.stoppedBy === 'side-effect';
  }

  /** With no mutant on. Nothing if no test should do this, as when the input makes the code crash. */
  async original(candidate: Candidate, log?: ProbeLog): Promise<{ outcome?: Outcome; reached: number[] }> {
    const { outcome, reached, hasEnded } = await this.run(candidate, -1, log);
    const isAccident = ({ isThrown, value }: Result): boolean => {
      const { name = '', message = '' } = (isThrown && errorOf(value)) || {};
      return /Assertion/.test(name) || ACCIDENT.test(message);
    };
    return {
      outcome: hasEnded && !Object.values(outcome ?? {}).some(isAccident) ? outcome : undefined,
      reached,
    };
  }

  /** What stays of each outcome when its candidate runs again, also as on another machine and at another time. */
  async steady(tried: Omit<Sample, 'cost'>[]): Promise<Outcome[]> {
    const outcomes = tried.map(({ outcome }) => outcome);
    const runAgain = async (): Promise<void> => {
      for (const [at, { candidate }] of tried.entries()) {
        const isLate = tried.length > 1 && this.isOver;
        outcomes[at] = isLate
          ? {}
          : sharedOutcome(outcomes[at] ?? {}, (await this.original(candidate)).outcome ?? {});
      }
    };
    const randomValues = this.surroundings.randomValues();
    await runAgain();
    if (this.surroundings.randomValues() > randomValues)
      for (let runs = 2; runs < RUNS_IF_RANDOM; runs++) await runAgain();
    const undo = [shiftClock(this.code.realm), shiftLocale(this.code.realm), this.surroundings.goElsewhere()];
    await runAgain().finally(() => undo.forEach((step) => step()));
    return outcomes;
  }

  /** `steady` is asked for only if the mutant does something else than `first`. */
  async check(
    candidate: Candidate,
    mutant: number,
    first: Outcome,
    steady: () => Promise<Outcome>,
  ): Promise<Check | undefined> {
    const { template } = this.task;
    const checkAgainst = async (original: Outcome): Promise<Check | undefined> => {
      const { outcome } = await this.run(candidate, mutant);
      return outcome && !isSame(outcome, original) ? bestCheck(template, original, outcome) : undefined;
    };
    if (!(await checkAgainst(first))) return undefined;
    const original = await steady();
    const randomValues = this.surroundings.randomValues();
    const check = await checkAgainst(original);
    if (!check) return undefined;
    // A rare outcome of chance may be absent from all runs of the original, and still turn up twice with a mutant on.
    const repeats = this.surroundings.randomValues() > randomValues ? RUNS_IF_RANDOM : 1;
    for (let runs = 0; runs < repeats; runs++)
      if (!isSame(check, await checkAgainst(original))) return undefined;
    return check;
  }

  private async run(
    candidate: Candidate,
    mutant: number,
    log?: ProbeLog,
  ): Promise<{ outcome?: Outcome; reached: number[]; hasEnded: boolean }> {
    if (this.isBroken) return { reached: [], hasEnded: false };
    const refusals = this.surroundings.refusals();
    const trial = new Trial(this.task, this.code, candidate, this.surroundings.volatile);
    const endTrial = this.switchboard.beginTrial(mutant, log);
    const fireTimers = this.surroundings.watchTimers();
    let hasEnded = true;
    try {
      for (const hook of this.code.hooks) await this.settled(hook());
      await this.settled(trial.begin());
      for (const pending of trial.promises) await this.settled(pending);
    } catch (error) {
      trial.threw(error);
      hasEnded = false;
    }
    const outcome = trial.finish();
    // What the call has put off, a test made from it would do later, with no guard.
    try {
      for (let left = MAX_TIMER_ROUNDS; left > 0 && fireTimers(); left--)
        await new Promise<void>((resolve) => afterMs(0, resolve));
    } catch {
      hasEnded = false;
    }
    const { reached, isEndless } = endTrial();
    const wasRefused = this.surroundings.refusals() > refusals;
    if (wasRefused && mutant < 0) this.stoppedBy = 'side-effect';
    const isVoid = isEndless || wasRefused || this.isBroken;
    return { outcome: isVoid ? undefined : outcome, reached, hasEnded };
  }

  /** Work that has not ended may still act on the next trial, so that ends the search. */
  private settled(work: unknown): unknown {
    if (!isThenable(work)) return undefined;
    return new Promise((resolve, reject) => {
      const cancel = afterMs(MAX_WAIT_MS, () => {
        this.stoppedBy = 'stall';
        resolve(undefined);
      });
      void Promise.resolve(work).then(resolve, reject).finally(cancel);
    });
  }
}
