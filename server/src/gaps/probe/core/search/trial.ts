// One run of one candidate, as the code of its template sees it.
import { attempt } from '../attempt';
import { isObject } from '../intercept';
import type { Candidate, Outcome, Result, Task } from './protocol';
import { callsOf, mocksIn, snapshot, type SnapshotOptions } from './snapshot';
import { build, is } from './values';

type Getters = Record<string, () => unknown>;

/** A template as the served test file has it, compiled by the project's runner and in the scope of its tests. */
export interface TemplateCode {
  realm: typeof globalThis;
  /** What brings the state back to that at the start of a test: the `afterEach` and the `beforeEach` hooks. */
  hooks: (() => unknown)[];
  names: Getters;
  run(trial: TrialApi): unknown;
}

export interface TrialApi {
  locals(names: Getters): void;
  /** Whether this step is to run. */
  at(step: number): boolean;
  hole(index: number, asWritten?: () => unknown): unknown;
  saw(value: unknown): void;
  threw(error: unknown): void;
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return isObject(value) && typeof attempt(() => value.then) === 'function';
}

export class Trial implements TrialApi {
  readonly promises: Promise<unknown>[] = [];
  private readonly outcome: Outcome = {};
  private readonly options: SnapshotOptions;
  private names: Getters;
  private step = 0;

  constructor(
    private readonly task: Task,
    private readonly code: TemplateCode,
    private readonly candidate: Candidate,
    volatile: string[],
  ) {
    this.names = code.names;
    const nameOf = (value: object): string | undefined =>
      Object.keys(this.names).find((name) => this.read(name) === value);
    this.options = { ...task.visibility, volatile, nameOf, earlierCalls: new Map() };
  }

  begin(): unknown {
    for (const name of this.task.template.watched)
      for (const [, mock] of mocksIn(this.read(name), this.options.hidden))
        this.options.earlierCalls.set(mock, callsOf(mock)?.calls.length ?? 0);
    return this.code.run(this);
  }

  locals(names: Getters): void {
    this.names = { ...this.names, ...names };
  }

  at(step: number): boolean {
    this.step = step;
    return !this.candidate.omitted.includes(step);
  }

  hole(index: number, asWritten?: () => unknown): unknown {
    const { values, changed } = this.candidate;
    if (asWritten && !changed.includes(index)) return asWritten();
    return build(values[index] ?? null, this.code.realm, (name) => this.read(name));
  }

  saw(value: unknown): void {
    const subject = `#${this.step}`;
    const note = (own: unknown, flags?: Omit<Result, 'value'>): void => {
      this.outcome[subject] = { value: snapshot(own, this.options), ...flags };
    };
    if (!isThenable(value)) note(value);
    else
      this.promises.push(
        Promise.resolve(value).then(
          (result) => note(result, { isPromised: true }),
          (error: unknown) => note(error, { isPromised: true, isThrown: true }),
        ),
      );
  }

  threw(error: unknown): void {
    this.outcome[`#${this.step}`] = { value: snapshot(error, this.options), isThrown: true };
  }

  finish(): Outcome {
    const { steps, watched } = this.task.template;
    const locals = steps.flatMap(({ declares }, at) => (this.candidate.omitted.includes(at) ? [] : declares));
    for (const name of [...locals, ...watched]) {
      const own = this.read(name);
      for (const [path, mock] of mocksIn(own, this.options.hidden))
        this.outcome[[name, ...path].join('.')] = { value: snapshot(mock, this.options) };
      if (typeof own === 'function') continue;
      const value = snapshot(own, this.options);
      const isForeign = is(value, 'instance') && !this.options.classes.includes(value.name);
      if (locals.includes(name) || !isForeign) this.outcome[name] = { value };
    }
    return this.outcome;
  }

  private read(name: string): unknown {
    return attempt(() => this.names[name]?.());
  }
}
