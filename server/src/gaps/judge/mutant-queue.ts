import { isDeepStrictEqual } from 'node:util';
import type { BlockedAction } from '../probe/core/effects';
import type { Failure, MutantTrace } from '../probe/core/protocol';
import type { FileBaseline } from '../baseline/measure-files';
import { isByChangedTest, type Covering } from '../coverage/covering-tests';
import { tryFile, type FileOutcome } from './file-trial';
import type { WorkerSlot } from '../scheduling/worker-slot';
import { orderFor, type Case } from './mutant-case';
import type { Turns } from '../scheduling/turns';
import { detectedBy, NO_TEST_RAN, pending, type Ruling } from './outcome';

/** What the runs behind a ruling showed: for a survivor, that of each file; for a kill, its first failure. */
export interface RunEvidence {
  traces?: Map<FileBaseline, MutantTrace>;
  kill?: { baseline: FileBaseline; failure: Failure };
}

interface HostedJudgeOptions {
  root: string;
  slots: WorkerSlot[];
  turns: Turns;
  /** A kill says which assertion failed. */
  strict: boolean;
  /** Once it is aborted, no more mutants are begun. */
  overtaken: AbortSignal;
  onRuling: (item: Case, ruling: Ruling, heard?: RunEvidence) => void;
  onStopped: (item: Case, blocked: BlockedAction) => void;
  /** Only a plain run can judge it. */
  onUndecided: (item: Case, because: string) => void;
}

/** A kill that two warm hosts could not uphold is judged in clean ones. */
const WARM_TRIES = 2;

type Trial = Case & { tries: number };

/** Judges mutants in hosts: each runs its covering files whole, on fresh modules, until one fails. */
export class HostedJudge {
  private queue: Trial[] = [];
  /** For each function, the test files that last killed a mutant in it, latest first. */
  private readonly killers = new Map<string, FileBaseline[]>();

  constructor(private readonly options: HostedJudgeOptions) {}

  async judge(cases: Case[]): Promise<void> {
    this.queue = cases.map((item) => ({ ...item, tries: 0 })).toReversed();
    // Every slot ends before an error is passed on, so that no ruling comes after it.
    const outcomes = await Promise.allSettled(this.options.slots.map((slot) => this.work(slot)));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  private async work(slot: WorkerSlot): Promise<void> {
    // Settling can put mutants back.
    do {
      for (let trial = this.next(); trial; trial = this.next()) {
        await this.try(slot, trial);
        if (trial.isAwaited) await slot.settle();
      }
      await slot.settle();
    } while (this.queue.length > 0);
  }

  private next(): Trial | undefined {
    if (this.options.overtaken.aborted) this.queue = [];
    return this.queue.pop();
  }

  private async try(slot: WorkerSlot, trial: Trial): Promise<void> {
    const { root, onRuling } = this.options;
    let executed = false;
    let testsRun = 0;
    // Another file may still kill the mutant.
    let open: FileOutcome | undefined;
    const traces = new Map<FileBaseline, MutantTrace>();
    for (const { baseline } of this.likelyKillersFirst(trial)) {
      const outcome = await this.runFile(slot, trial, baseline);
      const { run } = outcome;
      if (outcome.kind === 'failed' && run.failure) {
        const heard = { kill: { baseline, failure: run.failure } };
        const ruling = detectedBy(root, baseline.file.path, run.failure);
        this.killers.set(keyOf(trial), [...new Set([baseline, ...(this.killers.get(keyOf(trial)) ?? [])])]);
        if (outcome.isProven) return onRuling(trial, ruling, heard);
        return slot.hold(orderFor(baseline), (upheld) => {
          if (upheld) onRuling(trial, ruling, heard);
          else this.queue.push({ ...trial, tries: trial.tries + 1 });
        });
      }
      if (outcome.kind !== 'passed') open ??= outcome;
      else if (run.trace) traces.set(baseline, await this.confirmed(slot, trial, baseline, run.trace));
      executed ||= run.executed;
      testsRun += run.testsRun;
    }
    if (open?.kind === 'unknown') return onRuling(trial, open.ruling);
    if (open?.kind === 'stopped') return this.options.onStopped(trial, open.blocked);
    if (open?.kind === 'needs a plain run') return this.options.onUndecided(trial, open.because);
    if (testsRun === 0) return onRuling(trial, NO_TEST_RAN);
    if (executed) return onRuling(trial, { status: 'Survived' }, { traces });
    return onRuling(
      trial,
      pending('The tests reached this code in the baseline, but not when it was judged.'),
    );
  }

  /** A test that uses chance or the clock can agree with itself twice, and differ the third time by itself. */
  private async confirmed(
    slot: WorkerSlot,
    trial: Trial,
    baseline: FileBaseline,
    trace: MutantTrace,
  ): Promise<MutantTrace> {
    const { changed } = trace;
    if (!changed || !baseline.steadiness.usesChance(changed.test)) return trace;
    const { run } = await this.runFile(slot, trial, baseline);
    return isDeepStrictEqual(run.trace?.changed, changed) ? trace : { ...trace, changed: undefined };
  }

  private runFile(slot: WorkerSlot, item: Trial, baseline: FileBaseline): Promise<FileOutcome> {
    const { turns, strict } = this.options;
    return tryFile({ slot, turns, baseline, item, strict, warm: baseline.warm && item.tries < WARM_TRIES });
  }

  /** Files are reordered, never tests: tests in one file may share state. */
  private likelyKillersFirst(trial: Trial): Covering[] {
    const killers = this.killers.get(keyOf(trial)) ?? [];
    const rank = ({ baseline }: Covering): number =>
      killers.includes(baseline) ? killers.indexOf(baseline) : killers.length;
    const costPerTest = ({ baseline, tests, direct }: Covering): number =>
      baseline.ms / (direct ? Math.sqrt(tests.length) : 0.1);
    const isOld = (covering: Covering): number => Number(!isByChangedTest(covering));
    return trial.covering.toSorted(
      (a, b) => isOld(a) - isOld(b) || rank(a) - rank(b) || costPerTest(a) - costPerTest(b),
    );
  }
}

function keyOf({ mutant }: Case): string {
  return `${mutant.file}#${mutant.symbol}`;
}
