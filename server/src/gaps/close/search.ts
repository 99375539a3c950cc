// Searches for witnesses: serves each test file with its templates, and has the test workers try them.
import { groupBy } from '../../group-by';
import type { MutantCase } from '../coverage/mutant-case';
import { RANKS } from '../probe/core/search/differences';
import type { Check, Sample, Task, TaskResult, Value } from '../probe/core/search/protocol';
import { keyOf, leavesOf } from '../probe/core/search/values';
import { confirmed } from './confirm';
import { effortFor, pickTemplates, suits, type Surveyed } from './pick-templates';
import type { Subject } from './read/subjects';
import { whileServed, type TestTarget, type Workers } from './serve';
import { TaskRuns, type Job } from './task-runs';
import type { CoveringTest } from './templates/plan-templates';
import type { TestTemplate } from './templates/template';

/** The gaps of one subject, and the test files to look in. */
export interface Quest {
  subject: Subject;
  open: MutantCase[];
  /** Of all mutants in the subject's functions, and in its file. */
  switches: { own: Set<number>; ofFile: number[] };
  files: { target: TestTarget; tests: CoveringTest[]; isHome: boolean }[];
}

/** A candidate that tells some mutants from the code. */
export interface Lead extends Sample {
  target: TestTarget;
  template: TestTemplate;
  seed?: Value[];
  /** By the id of the mutant. `isOwn` if this is the simplest that the template has for it. */
  checks: Map<string, { check: Check; isOwn: boolean }>;
}

/** How far the search for one mutant got. */
export interface Progress {
  tries: number;
  isReached: boolean;
  stoppedBy?: TaskResult['stoppedBy'];
}

export interface Budget {
  /** How many candidates a plain call gets. */
  effort: number;
  /** By `performance.now()`. */
  deadline: number;
  taskMs: number;
}

type Choice = Surveyed & { target: TestTarget };
type Round = { quest: Quest; choice: Choice; open: MutantCase[]; all: Choice[] }[];

/** A worker that hangs loses all tasks of its job, and is only ended when the time of all is up. */
const JOB_MS = 5000;
const SURVEY_MS = 1000;
const MAX_EXAMPLES = 60;

export class WitnessSearch {
  /** Those from better templates come first. */
  readonly leads: Lead[] = [];
  readonly progress = new Map<string, Progress>();
  readonly runs: TaskRuns;
  /** Each mutant with each template that has been searched for it. */
  private readonly searched = new Set<string>();

  constructor(
    private readonly workers: Workers,
    private readonly budget: Budget,
  ) {
    this.runs = new TaskRuns(workers, budget.deadline);
  }

  /** Goes through the templates of each mutant until one has a lead that `counts`. A later call goes on from there. */
  async search(quests: Quest[], counts: (lead: Lead) => boolean = () => true): Promise<void> {
    const isOpen = ({ mutant: { id } }: MutantCase): boolean =>
      !this.leads.some(
        (lead) => (lead.checks.get(id)?.check.rank ?? Infinity) < RANKS.completion && counts(lead),
      );
    const plans = await this.plan(quests);
    await whileServed(this.workers, plans, async (served) => {
      const surveyed = await this.survey(served, quests);
      const queues = quests.map((quest) => {
        const own = quest.files
          .flatMap(({ target }) => served.find((plan) => plan.target === target)?.ids.get(quest) ?? [])
          .flatMap((id) => surveyed.get(id) ?? []);
        return { quest, all: own, left: pickTemplates(quest.subject, quest.switches.own, own) };
      });
      for (let turn = 0; queues.some(({ left }) => left.length > 0) && !this.workers.stop.aborted; turn++) {
        const round = queues.flatMap(({ quest, left, all }) => {
          const choice = left.shift();
          const open = quest.open.filter(
            (item) => choice && isOpen(item) && suits(choice, item.switch) && this.takes(item, choice),
          );
          return choice && open.length > 0 ? { quest, choice, open, all } : [];
        });
        await this.explore(round, turn === 0);
      }
    });
  }

  private takes({ mutant }: MutantCase, { target, template }: Choice): boolean {
    const { size } = this.searched;
    return this.searched.add(keyOf([mutant.id, target.file, template.code, template.asWritten])).size > size;
  }

  private async plan(quests: Quest[]): Promise<ServedTemplates[]> {
    const { root, suite, syntax } = this.workers;
    const plans: ServedTemplates[] = [];
    const parts = quests.flatMap((quest) => quest.files.map((own) => ({ ...own, quest })));
    let firstId = 0;
    for (const [target, own] of groupBy(parts, (part) => [part.target])) {
      if (this.runs.isOver) break;
      const { file, text, model } = target;
      const subjects = own.map(({ quest: { subject }, tests, isHome }) => ({ ...subject, tests, isHome }));
      const { capabilities } = suite.runner;
      const plan = await syntax('planTemplates', {
        root,
        file,
        text,
        model,
        subjects,
        capabilities,
        firstId,
      });
      if (!plan || plan.templates.length === 0) continue;
      firstId += plan.templates.length;
      plans.push({
        ...plan,
        target,
        ids: new Map(own.map(({ quest }, at) => [quest, plan.idsBySubject[at] ?? []])),
      });
    }
    return plans;
  }

