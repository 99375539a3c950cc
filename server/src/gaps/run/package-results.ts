import { Mutex } from 'async-mutex';
import { relativeTo } from '../../files';
import { getOrAdd } from '../../get-or-add';
import type { FileBaseline } from '../baseline/baseline';
import type { RecordedValues } from '../classes/gap-class';
import { coveredBy, type CoveringFile } from '../coverage/covering-tests';
import type { MutantCase } from '../coverage/mutant-case';
import type { TestResult } from '../judge/outcome';
import type { Mutant, Witness } from '../model';
import type { RunnableMutant } from '../plan/plan-file';
import { classifyResult } from './classify';
import type { OpenPackage } from './package-pool';
import { NOTES, typeCheckNote } from './messages';
import type { Run } from './prepare';
import { TypeCheck } from './type-check';

/** The most work that a killed run can lose. A large cache is saved less often, to take a twentieth of the time at most. */
const SAVE_EVERY_MS = 2000;
const SAVE_SHARE = 20;

type Tested = RunnableMutant & Pick<MutantCase, 'plan'>;

/** Takes each result as it comes: caches it, type-checks a survivor, classifies it, and passes it to the run's log. */
export class PackageResults {
  /** By the id of the mutant. */
  readonly latest = new Map<string, TestResult>();
  private readonly provisional = new Map<string, Map<FileBaseline, RecordedValues>>();
  private readonly searchInputs = new Map<ReadonlySet<string>, Map<string, string>>();
  private readonly typeCheck?: TypeCheck;
  private readonly saving = new Mutex();
  private nextSave = performance.now() + SAVE_EVERY_MS;

  constructor(
    private readonly run: Run,
    private readonly state: OpenPackage,
  ) {
    const { request, services, tree, usesCache, collector } = run;
    const compiler = { errorsIn: services.compilerErrors, inputsOf: services.compilerInputs };
    const onFailure = (failure: unknown): void => {
      const note = typeCheckNote(failure, request.types);
      if (note !== undefined && !services.signal.aborted) collector.note(note);
    };
    this.typeCheck =
      request.types && new TypeCheck({ compiler, cache: state.cache, tree, usesCache, onFailure });
  }

  add(item: MutantCase, result: TestResult): void {
    // The compiler may take seconds to start.
    if (this.typeCheck && result.outcome.status === 'Survived' && !this.provisional.has(item.mutant.id))
      this.showProvisional(item, result, 'compiler');
    this.state.cache.keep(item, result);
    // A kill that proves sound has been shown already.
    if (!result.isExamined || result.findings?.failures) this.show(item, result);
    if (performance.now() >= this.nextSave) void this.save();
  }

  /** The result is from the cache, or a kill by the nearest tests. More tests may be known to cover that by now. */
  addCached(item: MutantCase, result: TestResult): void {
    if (this.latest.has(item.mutant.id)) this.add(item, { ...result, coveredBy: coveredBy(item) });
    else this.addUnchanged(item, result);
  }

  /** The mutant has survived some of its tests. That is shown, and neither cached nor stored. */
  addProvisional(item: MutantCase, result: TestResult): void {
    const passes = Array.from(result.passes ?? [], ([{ baseline }, values]) => [baseline, values] as const);
    this.provisional.set(item.mutant.id, new Map(passes));
    this.showProvisional(item, result, 'tests');
  }

  provisionalPass({ mutant }: MutantCase, { baseline }: CoveringFile): RecordedValues | undefined {
    return this.provisional.get(mutant.id)?.get(baseline);
  }

  addUnchanged(item: Tested, result: TestResult): void {
    this.run.collector.cached++;
    this.show(item, result);
  }

  /** With no witness, it only notes that there was a search. */
  addWitness(mutant: Mutant, witness: Witness | undefined, used: ReadonlySet<string>): void {
    const { collector, root, tree, sources } = this.run;
    const verdict = collector.verdictOf(mutant);
    const digestsOf = (files: string[]): Map<string, string> =>
      new Map(files.filter((file) => sources.has(file)).map((file) => [file, tree.disk.digestOf(file)]));
    const inputs =
      witness && verdict.status === 'NoCoverage'
        ? getOrAdd(this.searchInputs, used, () =>
            digestsOf(Array.from(used, (file) => relativeTo(root, file))),
          )
        : undefined;
    this.state.cache.keepSearch(mutant, { witness, inputs });
    if (witness && verdict.gap) collector.record({ ...verdict, gap: { ...verdict.gap, witness } });
  }

  /** Resolves when every result so far has reached the log. */
  async shown(): Promise<void> {
    await this.typeCheck?.idle();
  }

  /** No verdict reaches the log after this. */
  async finish(): Promise<void> {
    await this.typeCheck?.finish();
    await this.save();
  }

  private show(item: Tested, result: TestResult): void {
    const { root, collector, accepted } = this.run;
    this.latest.set(item.mutant.id, result);
    const record = (compileError?: string): void =>
      collector.record(accepted.applyTo(classifyResult(root, item, result, compileError)));
    if (this.typeCheck && result.outcome.status === 'Survived')
      this.typeCheck.add(item.mutant, item.plan.source, record);
    else record();
  }

  private showProvisional(item: Tested, result: TestResult, awaits: 'tests' | 'compiler'): void {
    if (this.typeCheck && this.state.cache.wasRejected(item.mutant)) return;
    const { root, services, accepted } = this.run;
    services.emit({
      kind: 'provisional',
      mutant: accepted.applyTo(classifyResult(root, item, result)),
      awaits,
    });
  }

  /** The verdicts stand without a cache, so a failure is only noted. */
  private save(): Promise<void> {
    const { tree, collector } = this.run;
    this.nextSave = Infinity;
    return this.saving.runExclusive(async () => {
      const started = performance.now();
      try {
        await this.state.cache.save(this.state.planner, (file) => tree.names.has(file));
        this.nextSave =
          performance.now() + Math.max(SAVE_EVERY_MS, SAVE_SHARE * (performance.now() - started));
      } catch (error) {
        collector.note(NOTES.notCached(error));
      }
    });
  }
}
