// One mutant's runs of its covering files. Several worker slots may each take some of the files.
import { isDeepStrictEqual } from 'node:util';
import type { FileBaseline } from '../baseline/baseline';
import { hasChangedTest, type CoveringFile } from '../coverage/covering-tests';
import type { MutantCase } from '../coverage/mutant-case';
import type { MutantTrace } from '../probe/core/protocol';
import { tryFile, type FileFailure, type FileOutcome, type FileTrial, type Undecided } from './file-trial';
import { traceIfUnchanged } from './no-change';

/** What the runs of a mutant's covering files showed. */
export type RunEvidence =
  | (FileFailure & { baseline: FileBaseline })
  | { kind: 'passed'; traces: Map<FileBaseline, MutantTrace> }
  /** `baseline` is the first file that did not decide. */
  | (Undecided & { baseline?: FileBaseline });

/** A kill that two warm workers could not confirm is tried in new workers. */
const WARM_TRIES = 2;

export class MutantTrial {
  private readonly traces = new Map<FileBaseline, MutantTrace>();
  private readonly outcomes = new Map<FileBaseline, Exclude<FileOutcome, FileFailure>>();
  private readonly files: FileBaseline[];
  private begun = 0;
  private hasFailed = false;

  /** `lastKillers` are the test files that last killed a mutant in the same function, latest first. */
  constructor(
    readonly item: MutantCase,
    readonly tries: number,
    lastKillers: FileBaseline[],
  ) {
    const open = item.covering.filter((file) => {
      const trace = !file.passed && traceIfUnchanged(item, file);
      if (trace) this.traces.set(file.baseline, trace);
      return !file.passed && !trace;
    });
    this.files = likelyKillersFirst(open, lastKillers).map(({ baseline }) => baseline);
  }

  /** The baseline's time for the files that no slot has begun. */
  get msLeft(): number {
    return this.hasFailed ? 0 : this.files.slice(this.begun).reduce((sum, { ms }) => sum + ms, 0);
  }

  /** Runs files until one fails or none is left. Of all calls, only the one that ends the trial returns its evidence. */
  async run(setting: Pick<FileTrial, 'slot' | 'turns' | 'strict'>): Promise<RunEvidence | undefined> {
    const { item, files, outcomes } = this;
    for (let baseline = files[this.begun]; baseline; baseline = files[this.begun]) {
      this.begun++;
      const trial = { ...setting, baseline, item, isWarm: baseline.canRunWarm && this.tries < WARM_TRIES };
      const outcome = await tryFile(trial);
      if (outcome.kind === 'passed' && outcome.run.trace)
        this.traces.set(baseline, await withoutChanceChange(trial, outcome.run.trace));
      if (this.hasFailed) return undefined;
      if (outcome.kind === 'failed') {
        this.hasFailed = true;
        return { ...outcome, baseline };
      }
      // Even if this file has not decided, a later one may kill the mutant.
      outcomes.set(baseline, outcome);
    }
    return outcomes.size === files.length ? this.evidenceWithoutFailure() : undefined;
  }

  private evidenceWithoutFailure(): RunEvidence {
    const { item, files, outcomes, traces } = this;
    for (const baseline of files) {
      const outcome = outcomes.get(baseline);
      if (outcome && outcome.kind !== 'passed') return { ...outcome, baseline };
    }
    // Some file is known to pass, so the mutant has been reached.
    if (files.length < item.covering.length) return { kind: 'passed', traces };
    const runs = [...outcomes.values()].map(({ run }) => run);
    if (runs.every(({ testsRun }) => testsRun === 0))
      return { kind: 'pending', cause: { kind: 'no-test-ran' } };
    if (!runs.some(({ executed }) => executed))
      return { kind: 'pending', cause: { kind: 'not-reached-again' } };
    return { kind: 'passed', traces };
  }
}

/** A test that uses random numbers or the clock can agree with itself twice, and still differ on the third run. */
async function withoutChanceChange(trial: FileTrial, trace: MutantTrace): Promise<MutantTrace> {
  const { changed } = trace;
  if (!changed || !trial.baseline.determinism.usesChance(changed.test)) return trace;
  const { run } = await tryFile(trial);
  return isDeepStrictEqual(run.trace?.changed, changed) ? trace : { ...trace, changed: undefined };
}

/** Files are reordered, never tests: the tests of one file may share state. */
function likelyKillersFirst(covering: CoveringFile[], lastKillers: FileBaseline[]): CoveringFile[] {
  const isUnchanged = (file: CoveringFile): number => Number(!hasChangedTest(file));
  const lastKill = ({ baseline }: CoveringFile): number =>
    lastKillers.includes(baseline) ? lastKillers.indexOf(baseline) : lastKillers.length;
  const costPerTest = ({ baseline, tests, isReachedInTest }: CoveringFile): number =>
    baseline.ms / (isReachedInTest ? Math.sqrt(tests.length) : 0.1);
  return covering.toSorted(
    (a, b) => isUnchanged(a) - isUnchanged(b) || lastKill(a) - lastKill(b) || costPerTest(a) - costPerTest(b),
  );
}
