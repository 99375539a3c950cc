// Looks for the candidates of one template on which the code and its mutants differ.
import type { ProbeLog } from '../switchboard';
import { BehaviourLog } from './behaviour-log';
import { generate, type Material } from './generate';
import { placesIn } from './places';
import type {
  Candidate,
  Check,
  Exploration,
  Finding,
  Outcome,
  Sample,
  TaskResult,
  Template,
  Value,
} from './protocol';
import { Random } from './random';
import { Readability } from './readability';
import { alternativesTo, withFewerSteps } from './shrink';
import type { Trials } from './trials';
import { fieldsIn, isLiteral, keyOf, leavesOf } from './values';
import { plainChanges, steered, varied, type Operands } from './vary';

/** After a mutant's first witness, this share of the tries may give a simpler one. */
const PATIENCE = 0.25;
const MAX_SHRINKS = 300;
const MAX_STEERED = 60;
const GENERATED_SEEDS = 8;
const MAX_PLAIN_CHANGES = 60;

interface Attempt {
  candidate: Candidate;
  /** How many changes lie between it and a seed. */
  edits: number;
}

interface Witness extends Attempt, Sample {
  check: Check;
  /** Of the candidate and the check together. */
  score: number;
  foundAt: number;
}

/** A candidate that has run with no mutant on. */
interface Tried extends Attempt {
  outcome: Outcome;
  reached: number[];
  steady(): Promise<Outcome>;
}

/**
 * The order of the candidates depends on the code and the seeds alone. So the witness of one mutant is the same
 * whichever others are searched with it.
 */
export class Explorer {
  private readonly material: Material;
  private readonly readability: Readability;
  private readonly switches: Set<number>;
  private readonly nearSwitches: Set<number>;
  private readonly waiting: Attempt[] = [];
  /** The seeds, and each candidate that was the first to make the code do something. */
  private readonly corpus: Attempt[] = [];
  private readonly known = new Set<string>();
  private readonly behaviours = new Set<string>();
  private readonly witnesses = new Map<number, Witness>();
  private readonly reached = new Set<number>();
  private readonly samples: (Tried & { isNew: boolean })[] = [];
  private tries = 0;

  constructor(
    private readonly template: Template,
    private readonly task: Exploration,
    private readonly trials: Trials,
  ) {
    const { dictionary, seeds } = task;
    const leaves = seeds.flat().flatMap(leavesOf);
    this.material = {
      ...dictionary,
      strings: [...new Set([...dictionary.strings, ...leaves.filter((leaf) => typeof leaf === 'string')])],
      numbers: [...new Set([...dictionary.numbers, ...leaves.filter((leaf) => typeof leaf === 'number')])],
      fields: seeds
        .flat()
        .flatMap(fieldsIn)
        .filter(([, value]) => isLiteral(value)),
      random: new Random(),
    };
    this.readability = new Readability(template, seeds, dictionary);
    this.switches = new Set(task.switches);
    this.nearSwitches = new Set(task.nearSwitches);
  }

  async explore(): Promise<TaskResult> {
    const { task, trials } = this;
    const seeds = this.seeds();
    const places = seeds
      .slice(0, 2)
      .flatMap(({ candidate }) => placesIn(candidate, this.template.holes, this.material.objects));
    const changes = places.flatMap((place) => plainChanges(place, this.material)).slice(0, MAX_PLAIN_CHANGES);
    this.waiting.push(...seeds, ...changes.map((candidate) => ({ candidate, edits: 1 })));
    // Where the holes allow few values, most attempts are repeats.
    for (let turn = 0; turn < 5 * task.tries && this.tries < task.tries && !this.isDone; turn++) {
      // After the first stretch, every other candidate is a random one, as steering can go on for ever.
      const isSteered = this.tries < task.tries / 4 || turn % 2 === 0 || this.corpus.length === 0;
      const attempt = (isSteered ? this.waiting.shift() : undefined) ?? this.variation();
      if (attempt && !this.known.has(keyOf(attempt.candidate))) await this.try(attempt);
      if (trials.isOver) break;
    }
    for (const [mutant, witness] of this.witnesses)
      this.witnesses.set(mutant, await this.shrunk(mutant, witness));
    return {
      findings: await this.findings(),
      samples: await this.steadySamples(),
      reached: [...this.reached],
      tries: this.tries,
      stoppedBy: trials.stoppedBy,
    };
  }

