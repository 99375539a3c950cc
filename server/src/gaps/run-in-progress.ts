import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Digests, importsOfTests, inputChecker } from './inputs';
import { judgePackage } from './judge/judge-package';
import type { Reach } from './judge/reach';
import { verify, type VerifyJob } from './judge/verify';
import type { FileResult, GapEvent, GapRequest, GapResults, GapRun } from './model';
import type { FilePlan, PlanRequest } from './plan-file';
import { planFiles } from './planner';
import { saveResults } from './report/store';
import { RunRecord } from './run-record';
import type { RunnerContext, TestRunner } from './runners/runner';
import type { Selection } from './select';
import { watchFiles } from './tree-watch';

export interface RunServices {
  signal: AbortSignal;
  emit(event: GapEvent): void;
  /** `planFile`, on another thread. */
  plan(request: PlanRequest): Promise<FilePlan>;
}

/** One run, from its first package to its reports. */
export class RunInProgress {
  readonly record: RunRecord;
  private readonly digests: Digests;
  private readonly changedInput: ReturnType<typeof inputChecker>;
  private readonly testFiles: Promise<GapResults['testFiles']>;
  private readonly inputs = new Map<string, FileResult['inputs']>();
  /** By the folder of each package whose baseline has run. */
  private readonly reaches = new Map<string, Reach>();
  private verification: GapRun['verification'];

  constructor(
    private readonly context: RunnerContext,
    private readonly request: GapRequest & { workers: number },
    private readonly services: RunServices,
    private readonly listed: ReadonlySet<string>,
  ) {
    this.record = new RunRecord((event) => services.emit(event));
    this.digests = new Digests(context.root);
    this.changedInput = inputChecker(context.root);
    this.testFiles = importsOfTests(context.root, listed);
  }

  async judge(runner: TestRunner, selections: Selection[]): Promise<void> {
    const { context, record, request } = this;
    let plans: FilePlan[] = [];
    let changedFiles = (): string[] => [];
    const toVerify: VerifyJob['verdicts'] = [];
    try {
      const plainWorkers = await judgePackage({
        runner,
        context,
        workers: request.workers,
        listed: this.listed,
        plan: async (isTest) => (plans = await this.plan(selections, isTest)),
        onBaselineProgress: (done, total) =>
          this.services.emit({ kind: 'progress', phase: 'baseline', done, total }),
        onBaseline: async (reach) => {
          this.reaches.set(runner.folder, reach);
          for (const { file } of plans)
            this.inputs.set(file, await this.inputsOf(file, runner.folder, reach));
          changedFiles = watchFiles(context.root, this.listed, (file) =>
            reach.written.has(path.join(context.root, file)),
          );
          for (const planned of plans.flatMap((plan) => plan.mutants)) {
            if ('ignored' in planned)
              record.record(planned.mutant, { status: 'Ignored', reason: planned.ignored, coveredBy: [] });
          }
        },
        onVerdict: (mutant, verdict, how) => {
          const judged = record.record(mutant, verdict);
          const source = plans.find((plan) => plan.file === mutant.file)?.source ?? '';
          if (how === 'hosted' && verdict.status !== 'Pending') toVerify.push({ mutant: judged, source });
        },
        onNote: (text) => record.note(text),
      });
      if (request.verify || request.mutantId !== undefined) await this.verify(runner, toVerify, plainWorkers);
    } finally {
      const changed = changedFiles();
      if (changed.length > 0) {
        const more = changed.length > 5 ? ` and ${changed.length - 5} more` : '';
        record.note(
          `Changed while mutants ran: ${changed.slice(0, 5).join(', ')}${more}. If you did not do that, a mutant did: check with "git diff".`,
        );
      }
    }
  }

  async finish(): Promise<GapRun> {
    const { record, context, verification } = this;
    const results = { files: record.files(this.inputs), testFiles: await this.testFiles };
    const stopped = context.signal.aborted;
    const run = { results, stopped, notes: record.notes, verification };
    if (stopped && record.judged === 0) return run;
    const reports = await saveResults(context.root, this.request.out, {
      fresh: results,
      unjudged: record.unjudged,
      stillHolds: (file, earlier, all) => this.stillHolds(file, earlier, all),
    });
    return { ...run, reports };
  }

  private async plan(
    selections: Selection[],
    isTest: Promise<(file: string) => boolean>,
  ): Promise<FilePlan[]> {
    const planned = await planFiles(selections, {
      root: this.context.root,
      mutantId: this.request.mutantId,
      plan: (request) => {
        this.context.signal.throwIfAborted();
        return this.services.plan(request);
      },
      onNote: (text) => this.record.note(text),
    });
    const isOnlyTest = await isTest;
    const plans = planned.filter(
      ({ file, source }) => !isOnlyTest(file) || source.includes('import.meta.vitest'),
    );
    for (const plan of plans) this.record.announce(plan);
    return plans;
  }

  private async verify(runner: TestRunner, verdicts: VerifyJob['verdicts'], workers: number): Promise<void> {
    const verification = (this.verification ??= { checked: 0, disagreements: [] });
    const total = verification.checked + verdicts.length;
    await verify({
      runner,
      context: this.context,
      workers,
      verdicts,
      onChecked: (disagreement) => {
        if (disagreement) {
          verification.disagreements.push(disagreement);
          // The plain command defines the verdict.
          this.record.record(disagreement.mutant, disagreement.plain);
        }
        this.services.emit({ kind: 'progress', phase: 'verify', done: ++verification.checked, total });
      },
    });
  }

  private inputsOf(file: string, folder: string, reach: Reach): Promise<FileResult['inputs']> {
    return this.digests.ofInputs(folder, reach.inputsOf(path.join(this.context.root, file)));
  }

  /** A new baseline shows exactly which tests use a file now. Without one, a new import in any test may. */
  private async stillHolds(file: string, earlier: FileResult, all: GapResults): Promise<boolean> {
    const { root } = this.context;
    const owner = [...this.reaches].find(([folder]) => path.join(root, file).startsWith(folder + path.sep));
    if (!owner) return (await this.changedInput(all, file)) === undefined;
    return isDeepStrictEqual(await this.inputsOf(file, ...owner), earlier.inputs);
  }
}
