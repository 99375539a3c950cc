// What a test file calls while it is served with templates in it.
import { attempt } from '../attempt';
import type { Switchboard } from '../switchboard';
import { Explorer } from './explore';
import type { Finding, Outcome, Task, TaskResult, Value } from './protocol';
import { snapshot } from './snapshot';
import type { TemplateCode } from './trial';
import { Trials, type Surroundings } from './trials';
import { isLiteral, keyOf } from './values';

const MAX_CALLS = 600;
/** Past these, a seed is kept only if it is the first to reach something. */
const PLAIN_SEEDS = 30;
/** More than the simplest, so that several mutants can share one. */
const REPLAYED_FINDINGS = 12;

/** The tasks of one job. */
export class Search {
  private readonly done: TaskResult[];
  readonly skipsTests: boolean;
  private readonly seeds = new Map<number, Map<string, Value[]>>();
  private running?: Trials;

  constructor(
    private readonly tasks: Task[],
    private readonly mutant: number | undefined,
    private readonly switchboard: Switchboard,
    private readonly surroundings: Surroundings,
  ) {
    this.done = tasks.map(() => ({}));
    this.skipsTests = tasks.every(({ kind }) => kind !== 'collect');
  }

  /** In the order of the tasks. One whose test did not run has an empty result. */
  get results(): TaskResult[] {
    return this.tasks.map(({ kind, template }, at) => {
      const seeds = [...(this.seeds.get(template.id) ?? [])].toSorted(([a], [b]) => a.length - b.length);
      return kind === 'collect' ? { collected: seeds.map(([, values]) => values) } : (this.done[at] ?? {});
    });
  }

  wants(template: number): boolean {
    return this.skipsTests && this.tasks.some((task) => task.template.id === template);
  }

  /** Notes the arguments of a call, and hands them back. */
  called(template: number, args: unknown[]): unknown[] {
    this.started(template, [() => args]);
    return args;
  }

  /** Notes what the holes of a test hold. */
  started(template: number, holes: (() => unknown)[]): void {
    const task = this.tasks.find((other) => other.template.id === template);
    const seeds = this.seeds.get(template) ?? new Map<string, Value[]>();
    if (task?.kind !== 'collect' || seeds.size >= MAX_CALLS) return;
    const { volatile } = this.surroundings;
    const options = { ...task.visibility, volatile, nameOf: () => undefined, earlierCalls: new Map() };
    const values = holes.map((hole) => snapshot(attempt(hole), options));
    if (values.every((value, at) => isLiteral(value) || !task.template.holes[at]?.needsValue))
      this.seeds.set(template, seeds.set(keyOf(values), values));
  }

  async offer(template: number, code: TemplateCode): Promise<void> {
    for (const [index, task] of this.tasks.entries()) {
      if (task.template.id !== template) continue;
      const trials = (this.running = new Trials(task, code, this.switchboard, this.surroundings));
      const allow = this.surroundings.forbidSideEffects();
      try {
        this.done[index] = await this.perform(task, trials);
      } finally {
        allow();
        this.running = undefined;
      }
    }
  }

  /** An uncaught error can make the runner end the test while its search goes on. */
  stop(): void {
    if (this.running) this.running.stoppedBy = 'stall';
  }

  private async perform(task: Task, trials: Trials): Promise<TaskResult> {
    if (task.kind === 'explore') return new Explorer(task.template, task, trials).explore();
    if (task.kind === 'replay') return this.replay(task, trials);
    if (task.kind === 'collect') return {};
    if (task.kind === 'confirm') {
      const outcomes: Outcome[] = [];
      for (const candidate of task.candidates)
        outcomes.push((await trials.original(candidate)).outcome ?? {});
      return { outcomes, stoppedBy: trials.stoppedBy };
    }
    const { holes } = task.template;
    const changed = [...holes.keys()].filter((at) => holes[at]?.needsValue);
    const seeds: TaskResult['seeds'] = [];
    const known = new Set<number>();
    for (const values of task.seeds) {
      if (trials.isOver) break;
      const { outcome, reached } = await trials.original({ values, changed, omitted: [] });
      const { size } = known;
      for (const number of outcome ? reached : []) known.add(number);
      if (outcome && (seeds.length < PLAIN_SEEDS || known.size > size)) seeds.push({ values, reached });
    }
    return { seeds, stoppedBy: trials.stoppedBy };
  }

  private async replay({ samples }: Task & { kind: 'replay' }, trials: Trials): Promise<TaskResult> {
    const { mutant = -1 } = this;
    const findings: Finding[] = [];
    for (const sample of samples) {
      if (trials.isOver || findings.length >= REPLAYED_FINDINGS) break;
      const { candidate, outcome } = sample;
      const check = await trials.check(candidate, mutant, outcome, async () => outcome);
      if (check)
        findings.push({ ...sample, checks: [{ switch: mutant, check, isOwn: findings.length === 0 }] });
    }
    return { findings, stoppedBy: trials.stoppedBy };
  }
}
