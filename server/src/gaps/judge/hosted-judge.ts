import type { Mutant } from '../model';
import type { FileBaseline } from './baseline';
import type { Covering } from './coverage';
import type { Lane, LaneRun, Order } from './lane';
import type { Turn, Turns } from './turns';
import { detectedBy, NO_TEST_RAN, pending, refusedWrite, type Ruling } from './verdicts';

export interface Case {
  mutant: Mutant;
  switch: number;
  covering: Covering[];
}

export interface HostedJudgeOptions {
  root: string;
  lanes: Lane[];
  turns: Turns;
  writable: string[];
  onRuling: (item: Case, ruling: Ruling) => void;
}

/** A kill that two warm hosts could not uphold is judged in clean ones. */
const WARM_TRIES = 2;
const DEFAULT_TEST_TIMEOUT_MS = 5000;
const MAX_TEST_TIMEOUT_MS = 120_000;

type Trial = Case & { tries: number };

/** Judges mutants in hosts: each runs its covering files whole, on fresh modules, until one fails. */
export class HostedJudge {
  private queue: Trial[] = [];
  /** For each function, the test files that last killed a mutant in it, latest first. */
  private readonly killers = new Map<string, FileBaseline[]>();

  constructor(private readonly options: HostedJudgeOptions) {}

  async judge(cases: Case[]): Promise<void> {
    this.queue = cases.map((item) => ({ ...item, tries: 0 })).toReversed();
    // Every lane ends before an error is passed on, so that no ruling comes after it.
    const outcomes = await Promise.allSettled(this.options.lanes.map((lane) => this.work(lane)));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  }

  private async work(lane: Lane): Promise<void> {
    // Settling can put mutants back.
    do {
      for (let trial = this.queue.pop(); trial; trial = this.queue.pop()) await this.try(lane, trial);
      await lane.settle();
    } while (this.queue.length > 0);
  }

  private async try(lane: Lane, trial: Trial): Promise<void> {
    const { root, onRuling } = this.options;
    let executed = false;
    let testsRun = 0;
    for (const { baseline } of this.likelyKillersFirst(trial)) {
      const { run, proven } = await this.runFile(lane, trial, baseline);
      if (run.refusedWrite) return onRuling(trial, refusedWrite(root, run.refusedWrite));
      executed ||= run.executed;
      testsRun += run.testsRun;
      if (!run.failure) continue;

      const ruling = detectedBy(root, baseline.file.path, run.failure);
      this.killers.set(keyOf(trial), [...new Set([baseline, ...(this.killers.get(keyOf(trial)) ?? [])])]);
      if (proven !== 'not yet') return onRuling(trial, proven === 'yes' ? ruling : proven);
      return lane.hold(this.order(baseline), (upheld) => {
        if (upheld) onRuling(trial, ruling);
        else this.queue.push({ ...trial, tries: trial.tries + 1 });
      });
    }
    if (testsRun === 0) return onRuling(trial, NO_TEST_RAN);
    return onRuling(
      trial,
      executed
        ? { status: 'Survived' }
        : pending('The tests reached this code in the baseline, but not when it was judged.'),
    );
  }

  /** Runs one file with the mutant on, and again with more care where the first answer cannot be believed. */
  private async runFile(
    lane: Lane,
    trial: Trial,
    baseline: FileBaseline,
  ): Promise<{ run: LaneRun; proven: 'yes' | 'not yet' | Ruling }> {
    const { turns } = this.options;
    const order = this.order(baseline, trial);
    const warm = baseline.warm && trial.tries < WARM_TRIES;
    const runUsually = (what: Order): Promise<LaneRun> => (warm ? lane.run(what) : lane.runClean(what));

    let turn: Turn = baseline.outside ? 'outside' : 'shared';
    let run = await turns.take(turn, () => runUsually(order));
    if (run.refusedWrite) return { run, proven: 'yes' };

    const kind = run.failure?.kind;
    const byClock = kind === 'timeout' || kind === 'starved' || kind === 'hang';
    const byAccident = kind === 'crash' || kind === 'unhandled' || !run.executed;
    if (byClock || (byAccident && (!run.clean || kind === 'crash'))) {
      if (run.failure) lane.distrust(baseline.file);
      turn = byClock || kind === 'crash' ? 'alone' : run.outside ? 'outside' : turn;
      run = await turns.take(turn, () => lane.runClean({ ...order, limitMs: order.limitMs * 2 }));
    }
    if (!run.failure) return { run, proven: 'yes' };
    if (!run.executed && run.failure.kind !== 'crash' && run.failure.kind !== 'hang') {
      return {
        run,
        proven: pending(
          `A test failed before the mutant was reached, so it is flaky: ${run.failure.message}`,
        ),
      };
    }
    if (!baseline.outside && !run.outside) return { run, proven: run.clean ? 'yes' : 'not yet' };

    // A file or a port can hold what an earlier run left, and no new host clears that.
    return turns.take(turn === 'alone' ? turn : 'outside', async () => {
      let control = await runUsually(this.order(baseline));
      if (control.failure && !control.clean) {
        lane.distrust(baseline.file);
        control = await runUsually(this.order(baseline));
      }
      if (!control.failure) return { run: await runUsually(order), proven: 'yes' };
      return {
        run,
        proven: pending(
          `The tests no longer pass without a mutant, as if one had left something behind: ${control.failure.message}`,
        ),
      };
    });
  }

  private order({ file, recordings, ms }: FileBaseline, trial?: Trial): Order {
    const slowest = Math.max(...recordings.map((recording) => recording.testTimeoutMs));
    const testTimeoutMs = Math.min(slowest || DEFAULT_TEST_TIMEOUT_MS, MAX_TEST_TIMEOUT_MS);
    const mutant = trial && {
      switch: trial.switch,
      baselineSteps: Math.max(
        ...recordings.map(({ loopTurns, hits }) => loopTurns + (hits[trial.switch] ?? 0)),
      ),
      testTimeoutMs,
    };
    // The last resort, for what neither steps nor the runner's own timeouts end: a regular expression, say.
    const limitMs = 5000 + testTimeoutMs + 5 * ms;
    return { file, job: { file: file.path, mutant, writable: this.options.writable }, limitMs };
  }

  /** Files are reordered, never tests: tests in one file may share state. */
  private likelyKillersFirst(trial: Trial): Covering[] {
    const killers = this.killers.get(keyOf(trial)) ?? [];
    const rank = ({ baseline }: Covering): number =>
      killers.includes(baseline) ? killers.indexOf(baseline) : killers.length;
    const costPerTest = ({ baseline, tests, direct }: Covering): number =>
      baseline.ms / (direct ? Math.sqrt(tests.length) : 0.1);
    return trial.covering.toSorted((a, b) => rank(a) - rank(b) || costPerTest(a) - costPerTest(b));
  }
}

function keyOf({ mutant }: Case): string {
  return `${mutant.file}#${mutant.symbol}`;
}
