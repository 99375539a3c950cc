import path from 'node:path';
import { applyEdits, readTextIfPresent } from '../../text';
import { FootprintLearner } from '../confine/footprint';
import type { Sandbox } from '../confine/sandbox';
import type { Mutant } from '../model';
import { blockedActionIn, type BlockedAction } from '../probe/core/effects';
import type { ServedFiles } from '../probe/core/protocol';
import type { FreshJob, FreshRun, RunnerContext, TestRunner } from '../runners/runner';
import { mentionsChance } from './flakiness';
import { LastKillers } from './last-killers';
import { Turns, type Turn } from '../scheduling/turns';
import { detectedBy, failsByChance, NO_TEST_RAN, NOT_SERVED, type Ruling } from './outcome';

export interface PlainCase {
  mutant: Mutant;
  source: string;
  /** The test files to run, in stages; it stops at the first stage that fails. `undefined` is the whole suite. */
  stages: (string[] | undefined)[];
  /** How long one of its tests may take, where hosts have shown that. */
  testTimeoutMs?: number;
  /** A host has shown that the failure is none by chance. */
  isKnownKill?: boolean;
  /** Only a disposable sandbox can judge it. This is its ruling if there is none, or if that cannot either. */
  withoutView?: Ruling;
}

export interface PlainSetting {
  runner: TestRunner;
  context: RunnerContext;
  /** The test files of all cases; absent for the whole suite. */
  files?: string[];
  /** Those files' run with no mutant, in the same sandbox. */
  baseline: FreshRun;
  sandbox?: Sandbox;
  workers: number;
  guessesKillers?: boolean;
}

/** `distorted`: the sandbox itself may have changed the result. */
export type PlainOutcome = { ruling: Ruling } | { blocked: BlockedAction } | { distorted: true };

/** A test that fails one time in ten fails this often in a row once in ten thousand. */
const FAILURES_IF_CHANCE = 4;
const CANARY = 'throw new Error("TS Oracle checks that this file is served.");';

/** Judges mutants with the project's own command in a fresh process, with one's plain text in place of its file. */
export class PlainTrials {
  private readonly turns = new Turns();
  private readonly learner: FootprintLearner;
  private readonly killers = new LastKillers((test) => this.run({ served: {}, files: [test] }));
  private readonly canaries = new Map<string, Promise<boolean>>();

  constructor(private readonly setting: PlainSetting) {
    this.learner = new FootprintLearner([setting.baseline.effects]);
  }

  async judge(item: PlainCase): Promise<PlainOutcome> {
    const { context, baseline, guessesKillers, sandbox } = this.setting;
    const { mutant, source, stages } = item;
    const file = path.join(context.root, mutant.file);
    const served = { [file]: applyEdits(source, [{ ...mutant.span, text: mutant.replacement }]) };
    const isGuessed = guessesKillers && (stages[0] ?? baseline.testFiles).length > 1;
    const killer = isGuessed ? await this.killers.of(file) : undefined;
    let last: FreshRun | undefined;
    for (const files of killer === undefined ? stages : [[killer], ...stages]) {
      const runAgain = (): Promise<FreshRun> => this.runWithCare(served, files, item.testTimeoutMs);
      last = await runAgain();
      this.killers.note(file, last);
      const blocked = blockedActionIn(last.effects);
      if (blocked) return { blocked };
      if (this.isDistorted(last)) return { distorted: true };
      if (last.failure) return { ruling: await this.rulingOnFailure(item, last, last.failure, runAgain) };
    }
    // A mutant that ends the process with 0 has passed the command, although no test is reported.
    if (!last || (last.testsRun === 0 && !last.read.includes(file))) return { ruling: NO_TEST_RAN };
    const isServed =
      sandbox !== undefined || (last.read.includes(file) && (await this.isServed(file, stages.at(-1))));
    return { ruling: isServed ? { status: 'Survived' } : NOT_SERVED };
  }

  private async rulingOnFailure(
    { source, isKnownKill }: PlainCase,
    { read }: FreshRun,
    failure: NonNullable<FreshRun['failure']>,
    runAgain: () => Promise<FreshRun>,
  ): Promise<Ruling> {
    const usesChance = async (): Promise<boolean> => {
      const tests = await Promise.all((failure.file ? [failure.file] : read).map(readTextIfPresent));
      return [source, ...tests].some((text) => mentionsChance(text ?? ''));
    };
    if (!isKnownKill && failure.kind === 'error' && (await usesChance())) {
      for (let failures = 1; failures < FAILURES_IF_CHANCE; failures++)
        if (!(await runAgain()).failure) return failsByChance(failure.message);
    }
    return detectedBy(this.setting.context.root, undefined, failure);
  }

  private async runWithCare(
    served: ServedFiles,
    files: string[] | undefined,
    extraMs = 0,
  ): Promise<FreshRun> {
    const { workers, files: all } = this.setting;
    const job = { served, files, limitMs: this.limitMs + extraMs };
    const run = await this.run(job);
    if (blockedActionIn(run.effects)) {
      const record = { served: {}, files: all, footprint: undefined };
      const hasGrown = await this.learner.learnFromAnotherRun(
        async () => (await this.run(record, 'alone')).effects,
      );
      return hasGrown ? this.runWithCare(served, files, extraMs) : run;
    }
    // A process that was killed from outside, as for want of memory, says nothing of the mutant.
    const isInDoubt = run.failure?.kind === 'crash' || (run.failure?.kind === 'timeout' && workers > 1);
    return isInDoubt ? this.run(job, 'alone') : run;
  }

  /** A sandbox refuses writes outside its folders, and hides every server. Tests may wait for one for ever. */
  private isDistorted({ inSandbox, failure }: FreshRun): boolean {
    if (!inSandbox) return false;
    const usual = this.setting.baseline.inSandbox?.failedConnections ?? 0;
    return (
      inSandbox.failedConnections > usual ||
      (failure !== undefined && (inSandbox.mayHaveCausedFailure || failure.kind === 'hang'))
    );
  }

  /** A tool may read a file and then run what its cache holds. So once for each file, a text that throws must fail the tests. */
  private isServed(file: string, files: string[] | undefined): Promise<boolean> {
    if (this.setting.runner.capabilities.runsServedText) return Promise.resolve(true);
    const fails =
      this.canaries.get(file) ??
      this.run({ served: { [file]: CANARY }, files }).then(({ failure }) => failure !== undefined);
    this.canaries.set(file, fails);
    return fails;
  }

  private get limitMs(): number {
    return 15_000 + 3 * this.setting.baseline.ms;
  }

  private run(job: Pick<FreshJob, 'served'> & Partial<FreshJob>, turn: Turn = 'shared'): Promise<FreshRun> {
    const { runner, context, sandbox } = this.setting;
    return this.turns.take(turn, () =>
      runner.runFresh(context, { limitMs: this.limitMs, footprint: this.learner.footprint, sandbox, ...job }),
    );
  }
}
