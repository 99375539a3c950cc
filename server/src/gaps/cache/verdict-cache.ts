import { deserialize, serialize } from 'node:v8';
import { digest } from '../../text';
import type { RecordedValues } from '../classes/gap-class';
import { coveredBy, type CoveringFile } from '../coverage/covering-tests';
import type { MutantCase } from '../coverage/mutant-case';
import { isDetected, type TestResult } from '../judge/outcome';
import type { FileResult, Mutant } from '../model';
import type { FilePlan } from '../plan/plan-file';
import type { Planner } from '../plan/planner';
import { cachePath, readCache, writeCache, type CacheContent } from './cache-file';
import { addInputs, currentRecord, type CompilerRecord } from './compiler-inputs';
import type { SuiteKeys, SuiteRecord } from './suite-keys';
import type { Tree } from './tree';

interface Entry {
  result: TestResult;
  /** Stands for the source, and for the test files that the result depends on. */
  key: string;
  /** Stands for the source and the whole suite, as they were when the result was last found true. */
  suiteKey: string;
  /** For a survivor: what was recorded in each test file that it passed, by a key for that file and the source. */
  passes?: Map<string, RecordedValues>;
  /** For a kill that was examined for weakness: stands for all that the examination depends on. */
  examinationKey?: string;
  /** For a survivor: what the compiler said, and for which state of the project. */
  compiled?: { project: string; error?: string };
}

interface FileRecord {
  entries: Map<string, Entry>;
  inputs?: { suiteKey: string; digests: FileResult['inputs'] };
}

/** The options of a run that decide whether a true result is also sufficient. */
export interface CacheOptions {
  strict: boolean;
  /** A digest of the `@owns` comments, which directives and weak kills depend on. */
  owners: string;
}

/** The test results of one package, each with keys that tell whether it is still true. */
export class VerdictCache {
  private readonly unpacked = new Map<string, FileRecord>();
  private readonly changed = new Set<string>();
  private readonly sources = new Map<string, string>();
  private options: CacheOptions = { strict: false, owners: '' };
  private keys?: SuiteKeys;
  private compiler?: CompilerRecord;
  private wholeKey = '';

  private constructor(
    private readonly root: string,
    private readonly path: string,
    readonly setUp: string,
    private content?: CacheContent,
  ) {}

  static async open(root: string, folder: string, setUp: string): Promise<VerdictCache> {
    const path = cachePath(root, folder);
    return new VerdictCache(root, path, setUp, await readCache(path, setUp));
  }

  get suite(): SuiteRecord | undefined {
    return this.content?.suite;
  }

  get plans(): Buffer | undefined {
    return this.content?.plans;
  }

  hasFile(file: string): boolean {
    return this.unpacked.has(file) || this.content?.files.has(file) === true;
  }

  /** Starts a run. `keys` come from its baseline, and are absent where the suite is as recorded and no test has to run. */
  begin(plans: FilePlan[], options: CacheOptions, keys?: SuiteKeys): void {
    if (keys) this.content = { setUp: this.setUp, files: new Map(), ...this.content, suite: keys.record };
    this.keys = keys;
    this.options = options;
    this.wholeKey = `${this.suite?.key} ${options.owners}`;
    for (const { file, source, ids } of plans) {
      this.sources.set(file, digest(source));
      const { entries } = this.recordOf(file);
      for (const id of entries.keys()) if (!ids.has(id)) entries.delete(id);
    }
  }

  /** The result of a mutant if nothing at all has changed, which needs no baseline to tell. */
  unchanged(mutant: Mutant): TestResult | undefined {
    const entry = this.entryOf(mutant);
    if (entry?.suiteKey !== this.suiteKeyOf(mutant.file)) return undefined;
    return this.asRequested(entry);
  }

  unchangedInputs(file: string): FileResult['inputs'] | undefined {
    const { inputs } = this.recordOf(file);
    return inputs?.suiteKey === this.suiteKeyOf(file) ? inputs.digests : undefined;
  }

  keepInputs(file: string, digests: FileResult['inputs']): void {
    this.recordOf(file).inputs = { suiteKey: this.suiteKeyOf(file), digests };
    this.changed.add(file);
  }

  /** The result of a mutant if the tests that it depends on are unchanged, as a baseline has shown. */
  recall(item: MutantCase): TestResult | undefined {
    const { mutant } = item;
    const entry = this.entryOf(mutant);
    // The advice for unreached code depends on every test, and costs nothing to find again.
    if (
      !entry ||
      entry.result.outcome.status === 'NoCoverage' ||
      entry.key !== this.keyOf(item, entry.result)
    )
      return undefined;
    if (entry.examinationKey !== undefined && entry.examinationKey !== this.examinationKeyOf(item))
      entry.examinationKey = undefined;
    entry.result = { ...entry.result, coveredBy: coveredBy(item) };
    entry.suiteKey = this.suiteKeyOf(mutant.file);
    this.changed.add(mutant.file);
    return this.asRequested(entry);
  }

  /** What was recorded when the mutant passed this test file, if neither has changed since. */
  passOf({ mutant }: MutantCase, file: CoveringFile): RecordedValues | undefined {
    return this.entryOf(mutant)?.passes?.get(this.passKeyOf(mutant, file));
  }

