import { getOrAdd } from '../../get-or-add';
import { UNSETTLED } from '../cache/disk';
import { foldGaps } from '../gap';
import type {
  FileResult,
  GapEvent,
  GapRun,
  JudgedMutant,
  LeftOutFile,
  Mutant,
  SetAsideTest,
  Verdict,
} from '../model';
import type { FilePlan } from '../plan/plan-file';
import { NOT_JUDGED } from '../report/results-format';
import { testName } from '../report/wording';

const UNJUDGED: Verdict = {
  status: 'Pending',
  reason: NOT_JUDGED,
  coveredBy: [],
  isUnjudged: true,
};

type Inputs = FileResult['inputs'];

/** Collects what a run finds, and passes each piece on as an event. */
export class Collector {
  readonly notes: string[] = [];
  /** By a package's folder: the inputs that a source file's verdicts have now, as far as this run knows them. */
  readonly presentInputs = new Map<string, (file: string) => Inputs | undefined>();
  /** How many results came from the cache. */
  cached = 0;
  verification: GapRun['verification'];
  private readonly plans = new Map<string, FilePlan>();
  private readonly wholePlans = new Map<string, FilePlan>();
  private readonly inputs = new Map<string, Inputs>();
  private readonly announced = new Set<string>();
  private readonly verdicts = new Map<string, JudgedMutant>();
  private readonly waitingGaps = new Map<string, Set<JudgedMutant>>();
  private readonly readyGaps = new Map<string, JudgedMutant[]>();
  private readonly shownGaps = new Set<string>();
  private readonly failing = new Map<string, SetAsideTest>();
  private readonly reasonsLeftOut = new Map<string, string>();

  constructor(private readonly emit: (event: GapEvent) => void) {}

  get workOfAllShards(): FilePlan[] {
    return [...this.wholePlans.values()];
  }

  get judged(): number {
    return this.verdicts.size;
  }

  /** A file that was announced but not begun was stopped before its baseline, and has nothing to show. */
  get files(): Record<string, FileResult> {
    const sorted = [...this.inputs].toSorted(([a], [b]) => (a < b ? -1 : 1));
    return Object.fromEntries(sorted.map(([file, inputs]) => [file, { ...this.soFar(file), inputs }]));
  }

  get leftOut(): LeftOutFile[] {
    return [...this.reasonsLeftOut].flatMap(([file, reason]) =>
      this.inputs.has(file) ? [] : { file, reason },
    );
  }

  get testsSetAside(): SetAsideTest[] {
    return [...this.failing].toSorted(([a], [b]) => (a < b ? -1 : 1)).map(([, test]) => test);
  }

  setAside(test: SetAsideTest, wholeError?: string): void {
    if (this.failing.has(testName(test))) return;
    this.failing.set(testName(test), test);
    this.emit({ kind: 'failing', test, wholeError });
  }

  planOf(file: string): FilePlan | undefined {
    return this.plans.get(file);
  }

  verdictOf(mutant: Mutant): JudgedMutant {
    return this.verdicts.get(mutant.id) ?? { ...mutant, ...UNJUDGED };
  }

  /** The same note is given only once. */
  note(text: string): void {
    if (this.notes.includes(text)) return;
    this.notes.push(text);
    this.emit({ kind: 'note', text });
  }

  /** The first reason for a file stands. */
  leaveOut(files: readonly string[], reason: string): void {
    for (const file of files) if (!this.reasonsLeftOut.has(file)) this.reasonsLeftOut.set(file, reason);
  }

  /** `part` holds those mutants of the `whole` plan that fall to this shard. */
  announce(part: FilePlan, whole: FilePlan): void {
    const { file, source } = part;
    const mutants = part.mutants.map(({ mutant }) => mutant);
    this.wholePlans.set(file, whole);
    this.plans.set(file, part);
    for (const { id } of mutants) this.announced.add(id);
    this.emit({ kind: 'planned', file, source, mutants });
  }

  /** A file has results from when its inputs are known. The first are the verdicts that need no test. */
  begin({ file, mutants }: FilePlan, inputs: Inputs): void {
    const hasBegun = this.inputs.has(file);
    this.inputs.set(file, inputs);
    for (const planned of hasBegun ? [] : mutants)
      if ('verdict' in planned) this.record({ ...planned.mutant, ...planned.verdict });
  }

  /** A later verdict on the same mutant replaces the earlier. */
  record(mutant: JudgedMutant): void {
    const isNew = !this.verdicts.has(mutant.id);
    this.verdicts.set(mutant.id, mutant);
    this.emit({ kind: 'verdict', mutant });
    this.emitGaps(mutant);
    if (isNew)
      this.emit({ kind: 'progress', phase: 'mutants', done: this.verdicts.size, total: this.announced.size });
  }

  /** Verdicts that depend on a file that changed during the run stay stale, even if that file is put back. */
  markChangedDuringRun(changed: string[]): void {
    for (const [file, inputs] of this.inputs) {
      const unsettled = changed.filter((input) => input !== file && Object.hasOwn(inputs, input));
      this.inputs.set(file, {
        ...inputs,
        ...Object.fromEntries(unsettled.map((input) => [input, UNSETTLED])),
      });
    }
  }

  private soFar(file: string): Omit<FileResult, 'inputs'> {
    const { source = '', symbols = [], mutantCounts = [], mutants = [] } = this.plans.get(file) ?? {};
    return { source, symbols, mutantCounts, mutants: mutants.map(({ mutant }) => this.verdictOf(mutant)) };
  }

  /** A gap waits for the mutants that could stand for it, so that one cause is shown once. */
  private emitGaps(mutant: JudgedMutant): void {
    const { file } = mutant;
    const waiting = getOrAdd(this.waitingGaps, file, () => new Set());
    if (mutant.gap && !mutant.gap.minor) waiting.add(mutant);
    const isOpen = (id: string): boolean => this.announced.has(id) && !this.verdicts.has(id);
    const ready = [...waiting].filter(({ gap }) => !gap?.removedBy?.some(isOpen));
    if (ready.length === 0) return;
    for (const one of ready) waiting.delete(one);
    // Cached verdicts, and those on unreached code, are recorded in one go.
    if (!this.readyGaps.has(file)) queueMicrotask(() => this.emitReady(file));
    getOrAdd(this.readyGaps, file, () => []).push(...ready);
  }

  private emitReady(file: string): void {
    const ready = new Set(this.readyGaps.get(file));
    this.readyGaps.delete(file);
    for (const gap of foldGaps(this.soFar(file))) {
      if (!ready.has(gap.mutants[0]) || gap.mutants.some(({ id }) => this.shownGaps.has(id))) continue;
      this.shownGaps.add(gap.mutants[0].id);
      this.emit({ kind: 'gap', gap });
    }
  }
}
