import { classify } from '../classes';
import type { Findings } from '../classes/gap-class';
import type { Facts } from '../facts/facts';
import { foldGaps } from '../gap';
import type { FileResult, GapEvent, JudgedMutant, LeftOutFile, Mutant, Verdict } from '../model';
import type { FilePlan } from '../plan/plan-file';

export const UNJUDGED: Verdict = {
  status: 'Pending',
  reason: 'The run ended before this mutant was judged.',
  coveredBy: [],
};

/** Collects what a run finds, and passes each piece on as it comes. */
export class RunRecord {
  readonly notes: string[] = [];
  private readonly plans = new Map<string, FilePlan>();
  private readonly verdicts = new Map<string, JudgedMutant>();
  private readonly facts = new Map<string, Facts>();
  /** The files with unreached mutants that are being passed on as regions. */
  private readonly unfolded = new Set<string>();
  private readonly announced = new Set<string>();
  private readonly reasonsLeftOut = new Map<string, string>();

  constructor(private readonly emit: (event: GapEvent) => void) {}

  get judged(): number {
    return this.verdicts.size;
  }

  get unjudged(): Set<string> {
    return new Set([...this.announced].filter((id) => !this.verdicts.has(id)));
  }

  has({ id }: Mutant): boolean {
    return this.announced.has(id);
  }

  note(text: string): void {
    this.notes.push(text);
    this.emit({ kind: 'note', text });
  }

  /** The first reason for a file stands. */
  leaveOut(files: readonly string[], reason: string): void {
    for (const file of files) if (!this.reasonsLeftOut.has(file)) this.reasonsLeftOut.set(file, reason);
  }

  get leftOut(): LeftOutFile[] {
    return Array.from(this.reasonsLeftOut, ([file, reason]) => ({ file, reason }));
  }

  announce(plan: FilePlan): void {
    this.plans.set(plan.file, plan);
    for (const { mutant } of plan.mutants) this.announced.add(mutant.id);
    for (const planned of plan.mutants)
      if ('facts' in planned) this.facts.set(planned.mutant.id, planned.facts);
    this.emit({
      kind: 'planned',
      file: plan.file,
      source: plan.source,
      mutants: plan.mutants.map(({ mutant }) => mutant),
    });
  }

  planOf(file: string): FilePlan | undefined {
    return this.plans.get(file);
  }

  /** Records the verdicts of a file that need no test. */
  settle({ mutants }: FilePlan): void {
    for (const planned of mutants) if ('verdict' in planned) this.record(planned.mutant, planned.verdict);
  }

  /** A later verdict on the same mutant replaces the earlier. */
  record(mutant: Mutant, verdict: Verdict, findings?: Findings): JudgedMutant {
    const facts = this.facts.get(mutant.id);
    const gap = facts ? classify({ mutant, facts, status: verdict.status, ...findings }) : verdict.gap;
    const judged = { ...mutant, reason: undefined, killedBy: undefined, ...verdict, gap };
    const isNew = !this.verdicts.has(mutant.id);
    this.verdicts.set(mutant.id, judged);
    this.emit({ kind: 'verdict', mutant: judged });
    this.passOnGap(judged);
    if (isNew)
      this.emit({ kind: 'progress', phase: 'mutants', done: this.verdicts.size, total: this.announced.size });
    return judged;
  }

  /** A file with no inputs was stopped before its baseline, and has nothing to show. */
  files(inputs: ReadonlyMap<string, FileResult['inputs']>): Record<string, FileResult> {
    const files: Record<string, FileResult> = {};
    for (const [file, known] of [...inputs].toSorted(([a], [b]) => (a < b ? -1 : 1)))
      files[file] = { ...this.soFar(file), inputs: known };
    return files;
  }

  private soFar(file: string): Omit<FileResult, 'inputs'> {
    const { source = '', symbols = [], mutantCounts = [], mutants = [] } = this.plans.get(file) ?? {};
    return {
      source,
      symbols,
      mutantCounts,
      mutants: mutants.map(({ mutant }) => this.verdicts.get(mutant.id) ?? { ...mutant, ...UNJUDGED }),
    };
  }

  private passOnGap(mutant: JudgedMutant): void {
    const { file, status } = mutant;
    if (status !== 'NoCoverage') {
      for (const gap of foldGaps({ source: this.plans.get(file)?.source ?? '', mutants: [mutant] }))
        this.emit({ kind: 'gap', gap });
    } else if (!this.unfolded.has(file)) {
      this.unfolded.add(file);
      // The unreached mutants of a file all come in one go.
      queueMicrotask(() => {
        for (const gap of foldGaps(this.soFar(file)))
          if (gap.kind === 'unreached') this.emit({ kind: 'gap', gap });
      });
    }
  }
}
