import { isSourceFile, relativeTo } from '../../files';
import { messageOf, Refusal } from '../../refusal';
import { readText } from '../../text';
import type { Tree } from '../cache/tree';
import type { ChangeScope } from '../coverage/change-scope';
import { CompileCheck, type CompilerErrors } from './compile-check';
import { UNSETTLED } from '../cache/disk';
import { importsOfTests, inputChecker, inputsOf, readTestFiles } from '../cache/inputs';
import type { Reach } from '../coverage/reach';
import { verify, type VerifyJob } from './verify';
import type { KeptPackages } from './kept-packages';
import type {
  BaselineOutcome,
  Disagreement,
  FileResult,
  GapEvent,
  GapRequest,
  GapResults,
  GapRun,
  LeftOutFile,
  Mutant,
  Ownership,
} from '../model';
import type { AuthoredMutant } from '../mutants/authored';
import { readOwnerships } from '../plan/ownerships';
import type { FilePlan } from '../plan/plan-file';
import { planOrphans, type Planner } from '../plan/planner';
import type { SourceLocation } from '../probe/core/protocol';
import { touchedSince } from '../report/left-out';
import { replaceResults, saveResults } from '../report/store';
import { RunRecord } from './run-log';
import type { RunnerContext, TestRunner } from '../runners/runner';
import type { Selection } from '../plan/select';
import { shardOf, workDigest } from '../report/shards';
import { partsOf } from '../symbols';
import type { Syntax } from '../plan/syntax';

export interface RunServices {
  signal: AbortSignal;
  /** Ends the run too, but once the mutants in hand are judged, so that its hosts stay warm. */
  overtaken?: AbortSignal;
  kept?: KeptPackages;
  /** Whether the user has it on screen. */
  isVisible?: (mutant: Mutant) => boolean;
  emit: (event: GapEvent) => void;
  /** `folder` is the package's, root-relative. */
  onBaseline: (folder: string, outcome: BaselineOutcome) => Promise<void>;
  syntax: Syntax;
  compilerErrors: CompilerErrors;
  /** The absolute paths that the compilers of these files have read or looked for. */
  compilerInputs: (files: string[]) => Promise<string[]>;
}

type Request = GapRequest & {
  workers: number;
  authored: AuthoredMutant[];
  scope?: ChangeScope;
  /** The files that a run on everything would take. */
  sources: ReadonlySet<string>;
};

/** Tells whether earlier inputs of a file are its present ones, if it knows those. */
type InputJudge = (file: string, earlier: FileResult['inputs']) => boolean | undefined;

/** What the packages of one run share, up to its reports. */
export class RunInProgress {
  readonly record: RunRecord;
  readonly compileCheck?: CompileCheck;
  readonly overtaken: AbortSignal;
  readonly usesCache: boolean;
  readonly inputJudges: InputJudge[] = [];
  ownerships: Ownership[] = [];
  cached = 0;
  hasTested = false;
  private readonly changedInput: ReturnType<typeof inputChecker>;
  private readonly testTexts: Promise<Map<string, string>>;
  private readonly inputs = new Map<string, FileResult['inputs']>();
  private readonly assertionSides = new Map<string, Promise<boolean[]>>();
  /** What all the shards together judge. */
  private readonly work: FilePlan[] = [];
  private readingOwners?: Promise<Ownership[]>;
  private verification: GapRun['verification'];

  constructor(
    readonly context: RunnerContext,
    readonly request: Request,
    readonly services: RunServices,
    readonly tree: Tree,
    readonly kept: KeptPackages,
  ) {
    this.record = new RunRecord(services.emit);
    this.overtaken = services.overtaken ?? new AbortController().signal;
    this.usesCache = !request.fresh && request.mutantId === undefined;
    this.changedInput = inputChecker(context.root);
    this.testTexts = readTestFiles(context.root, tree.listed);
    this.compileCheck =
      request.types && new CompileCheck(services.compilerErrors, (failure) => this.noteUnchecked(failure));
  }

  get isStopped(): boolean {
    return this.context.signal.aborted || this.overtaken.aborted;
  }

  /** Reports each of the user's own mutants whose file is gone. */
  judgeOrphans(): void {
    const { root, disk, listed } = this.tree;
    for (const plan of planOrphans(this.request.authored, (file) => listed.has(file) && isSourceFile(file)))
      this.settle(this.takeOn(plan), inputsOf(root, disk, root, []));
  }

  /** `isWhole` is false where an error has ended the run early. */
  async finish(isWhole: boolean): Promise<GapRun> {
    const { record, context, request, verification } = this;
    const testFiles = importsOfTests(await this.testTexts);
    const results = {
      files: record.files(this.inputs),
      leftOut: await this.leftOut(),
      testFiles,
      ownerships: this.ownerships,
      sourceFiles: [...this.tree.listed].filter(isSourceFile),
    };
    const stopped = this.isStopped;
    const run = { results, stopped, cached: this.cached, notes: record.notes, verification };
    // The next run has the verdicts of an overtaken one from the cache.
    if ((stopped && record.judged === 0) || this.overtaken.aborted) return run;
    if (request.shard) {
      const shard = { ...request.shard, work: workDigest(this.work, request), complete: isWhole && !stopped };
      return { ...run, reports: await replaceResults(context.root, request.out, { ...results, shard }) };
    }
    const saved = await saveResults(context.root, this.request.out, {
      fresh: results,
      unjudged: record.unjudged,
      isSource: (file) => request.sources.has(file),
      isRecalled: !this.hasTested,
      strict: this.request.strict ?? false,
      exists: ({ file, id }) => record.planOf(file)?.ids.has(id) ?? true,
      stillHolds: (file, earlier, all) => this.stillHolds(file, earlier, all),
    });
    return { ...run, ...saved };
  }

