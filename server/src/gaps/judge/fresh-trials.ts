import path from 'node:path';
import { applyEdits, readTextIfPresent } from '../../text';
import type { Suite } from '../baseline/fresh-baseline';
import { FootprintLearner } from '../confine/footprint';
import type { Sandbox } from '../confine/sandbox';
import type { Mutant } from '../model';
import { blockedActionIn } from '../probe/core/effects';
import type { Failure, ServedFiles } from '../probe/core/protocol';
import type { FreshJob, FreshRun } from '../runners/runner';
import { mayAllBeRenamed } from '../runners/same-test';
import { Turns, type Turn } from '../scheduling/turns';
import { mentionsChance } from './flakiness';
import { LastKillers } from './last-killers';
import { outcomeOfFailure, pending, testOf, type Outcome } from './outcome';

export interface FreshTrial {
  mutant: Mutant;
  source: string;
  /** The test files to run, in stages, up to the first stage that fails. `undefined` is the whole suite. */
  stages: (string[] | undefined)[];
  /** How long one test may take, where test workers have shown that. */
  testTimeoutMs?: number;
  /** A test worker has shown that the failure does not come by chance. */
  isKnownKill?: boolean;
  /** Set where only a sandbox can judge the mutant: its outcome if there is none, or if the sandbox cannot either. */
  outcomeIfNoSandbox?: Outcome;
}

export interface FreshOptions {
  workers: number;
  /** First runs the test file that killed the last mutant of the same source file. */
  triesLastKiller?: boolean;
  /** The tests that are known to fail with no mutant. */
  failing?: Failure[];
}

interface FreshSetting extends Suite, FreshOptions {
  /** The test files of all trials; absent for the whole suite. */
  files?: string[];
  /** Their run with no mutant, in the same sandbox if there is one. */
  baseline: FreshRun;
  sandbox?: Sandbox;
}

/** A test that fails one time in ten fails this often in a row once in ten thousand. */
const FAILURES_IF_CHANCE = 4;
const CANARY = 'throw new Error("TS Oracle checks that this file is served.");';

/** Runs the project's test command with the text of one mutant served in place of its file. */
export class FreshTrials {
  private readonly turns = new Turns();
  private readonly learner: FootprintLearner;
  private readonly killers = new LastKillers((test) => this.start({ served: {}, files: [test] }));
  private readonly canaries = new Map<string, Promise<boolean>>();

  constructor(private readonly setting: FreshSetting) {
    this.learner = new FootprintLearner([setting.baseline.effects]);
  }

  /** Nothing where the sandbox itself may have changed the result. */
  async run(trial: FreshTrial): Promise<Outcome | undefined> {
    const { context, baseline, triesLastKiller, sandbox } = this.setting;
    const { mutant, source, stages } = trial;
    const file = path.join(context.root, mutant.file);
    const served = { [file]: applyEdits(source, [{ ...mutant.span, text: mutant.replacement }]) };
    const hasChoice = triesLastKiller && (stages[0] ?? baseline.testFiles).length > 1;
    const killer = hasChoice ? await this.killers.of(file) : undefined;
    let last: FreshRun | undefined;
    for (const files of killer === undefined ? stages : [[killer], ...stages]) {
      const runStage = (): Promise<FreshRun> => this.runUntilTrusted(served, files, trial.testTimeoutMs);
      last = await runStage();
      this.killers.note(file, last);
      const action = blockedActionIn(last.effects);
      if (action) return pending({ kind: 'blocked', action });
      if (this.mayBeDueToSandbox(last)) return undefined;
      if (last.failure && !trial.isKnownKill && mayAllBeRenamed(last.failures ?? [], this.setting.failing))
        return pending({ kind: 'renamed-test', message: last.failure.message });
      if (last.failure) return this.ruleOutFlakiness(trial, last.failure, last.read, runStage);
    }
    // A mutant that ends the process with exit code 0 has passed the command, although no test is reported.
    if (!last || (last.testsRun === 0 && !last.read.includes(file))) return pending({ kind: 'no-test-ran' });
    const isServed =
      sandbox !== undefined || (last.read.includes(file) && (await this.isServed(file, stages.at(-1), last)));
    const failing = last.failures?.[0];
    return isServed
      ? { status: 'Survived', failingTest: failing && testOf(context.root, failing) }
      : pending({ kind: 'not-served' });
  }

