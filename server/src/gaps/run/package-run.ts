import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isCodeFile, isDeclarationFile, isTestFile, isTypeScriptFile, relativeTo } from '../../files';
import { messageOf, Refusal } from '../../refusal';
import { digest } from '../../text';
import { dependencesOf } from '../cache/dependences';
import { isUnchanged, SuiteKeys } from '../cache/suite-keys';
import type { Demands, Judgement } from '../cache/verdict-cache';
import { inputsOf } from '../cache/inputs';
import { judgePackage, servedFor, testFilesOf } from '../judge/judge-package';
import type { Surveyed } from '../baseline/open-suite';
import type { Reach } from '../coverage/reach';
import { BaselineRefusal } from '../baseline/refusals';
import type { VerifyJob } from './verify';
import { changesUnder, loggedInputs, noteSeen, type Package } from './kept-packages';
import type { BaselineOutcome, FileResult, Mutant, Verdict } from '../model';
import { declaredOwners } from '../owners/owners';
import type { FilePlan } from '../plan/plan-file';
import type { RunInProgress } from './run-in-progress';
import type { TestRunner } from '../runners/runner';
import type { Selection } from '../plan/select';
import { watchFiles } from '../cache/tree-watch';

/** What a killed run can lose. Saving a large cache is rarer, so that it takes a twentieth of the time at most. */
const SAVE_EVERY_MS = 2000;
const SAVE_SHARE = 20;

/** The part of a run that one runner judges. A verdict comes from the cache if it can, and else goes into it. */
export class PackageRun {
  private readonly toVerify = new Map<string, VerifyJob['verdicts'][number]>();
  private planned?: Promise<FilePlan[]>;
  private plans: FilePlan[] = [];
  /** A digest of what the compiler's answers depend on. */
  private project = '';
  /** The files that the compiler has answered for in this run. */
  private readonly compiled = new Set<string>();
  private reach?: Reach;
  private inputs?: Map<string, FileResult['inputs']>;
  private changedFiles = (): string[] => [];
  private saving = Promise.resolve();
  private nextSave = performance.now() + SAVE_EVERY_MS;

  constructor(
    private readonly run: RunInProgress,
    private readonly runner: TestRunner,
    private readonly selections: Selection[],
    private readonly own: Package,
  ) {}

  async judge(): Promise<void> {
    const { run, runner, own } = this;
    const stop = (): void => own.suite.abort();
    run.context.signal.throwIfAborted();
    run.context.signal.addEventListener('abort', stop);
    try {
      for (const part of runner.skippedCommands)
        run.record.note(
          `The tests run without "${part}" from the test script. If they need it, move its effect into the ${runner.name} config.`,
        );
      if (await this.replay()) await this.reportBaseline({ status: 'recalled' });
      else await this.test();
    } catch (error) {
      if (error instanceof BaselineRefusal && !run.isStopped) await this.reportBaseline(error.outcome);
      throw error;
    } finally {
      // After an error, too, no verdict may come once the run has ended.
      await run.compileCheck?.done();
      await this.keepCompilerInputs();
      run.context.signal.removeEventListener('abort', stop);
      await this.save();
      this.noteChangedFiles();
    }
  }

  /** Whether the inputs of earlier verdicts are those that this run's baseline found. Unknown without a baseline. */
  hasInputs(file: string, earlier: FileResult['inputs']): boolean | undefined {
    const { root } = this.run.tree;
    if (!path.join(root, file).startsWith(this.runner.folder + path.sep)) return undefined;
    const now = this.reach ? this.inputsOf(file, this.reach) : this.inputs?.get(file);
    return now && isDeepStrictEqual(now, earlier);
  }

  private async reportBaseline(outcome: BaselineOutcome): Promise<void> {
    // A runner that was named for one run says nothing of the project's own.
    if ((this.run.request.runner ?? this.run.request.command) === undefined)
      await this.run.services.onBaseline(relativeTo(this.run.context.root, this.runner.folder), outcome);
  }