  private get isDone(): boolean {
    return this.task.samples === 0 && !this.task.mutants.some((mutant) => this.isOpen(mutant));
  }

  private isOpen(mutant: number): boolean {
    const witness = this.witnesses.get(mutant);
    return !witness || this.tries < witness.foundAt + (this.task.isCostly ? 0 : PATIENCE * this.task.tries);
  }

  private seeds(): Attempt[] {
    const { holes } = this.template;
    const changed = [...holes.keys()].filter((at) => holes[at]?.needsValue);
    const made = Array.from({ length: this.task.seeds.length > 0 ? 0 : GENERATED_SEEDS }, () =>
      holes.map(({ shape, name }) => generate(shape, name, this.material)),
    ).filter((values): values is Value[] => !values.includes(undefined));
    return [...this.task.seeds, ...made]
      .map((values) => ({ candidate: { values, changed, omitted: [] }, edits: 0 }))
      .toSorted((a, b) => this.readability.costOf(a.candidate) - this.readability.costOf(b.candidate));
  }

  /** Single changes come first, as they make the best tests. */
  private variation(): Attempt | undefined {
    const { random, objects } = this.material;
    let attempt = random.oneIn(2) ? random.pickEarly(this.corpus) : random.pick(this.corpus);
    const most = this.task.isCostly ? 2 : Math.min(1 + Math.floor(this.tries / 300), 4);
    for (let left = 1 + random.below(most); attempt && left > 0; left--) {
      const { candidate, edits } = attempt;
      const place = random.pick(placesIn(candidate, this.template.holes, objects));
      const other = random.oneIn(12)
        ? random.pick(withFewerSteps(this.template, candidate))
        : place && varied(place, this.material);
      if (other) attempt = { candidate: other, edits: edits + 1 };
    }
    return attempt;
  }

  private async try(attempt: Attempt): Promise<void> {
    this.known.add(keyOf(attempt.candidate));
    this.tries++;
    const log = new BehaviourLog(this.switches, this.nearSwitches);
    const tried = await this.run(attempt, log);
    if (!tried) {
      // A generated seed may be one change away from what the code takes.
      if (attempt.edits === 0) this.corpus.push(attempt);
      return;
    }
    const reached = tried.reached.filter((number) => this.switches.has(number));
    const isNew = this.note([...reached.map(String), ...log.behaviours]);
    if (isNew || attempt.edits === 0)
      this.keep(attempt, isNew ? [...log.compared.near, ...log.compared.far] : []);
    if (this.task.isCostly && !this.note([keyOf(tried.outcome)]) && !isNew) return;
    if (this.task.samples > 0) this.samples.push({ ...tried, isNew });
    for (const mutant of this.task.mutants) {
      if (!reached.includes(mutant)) continue;
      this.reached.add(mutant);
      const known = this.witnesses.get(mutant);
      if (known && !(this.isOpen(mutant) && this.readability.costOf(attempt.candidate) < known.score))
        continue;
      const witness = await this.witness(tried, mutant, known?.foundAt ?? this.tries);
      if (witness && witness.score < (known?.score ?? Infinity)) this.witnesses.set(mutant, witness);
    }
  }

  /** Whether any of them is new. */
  private note(behaviours: string[]): boolean {
    const { size } = this.behaviours;
    for (const behaviour of behaviours) this.behaviours.add(behaviour);
    return this.behaviours.size > size;
  }

  private keep({ candidate, edits }: Attempt, compared: Operands[]): void {
    this.corpus.push({ candidate, edits });
    const places = placesIn(candidate, this.template.holes, this.material.objects);
    const next = compared.flatMap((operands) => steered(places, operands)).slice(0, MAX_STEERED);
    // A new path may show only with another flag set.
    const flags = edits > 0 ? places.filter(({ value }) => typeof value === 'boolean') : [];
    const flipped = flags.flatMap((place) => plainChanges(place, this.material));
    this.waiting.push(...[...flipped, ...next].map((other) => ({ candidate: other, edits: edits + 1 })));
  }