  private async ruleOutFlakiness(
    { source, isKnownKill }: FreshTrial,
    failure: Failure,
    read: string[],
    runAgain: () => Promise<FreshRun>,
  ): Promise<Outcome> {
    const usesChance = async (): Promise<boolean> => {
      const tests = await Promise.all((failure.file ? [failure.file] : read).map(readTextIfPresent));
      return [source, ...tests].some((text) => mentionsChance(text ?? ''));
    };
    if (!isKnownKill && failure.kind === 'error' && (await usesChance())) {
      for (let failures = 1; failures < FAILURES_IF_CHANCE; failures++)
        if (!(await runAgain()).failure)
          return pending({ kind: 'fails-sometimes', message: failure.message });
    }
    return outcomeOfFailure(this.setting.context.root, failure);
  }

  private async runUntilTrusted(
    served: ServedFiles,
    files: string[] | undefined,
    extraMs = 0,
  ): Promise<FreshRun> {
    const { workers, files: all } = this.setting;
    const job = { served, files, limitMs: this.limitMs + extraMs };
    const run = await this.start(job);
    if (blockedActionIn(run.effects)) {
      const unguarded = { served: {}, files: all, footprint: undefined };
      const hasFootprintGrown = await this.learner.learnFromAnotherRun(
        async () => (await this.start(unguarded, 'alone')).effects,
      );
      return hasFootprintGrown ? this.runUntilTrusted(served, files, extraMs) : run;
    }
    // A process that the system killed for lack of memory, or that other runs slowed down, says nothing of the mutant.
    const mayBeBusyMachine =
      run.failure?.kind === 'crash' || (run.failure?.kind === 'timeout' && workers > 1);
    return mayBeBusyMachine ? this.start(job, 'alone') : run;
  }

  /** A sandbox refuses writes outside its folders, and hides every server. Tests may wait for a server for ever. */
  private mayBeDueToSandbox({ inSandbox, failure }: FreshRun): boolean {
    if (!inSandbox) return false;
    const usual = this.setting.baseline.inSandbox?.failedConnections ?? 0;
    return (
      inSandbox.failedConnections > usual ||
      (failure !== undefined && (inSandbox.mayHaveCausedFailure || failure.kind === 'hang'))
    );
  }

  /** A tool may read a file and then run what its cache holds. So once for each file, a text that throws must fail the tests. */
  private async isServed(file: string, files: string[] | undefined, usual: FreshRun): Promise<boolean> {
    if (this.setting.runner.capabilities.runsServedText) return true;
    const fails =
      this.canaries.get(file) ??
      this.start({ served: { [file]: CANARY }, files }).then(
        // On some releases of Node, mocha drops a test file whose import throws, and passes.
        ({ failure, testsRun }) => failure !== undefined || testsRun < usual.testsRun,
      );
    this.canaries.set(file, fails);
    return fails;
  }

  private get limitMs(): number {
    return 15_000 + 3 * this.setting.baseline.ms;
  }

  private start(
    job: Pick<FreshJob, 'served'> & Partial<FreshJob>,
    turn: Turn = 'parallel',
  ): Promise<FreshRun> {
    const { runner, context, sandbox, failing } = this.setting;
    const setAside = failing?.length ? failing : undefined;
    return this.turns.take(turn, () =>
      runner.runFresh(context, {
        limitMs: this.limitMs,
        footprint: this.learner.footprint,
        sandbox,
        setAside,
        ...job,
      }),
    );
  }
}