  async plan(planner: Planner, selections: Selection[]): Promise<FilePlan[]> {
    const { root, signal } = this.context;
    const { syntax } = this.services;
    const onNote = (text: string): void => this.record.note(text);
    const plans = await planner.plan(selections, {
      root,
      mutantId: this.request.mutantId,
      authored: this.request.authored,
      plan: (request) => {
        signal.throwIfAborted();
        return syntax('planFile', request);
      },
      onNote,
      onLeftOut: (file, reason) => this.record.leaveOut([file], reason),
    });
    this.readingOwners ??= readOwnerships(await this.testTexts, { ...this.tree, syntax, onNote });
    this.ownerships = await this.readingOwners;
    return plans;
  }

  /** What this run judges of the plans. Which mutants a change bears on is known only from the baseline. */
  partsWithin(plans: FilePlan[], reach: Reach): FilePlan[] {
    const bearsOn = this.request.scope?.selector(reach);
    if (!bearsOn) return plans.flatMap(({ file }) => this.record.planOf(file) ?? []);
    return plans.flatMap((plan) => {
      const mutants = plan.mutants.filter((one) =>
        bearsOn(one.mutant, 'switch' in one ? one.switch : undefined),
      );
      return mutants.length > 0 ? this.takeOn({ ...plan, mutants }) : [];
    });
  }

  /** The part of a plan that falls to this shard. */
  shareOf(plan: FilePlan): FilePlan {
    const { index, count } = this.request.shard ?? { index: 1, count: 1 };
    const mutants = plan.mutants.filter((_, at) => count === 1 || shardOf(plan.file, at, count) === index);
    return { ...plan, mutants };
  }

  takeOn(plan: FilePlan): FilePlan {
    const own = this.shareOf(plan);
    this.work.push(plan);
    this.record.announce(own);
    return own;
  }

  /** Once its inputs are known, a file has results: at first, the verdicts that need no test. */
  settle(plan: FilePlan, inputs: FileResult['inputs']): void {
    this.inputs.set(plan.file, inputs);
    this.record.settle(plan);
  }

  /** Verdicts that rest on a file that changed under them stay stale, also once that is put back. */
  distrust(changed: string[]): void {
    for (const [file, inputs] of this.inputs) {
      const unsettled = changed.filter((input) => input !== file && Object.hasOwn(inputs, input));
      this.inputs.set(file, {
        ...inputs,
        ...Object.fromEntries(unsettled.map((input) => [input, UNSETTLED])),
      });
    }
  }

  async verify(
    runner: TestRunner,
    verdicts: VerifyJob['verdicts'],
    workers: number,
    onDisagreement: (disagreement: Disagreement) => void,
  ): Promise<void> {
    const verification = (this.verification ??= { checked: 0, disagreements: [] });
    const total = verification.checked + verdicts.length;
    await verify({
      runner,
      context: { ...this.context, signal: AbortSignal.any([this.context.signal, this.overtaken]) },
      workers,
      verdicts,
      onChecked: (disagreement) => {
        if (disagreement) {
          verification.disagreements.push(disagreement);
          // The plain command defines the verdict.
          this.record.record(disagreement.mutant, disagreement.plain);
          onDisagreement(disagreement);
        }
        this.services.emit({ kind: 'progress', phase: 'verify', done: ++verification.checked, total });
      },
    });
  }

  /** Of the files without results, those that the request was about. */
  private async leftOut(): Promise<LeftOutFile[]> {
    const { mutantId, since } = this.request;
    const files = this.record.leftOut.filter(({ file }) => !this.inputs.has(file));
    if (mutantId !== undefined || files.length === 0) return [];
    return since === undefined ? files : touchedSince(this.context.root, since, files);
  }

  private noteUnchecked(failure: unknown): void {
    const refusal = failure instanceof Refusal ? failure : undefined;
    const isNoNews = refusal?.kind === 'typescript-unresolvable' && this.request.types === 'if-installed';
    if (!isNoNews && !this.context.signal.aborted)
      this.record.note(
        `Some survivors were not type-checked: ${messageOf(failure)} ${refusal?.fix ?? ''}`.trimEnd(),
      );
  }

  callsInto(mutant: Mutant, { file, ...position }: SourceLocation): Promise<boolean[]> {
    const key = JSON.stringify([mutant.file, file, position]);
    const names = (this.record.planOf(mutant.file)?.symbols ?? []).flatMap((symbol) =>
      partsOf(symbol).slice(-1),
    );
    const sides =
      this.assertionSides.get(key) ??
      readText(file)
        .then((text) =>
          this.services.syntax('sidesCalling', {
            file: relativeTo(this.context.root, file),
            text,
            position,
            names,
          }),
        )
        .catch((error: unknown) => (error instanceof Refusal ? [] : Promise.reject(error)));
    this.assertionSides.set(key, sides);
    return sides;
  }

  /** A new baseline shows exactly which tests use a file now. Without one, a new import in any test may. */
  private async stillHolds(file: string, earlier: FileResult, all: GapResults): Promise<boolean> {
    const answers = earlier.source === '' ? [] : this.inputJudges.map((judge) => judge(file, earlier.inputs));
    return (
      answers.find((answer) => answer !== undefined) ?? (await this.changedInput(all, file)) === undefined
    );
  }
}
