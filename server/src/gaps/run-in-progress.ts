import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isSourceFile, messageOf, readText, Refusal, relativeTo } from '../source';
import type { ChangeScope } from './change-scope';
import { CompileCheck, type CompilerErrors } from './compile-check';
import { Digests, importsOfTests, inputChecker, readTestFiles } from './inputs';
import { judgePackage } from './judge/judge-package';
import type { Reach } from './judge/reach';
import { verify, type VerifyJob } from './judge/verify';
import type {
  FileResult,
  GapEvent,
  GapRequest,
  GapResults,
  GapRun,
  Mutant,
  Ownership,
  Verdict,
} from './model';
import type { AuthoredMutant } from './mutants/authored';
import { declaredOwners } from './owners/owners';
import { readOwnerships } from './owners/read';
import type { FilePlan } from './plan-file';
import { planFiles, planOrphans } from './planner';
import type { Place } from './probe/protocol';
import { replaceResults, saveResults } from './report/store';
import { RunRecord } from './run-record';
import type { RunnerContext, TestRunner } from './runners/runner';
import type { Selection } from './select';
import { shardOf, workDigest } from './shards';
import { partsOf } from './symbols';
import type { Syntax } from './syntax';
import { watchFiles } from './tree-watch';

export interface RunServices {
  signal: AbortSignal;
  emit: (event: GapEvent) => void;
  syntax: Syntax;
  compilerErrors: CompilerErrors;
}

type Request = GapRequest & { workers: number; authored: AuthoredMutant[]; scope?: ChangeScope };

/** One run, from its first package to its reports. */
export class RunInProgress {
  readonly record: RunRecord;
  private readonly digests: Digests;
  private readonly changedInput: ReturnType<typeof inputChecker>;
  private readonly testTexts: Promise<Map<string, string>>;
  private readonly inputs = new Map<string, FileResult['inputs']>();
  /** By the folder of each package whose baseline has run. */
  private readonly reaches = new Map<string, Reach>();
  private readonly assertionSides = new Map<string, Promise<boolean[]>>();
  /** What all the shards together judge. */
  private readonly work: FilePlan[] = [];
  private readonly compileCheck?: CompileCheck;
  private ownerships?: Ownership[];
  private verification: GapRun['verification'];

  constructor(
    private readonly context: RunnerContext,
    private readonly request: Request,
    private readonly services: RunServices,
    private readonly listed: ReadonlySet<string>,
  ) {
    this.record = new RunRecord(services.emit);
    this.digests = new Digests(context.root);
    this.changedInput = inputChecker(context.root);
    this.testTexts = readTestFiles(context.root, listed);
    this.compileCheck =
      request.types && new CompileCheck(services.compilerErrors, (failure) => this.noteUnchecked(failure));
  }

  /** Reports each of the user's own mutants whose file is gone. */
  async judgeOrphans(): Promise<void> {
    for (const plan of planOrphans(
      this.request.authored,
      (file) => this.listed.has(file) && isSourceFile(file),
    )) {
      this.record.settle(this.takeOn(plan));
      this.inputs.set(plan.file, await this.digests.ofInputs(this.context.root, []));
    }
  }

  async judge(runner: TestRunner, selections: Selection[]): Promise<void> {
    const { context, record, request } = this;
    let plans: FilePlan[] = [];
    let changedFiles = (): string[] => [];
    const toVerify = new Map<string, VerifyJob['verdicts'][number]>();
    try {
      const plainWorkers = await judgePackage({
        runner,
        context,
        workers: request.workers,
        listed: this.listed,
        plan: async (isTest) => (plans = await this.plan(selections, isTest)),
        strict: request.strict ?? false,
        emit: this.services.emit,
        isWanted: (mutant) => record.has(mutant),
        ownersOf: (mutant) => declaredOwners(this.ownerships ?? [], mutant),
        callsInto: (mutant, place) => this.callsInto(mutant, place),
        onBaseline: async (reach) => {
          this.reaches.set(runner.folder, reach);
          const own = this.ownPartOf(plans, reach);
          for (const { file } of own) this.inputs.set(file, await this.inputsOf(file, runner.folder, reach));
          changedFiles = watchFiles(context.root, this.listed, (file) =>
            reach.written.has(path.join(context.root, file)),
          );
          for (const plan of own) record.settle(plan);
        },
        onVerdict: (mutant, verdict, how, findings) => {
          const source = record.planOf(mutant.file)?.source ?? '';
          const keep = (final: Verdict): void => {
            const judged = record.record(mutant, final, final.status === 'CompileError' ? {} : findings);
            if (how === 'hosted' && final.status !== 'Pending')
              toVerify.set(mutant.id, { mutant: judged, source });
          };
          if (this.compileCheck && verdict.status === 'Survived')
            this.compileCheck.add(mutant, source, verdict, keep);
          else keep(verdict);
        },
        onNote: (text) => record.note(text),
      });
      await this.compileCheck?.done();
      if (request.verify || request.mutantId !== undefined)
        await this.verify(runner, [...toVerify.values()], plainWorkers);
    } finally {
      // After an error, too, no verdict may come once the run has ended.
      await this.compileCheck?.done();
      const changed = changedFiles();
      if (changed.length > 0) {
        const more = changed.length > 5 ? ` and ${changed.length - 5} more` : '';
        record.note(
          `Changed while mutants ran: ${changed.slice(0, 5).join(', ')}${more}. If you did not do that, a mutant did: check with "git diff".`,
        );
      }
    }
  }