  /** Where nothing has changed, the runner is not even started. */
  private async replay(): Promise<boolean> {
    const { run, own } = this;
    const { request, tree } = run;
    const { cache } = own;
    const isBaselineWanted =
      request.scope || request.verify || (request.warmUp && !own.suite.isWarm && run.kept.hasRoom);
    if (!run.usesCache || isBaselineWanted || !cache.suite) return false;
    const { testFiles } = cache.suite;
    if (!this.selections.every(({ file }) => cache.hasFile(file) || testFiles.includes(file))) return false;
    if (!(await isUnchanged(cache.suite, tree, this.runner.folder))) return false;

    const plans = (await this.plan(Promise.resolve(testFiles))).map((plan) => run.shareOf(plan));
    // Else the next save would find hosts that hold other mutants, and wait for new ones.
    if (request.warmUp && own.suite.isWarm && !own.suite.serves(servedFor(tree.root, this.plans)))
      return false;
    cache.begin(plans, await this.demands());
    const inputs = new Map<string, FileResult['inputs']>();
    const known = new Map<Mutant, Judgement>();
    for (const { file, mutants } of plans) {
      const ofFile = cache.unchangedInputs(file);
      if (!ofFile) return false;
      inputs.set(file, ofFile);
      for (const { mutant } of mutants.filter((one) => !('verdict' in one))) {
        const judgement = cache.unchanged(mutant);
        if (!judgement) return false;
        known.set(mutant, judgement);
      }
    }
    this.inputs = inputs;
    for (const plan of this.plans.map((whole) => run.takeOn(whole)))
      run.settle(plan, inputs.get(plan.file) ?? {});
    for (const [mutant, judgement] of known) this.reportCached(mutant, judgement);
    return true;
  }

  private async test(): Promise<void> {
    const { run, runner, own } = this;
    const { cache, suite } = own;
    const { request, record } = run;
    run.hasTested = true;
    const changed = await changesUnder(own, run.tree);
    const plainWorkers = await judgePackage({
      runner,
      suite,
      changed,
      context: suite.context,
      overtaken: run.overtaken,
      workers: request.workers,
      listed: run.tree.listed,
      strict: request.strict ?? false,
      emit: run.services.emit,
      syntax: run.services.syntax,
      plan: async (testFiles) => {
        const plans = await this.plan(testFiles);
        if (!request.scope) for (const plan of plans) run.takeOn(plan);
        return plans;
      },
      onBaseline: async (reach, surveyed) => {
        await Promise.all([this.takeBaseline(reach, surveyed), this.reportBaseline({ status: 'passing' })]);
      },
      isWanted: (mutant) => record.has(mutant),
      ownersOf: (mutant) => declaredOwners(run.ownerships, mutant),
      callsInto: (mutant, place) => run.callsInto(mutant, place),
      wasGap: (mutant) => cache.wasGap(mutant),
      isVisible: (mutant) => run.services.isVisible?.(mutant) ?? false,
      recall: (mutant, grounds, coveredBy) => {
        const known = cache.recall(mutant, grounds, coveredBy);
        if (known && run.usesCache) this.reportCached(mutant, known);
        return known !== undefined && run.usesCache;
      },
      onVerdict: (mutant, verdict, how, findings) => this.keep(mutant, { verdict, how, findings }),
      onExamined: (mutant) => cache.markExamined(mutant),
      onNote: (text) => record.note(text),
    }).finally(() => {
      // A run that ended before the baseline has told the suite of no change.
      if (suite.isWarm && suite.hasTaken(changed) && run.kept.limit > 0)
        noteSeen(own, run.tree, runner.folder);
    });
    await run.compileCheck?.done();
    if (!request.verify && request.mutantId === undefined) return;
    await suite.rest();
    await run.verify(runner, [...this.toVerify.values()], plainWorkers, ({ mutant, plain }) =>
      cache.keep(mutant, { verdict: plain, how: 'plain' }),
    );
  }

  private async plan(testFiles: Promise<string[]>): Promise<FilePlan[]> {
    const { planner, cache } = this.own;
    if (this.run.usesCache) planner.adopt(cache.plans);
    const planned = await (this.planned ??= this.run.plan(planner, this.selections));
    const tests = new Set(await testFiles);
    const marker = this.runner.capabilities.inSourceTestMarker;
    this.plans = planned.filter(
      ({ file, source }) => !tests.has(file) || (marker !== undefined && source.includes(marker)),
    );
    return this.plans;
  }

  private async takeBaseline(reach: Reach, { survey, mainProcess }: Surveyed): Promise<void> {
    const { run, runner } = this;
    const { cache } = this.own;
    const { root, listed } = run.tree;
    this.reach = reach;
    const dependences = dependencesOf(run.tree, runner.folder, survey, mainProcess, () =>
      loggedInputs(this.own),
    );
    this.own.dependences = dependences;
    const keys = await SuiteKeys.of(
      dependences,
      { tree: run.tree, folder: runner.folder, testFiles: testFilesOf(root, survey.session) },
      cache.suite,
    );
    run.kept.noteUse(runner.folder, { record: keys.record, isMade: dependences.isMade });
    cache.begin(this.plans, await this.demands(), keys);
    this.changedFiles = watchFiles(root, listed, (file) => reach.written.has(path.join(root, file)));
    for (const plan of run.partsWithin(this.plans, reach)) {
      const inputs = this.inputsOf(plan.file, reach);
      cache.keepInputs(plan.file, inputs);
      run.settle(plan, inputs);
    }
  }