  /** Whether the last result was a gap, even if that result is out of date. */
  wasGap(mutant: Mutant): boolean {
    const entry = this.entryOf(mutant);
    return entry !== undefined && !isDetected(entry.result.outcome);
  }

  /** Whether the compiler rejected it the last time that it was asked. */
  wasRejected(mutant: Mutant): boolean {
    return this.entryOf(mutant)?.compiled?.error !== undefined;
  }

  keep(item: MutantCase, { passes, ...result }: TestResult): void {
    const { id, file } = item.mutant;
    const { entries } = this.recordOf(file);
    this.changed.add(file);
    // A pending mutant is tried again in the next run.
    if (result.outcome.status === 'Pending') entries.delete(id);
    else
      entries.set(id, {
        result,
        key: this.keyOf(item, result),
        passes:
          passes &&
          new Map(Array.from(passes, ([own, values]) => [this.passKeyOf(item.mutant, own), values])),
        suiteKey: this.suiteKeyOf(file),
        examinationKey: result.isExamined ? this.examinationKeyOf(item) : undefined,
        compiled: entries.get(id)?.compiled,
      });
  }

  keepSearch(mutant: Mutant, search: TestResult['search']): void {
    const entry = this.entryOf(mutant);
    if (entry) entry.result = { ...entry.result, search };
    this.changed.add(mutant.file);
  }

  /** Stands for the files that the compiler reads and git does not list. */
  async compilerKey(tree: Tree): Promise<string> {
    this.compiler = await currentRecord(this.compiler ?? this.content?.compiler, tree);
    return this.compiler.key;
  }

  /** `looked` is what the compiler has read or looked for to answer for `files`. */
  async keepCompilerInputs(files: string[], looked: string[], tree: Tree): Promise<void> {
    if (!this.compiler) return;
    await addInputs(this.compiler, looked, tree);
    this.compiler.isComplete = true;
    for (const file of files) this.changed.add(file);
  }

  compiledIn(project: string, mutant: Mutant): Entry['compiled'] {
    const compiled = this.entryOf(mutant)?.compiled;
    return compiled?.project === `${project} ${this.sources.get(mutant.file)}` ? compiled : undefined;
  }

  keepCompiled(project: string, mutant: Mutant, error?: string): void {
    if (this.compiler) this.compiler.isComplete = false;
    const entry = this.entryOf(mutant);
    if (entry) entry.compiled = { project: `${project} ${this.sources.get(mutant.file)}`, error };
    this.changed.add(mutant.file);
  }

  /** Leaves out the files that are gone. */
  async save(planner: Planner, exists: (file: string) => boolean): Promise<void> {
    const { content } = this;
    if (!content || this.changed.size === 0) return;
    for (const file of this.changed) content.files.set(file, serialize(this.recordOf(file)));
    this.changed.clear();
    for (const file of content.files.keys()) if (!exists(file)) content.files.delete(file);
    content.plans = planner.pack(exists);
    content.compiler = this.compiler ?? content.compiler;
    // After the results, so that the keys cover every file that their runs have used.
    await this.keys?.catchUp();
    await writeCache(this.root, this.path, content);
  }

  /** A kill depends on the test file that made it. Any other result depends on all that could have. */
  private keyOf(item: MutantCase, { outcome, ranIn }: TestResult): string {
    const { file } = item.mutant;
    const source = this.sources.get(file);
    const spot = item.erasedImport ?? item.blindSpot;
    if (ranIn === 'worker' && 'killedBy' in outcome && outcome.killedBy)
      return `${source} by ${this.keys?.ofTest(outcome.killedBy.file)}`;
    if (ranIn === 'worker' && !spot) return `${source} in ${this.coveringKeyOf(item)}`;
    return `${source} unseen ${this.keys?.ofUsers(spot?.files && file)}`;
  }

  private passKeyOf({ file }: Mutant, { baseline }: CoveringFile): string {
    return `${this.sources.get(file)} ${this.keys?.ofUnits([baseline.file])}`;
  }

  private coveringKeyOf({ covering }: MutantCase): string | undefined {
    return this.keys?.ofUnits(covering.map(({ baseline }) => baseline.file));
  }

  private examinationKeyOf(item: MutantCase): string {
    return `${this.coveringKeyOf(item)} ${this.options.owners}`;
  }

  private suiteKeyOf(file: string): string {
    return `${this.sources.get(file)} ${this.wholeKey}`;
  }

  /** A strict run needs its kills examined, and any other run must not report them as weak. */
  private asRequested({ result, examinationKey }: Entry): TestResult | undefined {
    if (!this.options.strict) return { ...result, findings: { ...result.findings, failures: undefined } };
    const needsExamining = result.outcome.status === 'Killed' && result.ranIn === 'worker';
    return needsExamining && examinationKey === undefined ? undefined : result;
  }

  private entryOf({ file, id }: Mutant): Entry | undefined {
    return this.recordOf(file).entries.get(id);
  }

  private recordOf(file: string): FileRecord {
    const packed = this.content?.files.get(file);
    const record: FileRecord =
      this.unpacked.get(file) ?? (packed ? deserialize(packed) : { entries: new Map() });
    this.unpacked.set(file, record);
    return record;
  }
}