  /** `isWhole` is false where an error has ended the run early. */
  async finish(isWhole: boolean): Promise<GapRun> {
    const { record, context, request, verification } = this;
    const testFiles = importsOfTests(await this.testTexts);
    const results = {
      files: record.files(this.inputs),
      testFiles,
      ownerships: this.ownerships ?? [],
      sourceFiles: [...this.listed].filter(isSourceFile),
    };
    const stopped = context.signal.aborted;
    const run = { results, stopped, notes: record.notes, verification };
    if (stopped && record.judged === 0) return run;
    if (request.shard) {
      const shard = { ...request.shard, work: workDigest(this.work, request), complete: isWhole && !stopped };
      return { ...run, reports: await replaceResults(context.root, request.out, { ...results, shard }) };
    }
    const saved = await saveResults(context.root, this.request.out, {
      fresh: results,
      unjudged: record.unjudged,
      strict: this.request.strict ?? false,
      exists: ({ file, id }) => record.planOf(file)?.ids.has(id) ?? true,
      stillHolds: (file, earlier, all) => this.stillHolds(file, earlier, all),
    });
    return { ...run, ...saved };
  }

  private async plan(
    selections: Selection[],
    isTest: Promise<(file: string) => boolean>,
  ): Promise<FilePlan[]> {
    const planned = await planFiles(selections, {
      root: this.context.root,
      mutantId: this.request.mutantId,
      authored: this.request.authored,
      plan: (request) => {
        this.context.signal.throwIfAborted();
        return this.services.syntax('planFile', request);
      },
      onNote: (text) => this.record.note(text),
    });
    this.ownerships ??= await readOwnerships(await this.testTexts, {
      root: this.context.root,
      listed: this.listed,
      syntax: this.services.syntax,
      onNote: (text) => this.record.note(text),
    });
    const isOnlyTest = await isTest;
    const plans = planned.filter(
      ({ file, source }) => !isOnlyTest(file) || source.includes('import.meta.vitest'),
    );
    if (!this.request.scope) for (const plan of plans) this.takeOn(plan);
    return plans;
  }

  /** Which mutants a change bears on is known only from the baseline. */
  private ownPartOf(plans: FilePlan[], reach: Reach): FilePlan[] {
    const bearsOn = this.request.scope?.selector(reach);
    if (!bearsOn) return plans.flatMap(({ file }) => this.record.planOf(file) ?? []);
    return plans.flatMap((plan) => {
      const mutants = plan.mutants.filter((one) =>
        bearsOn(one.mutant, 'switch' in one ? one.switch : undefined),
      );
      return mutants.length > 0 ? this.takeOn({ ...plan, mutants }) : [];
    });
  }

  /** Announces the part of a plan that falls to this shard. */
  private takeOn(plan: FilePlan): FilePlan {
    const { index, count } = this.request.shard ?? { index: 1, count: 1 };
    const own = {
      ...plan,
      mutants: plan.mutants.filter((_, at) => count === 1 || shardOf(plan.file, at, count) === index),
    };
    this.work.push(plan);
    this.record.announce(own);
    return own;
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

  private noteUnchecked(failure: unknown): void {
    const refusal = failure instanceof Refusal ? failure : undefined;
    const isNoNews = refusal?.kind === 'typescript-unresolvable' && this.request.types === 'if-installed';
    if (!isNoNews && !this.context.signal.aborted)
      this.record.note(
        `Some survivors were not type-checked: ${messageOf(failure)} ${refusal?.fix ?? ''}`.trimEnd(),
      );
  }

  private callsInto(mutant: Mutant, { file, ...position }: Place): Promise<boolean[]> {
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

  private inputsOf(file: string, folder: string, reach: Reach): Promise<FileResult['inputs']> {
    return this.digests.ofInputs(folder, reach.inputsOf(path.join(this.context.root, file)));
  }

  /** A new baseline shows exactly which tests use a file now. Without one, a new import in any test may. */
  private async stillHolds(file: string, earlier: FileResult, all: GapResults): Promise<boolean> {
    const { root } = this.context;
    const owner = [...this.reaches].find(([folder]) => path.join(root, file).startsWith(folder + path.sep));
    if (!owner || earlier.source === '') return (await this.changedInput(all, file)) === undefined;
    return isDeepStrictEqual(await this.inputsOf(file, ...owner), earlier.inputs);
  }
}
