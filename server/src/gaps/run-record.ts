import { gapOf } from './gap';
import type { FileResult, GapEvent, JudgedMutant, Mutant, Verdict } from './model';
import type { FilePlan } from './plan-file';

const UNJUDGED: Verdict = {
  status: 'Pending',
  reason: 'The run ended before this mutant was judged.',
  coveredBy: [],
};

/** Collects what a run finds, and passes each piece on as it comes. */
export class RunRecord {
  readonly notes: string[] = [];
  private readonly plans = new Map<string, FilePlan>();
  private readonly verdicts = new Map<string, JudgedMutant>();
  private total = 0;

  constructor(private readonly emit: (event: GapEvent) => void) {}

  get judged(): number {
    return this.verdicts.size;
  }

  get unjudged(): Set<string> {
    const planned = [...this.plans.values()].flatMap((plan) => plan.mutants.map(({ mutant }) => mutant.id));
    return new Set(planned.filter((id) => !this.verdicts.has(id)));
  }

  note(text: string): void {
    this.notes.push(text);
    this.emit({ kind: 'note', text });
  }

  announce(plan: FilePlan): void {
    this.plans.set(plan.file, plan);
    this.total += plan.mutants.length;
    this.emit({
      kind: 'planned',
      file: plan.file,
      source: plan.source,
      mutants: plan.mutants.map(({ mutant }) => mutant),
    });
  }

  /** A later verdict on the same mutant replaces the earlier. */
  record(mutant: Mutant, verdict: Verdict): JudgedMutant {
    const judged = {
      ...mutant,
      reason: undefined,
      killedBy: undefined,
      ...verdict,
      gap: gapOf(mutant, verdict),
    };
    const isNew = !this.verdicts.has(mutant.id);
    this.verdicts.set(mutant.id, judged);
    this.emit({ kind: 'verdict', mutant: judged });
    if (isNew) this.emit({ kind: 'progress', phase: 'mutants', done: this.verdicts.size, total: this.total });
    return judged;
  }

  /** A file with no inputs was stopped before its baseline, and has nothing to show. */
  files(inputs: ReadonlyMap<string, FileResult['inputs']>): Record<string, FileResult> {
    const files: Record<string, FileResult> = {};
    for (const { file, source, mutants } of this.plans.values()) {
      const judged = mutants.map(({ mutant }) => this.verdicts.get(mutant.id) ?? { ...mutant, ...UNJUDGED });
      const known = inputs.get(file);
      if (known) files[file] = { source, mutants: judged, inputs: known };
    }
    return files;
  }
}
