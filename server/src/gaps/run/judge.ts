// Runs the tests on each mutant: in the warm test workers, and then in fresh runs where those could not tell.
import type { Baseline } from '../baseline/baseline';
import { setAsideTest } from '../baseline/refusals';
import { findSandbox } from '../confine/sandbox';
import type { MutantCase } from '../coverage/mutant-case';
import { concludeFresh, type FreshCase } from '../judge/conclude';
import { freshOptionsFor, judgeInFreshRuns } from '../judge/judge-in-fresh-runs';
import { judgeInWorkers } from '../judge/judge-in-workers';
import { isDetected, type Outcome, type TestResult } from '../judge/outcome';
import { flakyNotes, freshRunNotes, NOTES } from './messages';
import type { PackageRun } from './package';

export async function judge(
  { run, runner, state: { suite } }: PackageRun,
  cases: MutantCase[],
  baseline: Baseline,
  onResult: (item: MutantCase, result: TestResult) => void,
): Promise<void> {
  const { root, collector, stop } = run;
  const { signal, syntax, superseded } = run.services;
  const { slots, turns } = baseline;
  const strict = run.request.strict ?? false;
  const left = await judgeInWorkers(
    cases,
    { root, slots, turns, strict, syntax, signal, superseded },
    onResult,
  );
  for (const note of flakyNotes(root, baseline)) collector.note(note);
  if (superseded?.aborted) return;

  const onOutcome = (fresh: FreshCase, outcome: Outcome): void =>
    onResult(fresh.item, concludeFresh(fresh, outcome));
  const lacksSandbox =
    left.some(({ outcomeIfNoSandbox }) => outcomeIfNoSandbox) && !(await findSandbox(root));
  if (lacksSandbox) {
    for (const fresh of left) if (fresh.outcomeIfNoSandbox) onOutcome(fresh, fresh.outcomeIfNoSandbox);
    if (process.platform === 'linux') collector.note(NOTES.noSandbox);
  }
  const runnable = left.filter(({ outcomeIfNoSandbox }) => !(lacksSandbox && outcomeIfNoSandbox));
  if (runnable.length === 0) return;
  // Close the session first: its global setup may hold a port.
  await suite.stopRunner();
  for (const note of freshRunNotes(
    runnable.map(({ cause }) => cause),
    runner.name,
  ))
    collector.note(note);
  const context = { ...suite.context, signal: stop };
  const options = freshOptionsFor(baseline, run.workers);
  const runFresh = async (trials: FreshCase[], report: typeof onOutcome): Promise<void> => {
    for (const failure of await judgeInFreshRuns({ runner, context }, trials, options, report))
      collector.setAside(setAsideTest(root, runner, { failure, isFlaky: false }), failure.wholeError);
  };
  const open = new Map(runnable.map((fresh) => [fresh.item, fresh]));
  const narrowed = runnable.flatMap((fresh) =>
    fresh.likelyKillers ? { ...fresh, stages: [fresh.likelyKillers] } : [],
  );
  await runFresh(narrowed, (fresh, outcome) => {
    if (isDetected(outcome) && open.delete(fresh.item)) onOutcome(fresh, outcome);
  });
  await runFresh([...open.values()], onOutcome);
}
