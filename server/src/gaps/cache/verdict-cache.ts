import { deserialize, serialize } from 'node:v8';
import { digest } from '../../text';
import type { Findings } from '../classes/gap-class';
import type { CoveringTests } from '../judge/judge-in-workers';
import { isDetected } from '../judge/outcome';
import type { FileResult, Mutant, Verdict } from '../model';
import type { FilePlan } from '../plan/plan-file';
import type { Planner } from '../plan/planner';
import { cachePath, readCache, writeCache, type CacheContent } from './cache-file';
import { addInputs, currentRecord, type CompilerRecord } from './compiler-inputs';
import { suiteKey, type SuiteKeys, type SuiteRecord } from './suite-keys';
import type { Tree } from './tree';

/** A verdict as the tests gave it, before any compiler's. */
export interface Judgement {
  verdict: Verdict;
  how: 'hosted' | 'plain';
  findings?: Findings;
}

interface Entry extends Judgement {
  /** Of the source, and of the units that the verdict rests on. */
  basis: string;
  /** Of the source and the whole suite, when this was last found true. Which tests reach it depends on that. */
  seenWith: string;
  /** For a kill that was examined for weakness, of all that this depends on. */
  examined?: string;
  /** For a survivor: what the compiler said, and of which project. */
  compiled?: { project: string; error?: string };
}

interface FileRecord {
  entries: Map<string, Entry>;
  inputs?: { seenWith: string; digests: FileResult['inputs'] };
}

/** What one run asks of its verdicts, besides being true. */
export interface Demands {
  strict: boolean;
  /** A digest of the `@owns` comments, which directives and weak kills depend on. */
  owners: string;
}

/** The verdicts of one package. */
export class VerdictCache {
  private readonly unpacked = new Map<string, FileRecord>();
  private readonly changed = new Set<string>();
  private readonly sources = new Map<string, string>();
  private readonly grounds = new Map<string, CoveringTests>();
  private demands: Demands = { strict: false, owners: '' };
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

  /** Starts a run: with no `keys`, one in which the suite is as recorded, and no test has to run. */
  begin(plans: FilePlan[], demands: Demands, keys?: SuiteKeys): void {
    if (keys) this.content = { setUp: this.setUp, files: new Map(), ...this.content, suite: keys.record };
    this.keys = keys;
    this.demands = demands;
    this.wholeKey = `${this.suite && suiteKey(this.suite)} ${demands.owners}`;
    this.grounds.clear();
    for (const { file, source, ids } of plans) {
      this.sources.set(file, digest(source));
      const { entries } = this.recordOf(file);
      for (const id of entries.keys()) if (!ids.has(id)) entries.delete(id);
    }
  }

  /** With no baseline. */
  unchanged(mutant: Mutant): Judgement | undefined {
    const entry = this.entryOf(mutant);
    if (entry?.seenWith !== this.seenWith(mutant.file)) return undefined;
    return this.lacksExam(entry, () => entry.examined) ? undefined : this.asDemanded(entry);
  }

  unchangedInputs(file: string): FileResult['inputs'] | undefined {
    const { inputs } = this.recordOf(file);
    return inputs?.seenWith === this.seenWith(file) ? inputs.digests : undefined;
  }

  keepInputs(file: string, digests: FileResult['inputs']): void {
    this.recordOf(file).inputs = { seenWith: this.seenWith(file), digests };
    this.changed.add(file);
  }

  /** After a baseline, and for each mutant before its verdict can be kept. */
  recall(mutant: Mutant, grounds: CoveringTests, coveredBy: Verdict['coveredBy']): Judgement | undefined {
    this.grounds.set(mutant.id, grounds);
    const entry = this.entryOf(mutant);
    // What to do about unreached code depends on every test, and costs nothing to find again.
    if (!entry || entry.verdict.status === 'NoCoverage' || entry.basis !== this.basisOf(mutant, entry))
      return undefined;
    const exam = (): string => this.examOf(mutant);
    if (this.lacksExam(entry, exam)) return undefined;
    if (entry.examined !== undefined && entry.examined !== exam()) entry.examined = undefined;
    entry.verdict = { ...entry.verdict, coveredBy };
    entry.seenWith = this.seenWith(mutant.file);
    this.changed.add(mutant.file);
    return this.asDemanded(entry);
  }

  /** Whether or not that still holds. */
  wasGap(mutant: Mutant): boolean {
    const entry = this.entryOf(mutant);
    return entry !== undefined && !isDetected(entry.verdict);
  }

  keep(mutant: Mutant, judgement: Judgement): void {
    const { entries } = this.recordOf(mutant.file);
    const compiled = entries.get(mutant.id)?.compiled;
    const basis = this.basisOf(mutant, judgement);
    // What is unknown is tried again.
    if (judgement.verdict.status === 'Pending') entries.delete(mutant.id);
    else entries.set(mutant.id, { ...judgement, basis, seenWith: this.seenWith(mutant.file), compiled });
    this.changed.add(mutant.file);
  }

  markExamined(mutant: Mutant): void {
    this.amend(mutant, { examined: this.examOf(mutant) });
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
    this.amend(mutant, { compiled: { project: `${project} ${this.sources.get(mutant.file)}`, error } });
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
    // After the verdicts, so that it covers all that they used.
    await this.keys?.catchUp();
    await writeCache(this.root, this.path, content);
  }

  /** A kill rests on the tests that made it; any other verdict on all that could have. */
  private basisOf({ id, file }: Mutant, { verdict, how }: Judgement): string {
    const { covering = [], spot } = this.grounds.get(id) ?? {};
    const source = this.sources.get(file);
    if (how === 'hosted' && isDetected(verdict) && verdict.killedBy)
      return `${source} by ${this.keys?.ofTest(verdict.killedBy.file)}`;
    if (how === 'hosted' && !spot) return `${source} in ${this.keys?.ofUnits(covering)}`;
    return `${source} unseen ${this.keys?.ofUsers(spot?.files && file)}`;
  }

  private examOf({ id }: Mutant): string {
    return `${this.keys?.ofUnits(this.grounds.get(id)?.covering ?? [])} ${this.demands.owners}`;
  }

  private lacksExam({ verdict, how, examined }: Entry, wanted: () => string | undefined): boolean {
    const needsOne = this.demands.strict && verdict.status === 'Killed' && how === 'hosted';
    return needsOne && (examined === undefined || examined !== wanted());
  }

  private asDemanded({ verdict, how, findings }: Entry): Judgement {
    return { verdict, how, findings: this.demands.strict ? findings : { ...findings, failures: undefined } };
  }

  private seenWith(file: string): string {
    return `${this.sources.get(file)} ${this.wholeKey}`;
  }

  private amend(mutant: Mutant, part: Partial<Entry>): void {
    Object.assign(this.entryOf(mutant) ?? {}, part);
    this.changed.add(mutant.file);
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