  private async demands(): Promise<Demands> {
    const { request, tree, ownerships } = this.run;
    if (request.types) {
      const read = [...tree.listed].filter(
        (file) =>
          (isCodeFile(file) || /\.(?:json|ya?ml|lock)$/.test(file)) &&
          (!isTestFile(file) || isDeclarationFile(file)),
      );
      // An `include` can take in a new file that git ignores.
      const ignored = [...tree.names].filter((file) => !tree.listed.has(file) && isTypeScriptFile(file));
      const parts = [
        [...(await tree.disk.digestsOf(read))],
        ignored.toSorted(),
        [...tree.links].map(String).toSorted(),
      ];
      this.project = digest(JSON.stringify([parts, await this.own.cache.compilerKey(tree)]));
    }
    return { strict: request.strict ?? false, owners: digest(JSON.stringify(ownerships)) };
  }

  private async keepCompilerInputs(): Promise<void> {
    if (this.compiled.size === 0) return;
    const files = [...this.compiled];
    // If the compiler cannot say, it is asked about each survivor again in the next run.
    const looked = await this.run.services.compilerInputs(files).catch(() => undefined);
    if (looked) await this.own.cache.keepCompilerInputs(files, looked, this.run.tree);
  }

  private inputsOf(file: string, reach: Reach): FileResult['inputs'] {
    const { tree } = this.run;
    return inputsOf(tree.root, tree.disk, this.runner.folder, reach.inputsOf(path.join(tree.root, file)));
  }

  private keep(mutant: Mutant, judgement: Judgement): void {
    this.own.cache.keep(mutant, judgement);
    this.report(mutant, judgement);
    if (performance.now() >= this.nextSave) void this.save();
  }

  private reportCached(mutant: Mutant, judgement: Judgement): void {
    this.run.cached++;
    this.report(mutant, judgement);
  }

  private report(mutant: Mutant, { verdict, how, findings }: Judgement): void {
    const { record, compileCheck, usesCache } = this.run;
    const { cache } = this.own;
    const source = record.planOf(mutant.file)?.source ?? '';
    const settle = (error?: string): void => {
      const final: Verdict =
        error === undefined ? verdict : { ...verdict, status: 'CompileError', reason: error };
      const judged = record.record(mutant, final, error === undefined ? findings : {});
      if (how === 'hosted' && final.status !== 'Pending')
        this.toVerify.set(mutant.id, { mutant: judged, source });
    };
    const compiled = usesCache ? cache.compiledIn(this.project, mutant) : undefined;
    if (!compileCheck || verdict.status !== 'Survived') settle();
    else if (compiled) settle(compiled.error);
    else
      compileCheck.add(mutant, source, (answer) => {
        if (answer) {
          cache.keepCompiled(this.project, mutant, answer.error);
          this.compiled.add(mutant.file);
        }
        settle(answer?.error);
      });
  }

  /** The verdicts stand without a cache, so a failure is only noted. */
  private save(): Promise<void> {
    const { tree, record } = this.run;
    this.nextSave = Infinity;
    return (this.saving = this.saving.then(async () => {
      const started = performance.now();
      try {
        await this.own.cache.save(this.own.planner, (file) => tree.names.has(file));
        this.nextSave =
          performance.now() + Math.max(SAVE_EVERY_MS, SAVE_SHARE * (performance.now() - started));
      } catch (error) {
        const note =
          `Verdicts are not cached: ${messageOf(error)} ${error instanceof Refusal ? error.fix : ''}`.trimEnd();
        if (!record.notes.includes(note)) record.note(note);
      }
    }));
  }

  private noteChangedFiles(): void {
    const changed = this.changedFiles();
    this.run.distrust(changed);
    // A live run goes on while the user saves.
    if (changed.length === 0 || this.run.overtaken.aborted) return;
    const more = changed.length > 5 ? ` and ${changed.length - 5} more` : '';
    this.run.record.note(
      `Changed while mutants ran: ${changed.slice(0, 5).join(', ')}${more}. If you did not do that, a mutant did: check with "git diff".`,
    );
  }
}
