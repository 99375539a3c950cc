import {
  closesGap,
  isGap,
  type GapEvent,
  type JudgedMutant,
  type JudgedText,
  type StoredResult,
} from '../../gaps';

type Planned = Extract<GapEvent, { kind: 'planned' }>;

/** The verdicts on one file in a run that is still going. */
export class RunningFile implements JudgedText {
  readonly file: string;
  readonly source: string;
  readonly mutants: JudgedMutant[];
  readonly symbols: Set<string>;
  private readonly indexes: Map<string, number>;
  private rest?: { stored: StoredResult[]; results: StoredResult[] };

  /** Each gap in `stored` stays in sight until it has a new verdict. */
  constructor(
    { file, source, mutants }: Planned,
    stored: readonly JudgedText[],
    public isShown: boolean,
  ) {
    const gaps = new Map(
      stored.flatMap((result) => result.mutants.filter(isGap)).map((gap) => [gap.id, gap]),
    );
    this.file = file;
    this.source = source;
    this.mutants = mutants.map((mutant) => ({
      ...(gaps.get(mutant.id) ?? { status: 'Pending', coveredBy: [] }),
      ...mutant,
      stale: { kind: 'waiting' },
    }));
    this.symbols = new Set(mutants.map(({ symbol }) => symbol));
    this.indexes = new Map(mutants.map(({ id }, index) => [id, index]));
  }

  /** With the stored results of the functions that the run does not judge. */
  withRestOf(stored: StoredResult[]): (RunningFile | StoredResult)[] {
    // The same objects each time, since what is found out about a result is cached by its identity.
    if (this.rest?.stored !== stored) {
      const isOther = ({ symbol }: JudgedMutant): boolean => !this.symbols.has(symbol);
      this.rest = {
        stored,
        results: stored.map((result) => ({ ...result, mutants: result.mutants.filter(isOther) })),
      };
    }
    return [this, ...this.rest.results];
  }

  /** Returns whether the verdict closes a gap. */
  record(mutant: JudgedMutant): boolean {
    const index = this.indexes.get(mutant.id) ?? this.mutants.length;
    const earlier = this.mutants[index];
    this.mutants[index] = mutant;
    this.isShown = true;
    return earlier?.stale?.kind === 'waiting' && isGap(earlier) && closesGap(mutant);
  }
}
