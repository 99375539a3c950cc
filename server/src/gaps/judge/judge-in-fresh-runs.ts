// Judges by the project's own test command, which shares nothing with the test workers.
import { failingTestsIn, type Baseline } from '../baseline/baseline';
import { BASELINE_LIMIT_MS } from '../runners/runner';
import { freshBaseline, type Suite } from '../baseline/fresh-baseline';
import { findSandbox } from '../confine/sandbox';
import { effectsOf, usesServer } from '../probe/core/effects';
import type { Failure } from '../probe/core/protocol';
import { isProjectFile } from '../probe/node/paths';
import { shareOut } from '../scheduling/turns';
import { FreshTrials, type FreshOptions, type FreshTrial } from './fresh-trials';
import { isPossibleInSandbox, type Outcome } from './outcome';

/** How the fresh runs of a package can be sped up, as far as its baseline shows. */
export function freshOptionsFor(baseline: Baseline, workers: number): FreshOptions {
  const { files, freshOnly, mainProcess, session } = baseline;
  // A fresh run may take in test files that have not run yet, and those may share anything.
  const sharesNothing =
    files.length === session.testFiles.length &&
    freshOnly.length === 0 &&
    mainProcess.loaded.length === 0 &&
    !files.some((file) => file.isExclusive);
  return {
    failing: failingTestsIn(baseline).map(({ failure }) => failure),
    workers: sharesNothing ? workers : 1,
    // A test file that shares state with others proves nothing when it runs alone.
    triesLastKiller: !session.testFiles.some(({ members = [] }) => members.length > 1),
  };
}

/**
 * Runs each mutant on the real machine. One that would change the disk there runs in a sandbox. Returns the tests that
 * fail with no mutant.
 */
export async function judgeInFreshRuns<Trial extends FreshTrial>(
  suite: Suite,
  trials: Trial[],
  options: FreshOptions,
  onOutcome: (trial: Trial, outcome: Outcome) => void,
): Promise<Failure[]> {
  const { runner, context } = suite;
  let { failing = [] } = options;
  const jobs = Array.from({ length: options.workers });
  /** Each with its outcome if the sandbox cannot give one. */
  const forSandbox = new Map(
    trials.flatMap((trial) => (trial.outcomeIfNoSandbox ? [[trial, trial.outcomeIfNoSandbox]] : [])),
  );
  const real = trials.filter((trial) => !forSandbox.has(trial));
  if (real.length > 0) {
    const files = filesOf(real);
    const baseline = await freshBaseline(suite, files, failing);
    failing = baseline.failures ?? [];
    const judge = new FreshTrials({ ...options, failing, runner, context, files, baseline });
    await shareOut(jobs, real, async (_, trial) => {
      const outcome = await judge.run(trial);
      if (
        outcome?.status === 'Pending' &&
        outcome.cause.kind === 'blocked' &&
        isPossibleInSandbox(outcome.cause.action)
      )
        forSandbox.set(trial, outcome);
      else if (outcome) onOutcome(trial, outcome);
    });
    // A program that the tests start may have built the last mutant. This run builds the real code again, and shows
    // that no kill was due to such a build.
    const startsPrograms = effectsOf(baseline.effects, 'started').some(({ isUnguarded }) => isUnguarded);
    if (startsPrograms && baseline.written.some((file) => isProjectFile(context.root, file)))
      await freshBaseline(suite, files, failing);
  }
  if (forSandbox.size === 0) return failing;

  const sandbox = await findSandbox(context.root);
  const files = filesOf([...forSandbox.keys()]);
  const baseline =
    sandbox &&
    (await runner.runFresh(context, {
      served: {},
      files,
      sandbox,
      setAside: failing,
      limitMs: BASELINE_LIMIT_MS,
    }));
  // The tests may need something that the sandbox hides.
  const isUsable = baseline && !baseline.failure && !usesServer(baseline.effects);
  const judge = isUsable
    ? new FreshTrials({ ...options, failing, runner, context, files, baseline, sandbox })
    : undefined;
  await shareOut(jobs, [...forSandbox], async (_, [trial, otherwise]) => {
    const outcome = await judge?.run(trial);
    const isBlocked = outcome?.status === 'Pending' && outcome.cause.kind === 'blocked';
    onOutcome(trial, outcome && !isBlocked ? outcome : otherwise);
  });
  return failing;
}

function filesOf(trials: FreshTrial[]): string[] | undefined {
  const stages = trials.flatMap((trial) => trial.stages);
  return stages.includes(undefined) ? undefined : [...new Set(stages.flatMap((stage) => stage ?? []))];
}
