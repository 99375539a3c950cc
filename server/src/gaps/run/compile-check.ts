import { applyEdits } from '../../text';
import type { Mutant } from '../model';

interface CompilerError {
  code: number;
  message: string;
}

/** The errors that the project's compiler finds in a file with this text. Nothing is written. */
export type CompilerErrors = (file: string, text: string) => Promise<CompilerError[]>;

/** A forced condition stands for any wrong one, most of which would compile. */
const NEVER_CHECKED = new Set(['condition', 'loop']);

/** Unused names, labels, operands and suppressions, and unreachable code: whoever made the mistake would remove those too. */
const LEFT_OVER_CODE = new Set([2578, 2695, 6133, 6138, 6192, 6196, 6198, 6199, 6205, 7027, 7028]);

/** Finds the survivors that the compiler would reject, one at a time. One that it cannot answer for stays a survivor. */
export class CompileCheck {
  private readonly unmutated = new Map<string, CompilerError[]>();
  private hasFailed = false;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly errorsIn: CompilerErrors,
    private readonly onFailure: (failure: unknown) => void,
  ) {}

  /** Calls back with the new error, if there is one; with nothing if the compiler gave no answer. */
  add(mutant: Mutant, source: string, onAnswer: (answer?: { error?: string }) => void): void {
    this.queue = this.queue.then(async () => {
      const answer = await this.newError(mutant, source).then(
        (error) => ({ error: error && `TS${error.code}: ${error.message}` }),
        (failure: unknown) => this.note(failure),
      );
      onAnswer(answer);
    });
  }

  async done(): Promise<void> {
    await this.queue;
  }

  private async newError(
    { file, operator, span, replacement }: Mutant,
    source: string,
  ): Promise<CompilerError | undefined> {
    if (NEVER_CHECKED.has(operator)) return undefined;
    const known = this.unmutated.get(file) ?? (await this.errorsIn(file, source));
    this.unmutated.set(file, known);
    const errors = await this.errorsIn(file, applyEdits(source, [{ ...span, text: replacement }]));
    // By count, as a mutant can change the wording of an error that was there before.
    const countIn = (list: CompilerError[], code: number): number =>
      list.filter((other) => other.code === code).length;
    const added = errors.filter(
      ({ code }) => !LEFT_OVER_CODE.has(code) && countIn(errors, code) > countIn(known, code),
    );
    return added.find(({ message }) => !known.some((other) => other.message === message)) ?? added[0];
  }

  private note(failure: unknown): undefined {
    if (!this.hasFailed) this.onFailure(failure);
    this.hasFailed = true;
  }
}