  private async survey(plans: ServedTemplates[], quests: Quest[]): Promise<Map<number, Choice>> {
    const visibility = { classes: [], hidden: [] };
    const all = plans.flatMap(({ target, templates }) => templates.map((template) => ({ target, template })));
    const common = { visibility, limitMs: SURVEY_MS };
    const collecting = all.map(({ target, template }): Job => ({
      target,
      task: { ...common, kind: 'collect', template },
    }));
    const collected = await this.runs.run(collecting, Infinity);
    const surveys = all.flatMap(({ target, template }, at): Job | [] => {
      const seeds = collected[at]?.collected ?? [];
      return seeds.length > 0 ? { target, task: { ...common, kind: 'survey', template, seeds } } : [];
    });
    const results = await this.runs.run(surveys, Infinity);
    const surveyed = new Map(
      all.map((own, at) => {
        const result =
          results[surveys.findIndex(({ task }) => task.template === own.template)] ?? collected[at];
        return [own.template.id, { ...own, stoppedBy: result?.stoppedBy, seeds: result?.seeds ?? [] }];
      }),
    );
    for (const quest of quests)
      for (const id of plans.flatMap(({ ids }) => ids.get(quest) ?? []))
        for (const item of quest.open) this.note(item, { stoppedBy: surveyed.get(id)?.stoppedBy });
    return surveyed;
  }

  private async explore(round: Round, isFirst: boolean, keepsSteps = false): Promise<void> {
    const { effort, taskMs: limitMs } = this.budget;
    const jobs = round.map(
      ({ quest: { subject, switches }, choice: { target, template, seeds }, open, all }): Job => {
        const { dictionary, visibility } = subject;
        const task: Task = {
          ...effortFor(template, effort, isFirst),
          kind: 'explore',
          template,
          visibility,
          limitMs,
          keepsSteps,
          dictionary: { ...dictionary, examples: examplesIn(all, switches.own) },
          seeds: seeds.map(({ values }) => values),
          mutants: open.flatMap((item) => item.switch ?? []),
          switches: switches.ofFile,
          nearSwitches: [...switches.own],
          samples: open.some(runsAtLoad) ? effort / 2 : 0,
        };
        return { target, task };
      },
    );
    const found = await this.runs.run(jobs, JOB_MS);
    const results = await confirmed(this.runs, jobs, found);
    const replays = round.flatMap(({ quest, choice, open }, at) => {
      const result = results[at] ?? {};
      const leads = this.keep(choice, open, result);
      const samples = [...(result.findings ?? []), ...(result.samples ?? [])];
      const { template, target } = choice;
      const task: Task = { kind: 'replay', template, samples, limitMs, visibility: quest.subject.visibility };
      const left = open.filter(
        (item) => runsAtLoad(item) && !leads.some(({ checks }) => checks.has(item.mutant.id)),
      );
      return samples.length > 0 ? left.map((mutant) => ({ target, task, mutant, choice })) : [];
    });
    const replayed = await confirmed(this.runs, replays, await this.runs.run(replays, 0));
    for (const [at, { choice, mutant }] of replays.entries())
      this.keep(choice, [mutant], { ...replayed[at], reached: [mutant.switch ?? -1] });

    const again = round.flatMap((own, at) => {
      const open = own.open.filter((item) => hasCheck(found[at], item) && !hasCheck(results[at], item));
      return open.length > 0 && own.choice.template.steps.length > 1 && !keepsSteps ? { ...own, open } : [];
    });
    if (again.length > 0) await this.explore(again, isFirst, true);
  }

  private keep({ target, template, seeds }: Choice, open: MutantCase[], result: TaskResult): Lead[] {
    for (const item of open) this.note(item, result);
    return (result.findings ?? []).map(({ checks, ...sample }) => {
      const key = keyOf(sample.candidate);
      const known = this.leads.find((other) => other.template === template && keyOf(other.candidate) === key);
      const lead = known ?? { ...sample, target, template, seed: seeds[0]?.values, checks: new Map() };
      if (!known) this.leads.push(lead);
      for (const own of checks)
        for (const item of open) if (item.switch === own.switch) lead.checks.set(item.mutant.id, own);
      return lead;
    });
  }

  private note(item: MutantCase, { tries = 0, reached = [], stoppedBy }: TaskResult): void {
    const known = this.progress.get(item.mutant.id) ?? { tries: 0, isReached: false };
    this.progress.set(item.mutant.id, {
      tries: known.tries + tries,
      isReached: known.isReached || reached.includes(item.switch ?? -1),
      stoppedBy: known.stoppedBy ?? stoppedBy,
    });
  }
}

interface ServedTemplates {
  target: TestTarget;
  served: string;
  templates: TestTemplate[];
  ids: Map<Quest, number[]>;
}

function hasCheck({ findings = [] }: TaskResult = {}, item: MutantCase): boolean {
  return findings.some(({ checks }) => checks.some((own) => own.switch === item.switch));
}

/** A trial cannot turn such a mutant on in time. */
function runsAtLoad({ covering }: MutantCase): boolean {
  return covering.some(({ isReachedOutsideTests }) => isReachedOutsideTests);
}

/** The texts that the tests pass around. Those with which they get to these switches come first. */
function examplesIn(all: Choice[], switches: Set<number>): string[] {
  const reaches = ({ reached }: Choice['seeds'][0]): number =>
    Number(reached.some((own) => switches.has(own)));
  const seeds = all.flatMap(({ template, seeds: own }) => (template.origin === 'call' ? own : []));
  const leaves = seeds
    .toSorted((a, b) => reaches(b) - reaches(a))
    .flatMap(({ values }) => values.flatMap(leavesOf));
  return [...new Set(leaves.filter((leaf) => typeof leaf === 'string'))].slice(0, MAX_EXAMPLES);
}