  private async run(attempt: Attempt, log?: ProbeLog): Promise<Tried | undefined> {
    const { candidate } = attempt;
    if (this.task.keepsSteps && candidate.omitted.length > 0) return undefined;
    const { outcome, reached } = await this.trials.original(candidate, log);
    let steady: Promise<Outcome> | undefined;
    return (
      outcome && {
        ...attempt,
        outcome,
        reached,
        steady: () => (steady ??= this.trials.steady([{ candidate, outcome }]).then(([own = {}]) => own)),
      }
    );
  }

  private async witness(tried: Tried, mutant: number, foundAt: number): Promise<Witness | undefined> {
    const { candidate, edits } = tried;
    const check = await this.trials.check(candidate, mutant, tried.outcome, () => tried.steady());
    if (!check) return undefined;
    const cost = this.readability.costOf(candidate);
    const score = cost + this.readability.costOfCheck(check);
    return { candidate, edits, cost, check, score, foundAt, outcome: await tried.steady() };
  }

  private async shrunk(mutant: number, first: Witness): Promise<Witness> {
    const seen = new Set<string>();
    const simplerThan = ({ candidate, cost }: Witness): Candidate[] =>
      alternativesTo(candidate, this.template, this.task.seeds, this.material.objects)
        .map((other) => ({ other, cost: this.readability.costOf(other) }))
        .filter((own) => own.cost < cost && !seen.has(keyOf(own.other)))
        .toSorted((a, b) => a.cost - b.cost)
        .map(({ other }) => other);
    let best = first;
    let others = simplerThan(best);
    for (
      let left = this.task.isCostly ? MAX_SHRINKS / 10 : MAX_SHRINKS;
      left > 0 && !this.trials.isOver;
      left--
    ) {
      const candidate = others.shift();
      if (!candidate) break;
      seen.add(keyOf(candidate));
      const tried = await this.run({ candidate, edits: first.edits });
      const witness = tried?.reached.includes(mutant) && (await this.witness(tried, mutant, 0));
      if (!witness || witness.score >= best.score) continue;
      best = witness;
      others = simplerThan(best);
    }
    return best;
  }

  /** Each witness is tried on the other mutants too, so that one test can close several gaps. */
  private async findings(): Promise<Finding[]> {
    const findings = new Map<string, Finding>();
    for (const witness of this.witnesses.values()) {
      const { candidate, outcome, cost } = witness;
      if (findings.has(keyOf(candidate))) continue;
      const checks: Finding['checks'] = [];
      for (const [mutant, own] of this.witnesses) {
        const isOwn = keyOf(own.candidate) === keyOf(candidate);
        const isSkipped = isOwn || this.trials.isOver;
        const check = isSkipped
          ? undefined
          : await this.trials.check(candidate, mutant, outcome, async () => outcome);
        if (isOwn) checks.push({ switch: mutant, check: own.check, isOwn });
        else if (check && check.rank <= own.check.rank) checks.push({ switch: mutant, check, isOwn });
      }
      findings.set(keyOf(candidate), { candidate, outcome, cost, checks });
    }
    return [...findings.values()];
  }

  /** The simplest first. */
  private async steadySamples(): Promise<Sample[]> {
    const chosen = this.samples
      .toSorted((a, b) => Number(b.isNew) - Number(a.isNew))
      .slice(0, this.task.samples);
    for (const { candidate, edits } of chosen.filter(({ isNew }) => isNew))
      for (const shorter of withFewerSteps(this.template, candidate)) {
        const tried = this.trials.isOver ? undefined : await this.run({ candidate: shorter, edits });
        if (tried) chosen.push({ ...tried, isNew: false });
      }
    const sorted = chosen
      .map((tried) => ({ ...tried, cost: this.readability.costOf(tried.candidate) }))
      .toSorted((a, b) => a.cost - b.cost);
    const outcomes = await this.trials.steady(sorted);
    return sorted.map(({ candidate, cost }, at) => ({ candidate, cost, outcome: outcomes[at] ?? {} }));
  }
}
