import { isDeepStrictEqual } from 'node:util';
import { hashText } from '../probe/core/capture/print-value';
import { OUTSIDE_TESTS, type MutantJob, type RecordedTest, type Recording } from '../probe/core/protocol';

/** Knows which tests of a file saw the same values in all its unmutated runs. A test is named by its position. */
export class Determinism {
  /** What a mutant's run is compared with. */
  readonly observations: MutantJob['observations'] = {};
  private readonly varying = new Set<string>();
  private readonly tests: Map<string, RecordedTest>[];

  constructor(private readonly recordings: Recording[]) {
    this.tests = recordings.map(({ tests }) => new Map(tests.map((test) => [test.position, test])));
    const positions = new Set([OUTSIDE_TESTS, ...this.tests.flatMap((tests) => [...tests.keys()])]);
    for (const position of positions) {
      if (!this.isSameInAll((run) => this.valuesOf(position, run))) this.varying.add(position);
      else
        this.observations[position] = (recordings[0]?.observations[position] ?? []).map(
          (made) => made && [hashText(made.actual), hashText(made.expected)],
        );
    }
  }

  /** The values at a mutant's own probe count too, but only for that mutant. */
  isDeterministic(position: string, probe?: number): boolean {
    if (this.varying.has(position)) return false;
    return probe === undefined || this.isSameInAll((run) => new Map(this.countsAt(position, probe, run)));
  }

  /** The key under which the values of a test are kept. */
  logOf(position: string, run = 0): string {
    return this.tests[run]?.get(position)?.log ?? OUTSIDE_TESTS;
  }

  /** Whether it ran at the same time as another test. An assertion may then be counted for the wrong one. */
  overlaps(position: string): boolean {
    const log = this.logOf(position);
    return (
      this.recordings[0]?.tests.some((other) => other.log === log && other.position !== position) ?? false
    );
  }

  countsAt(position: string, probe: number, run = 0): [string, number][] {
    return this.recordings[run]?.sites[this.logOf(position, run)]?.counts[probe] ?? [];
  }

  usesChance(position: string): boolean {
    return this.recordings.some(({ nondeterminism }) => nondeterminism[position] !== undefined);
  }

  /** Names the likeliest reason that a test varies. Runners read the clock too, so the clock counts only inside the test. */
  chanceIn(position: string): string | undefined {
    const used = (where: string): string[] =>
      this.recordings.flatMap(({ nondeterminism }) => nondeterminism[where] ?? []);
    const isRandom = (source: string): boolean => /random/i.test(source);
    const own = used(position);
    const clock = own.find((source) => source.startsWith('Date')) ?? own[0];
    return own.find(isRandom) ?? clock ?? this.clockIn(position) ?? used(OUTSIDE_TESTS).find(isRandom);
  }

  /** `new Date()` cannot be watched without changing what `Date` is, but it shows in the values. */
  private clockIn(position: string): string | undefined {
    const [first] = this.recordings;
    const values = JSON.stringify([first?.observations[position], first?.sites[this.logOf(position)]]);
    const now = new Date();
    const marks = [now.toISOString().slice(0, 10), String(now.getTime()).slice(0, -8)];
    return new RegExp(`${marks[0]}T|\\b${marks[1]}\\d{8}\\b`).test(values) ? 'new Date()' : undefined;
  }

  private valuesOf(position: string, run: number): unknown {
    const { observations, sites } = this.recordings[run] ?? {};
    const ran = this.tests[run]?.has(position);
    return [ran, observations?.[position], sites?.[this.logOf(position, run)]?.digest];
  }

  private isSameInAll(valueIn: (run: number) => unknown): boolean {
    const first = valueIn(0);
    return this.recordings.every((_, run) => run === 0 || isDeepStrictEqual(valueIn(run), first));
  }
}
