// With --verify or --mutant, checks each result of the test workers against a fresh run of the test command.
import path from 'node:path';
import type { Baseline } from '../baseline/baseline';
import type { MutantCase } from '../coverage/mutant-case';
import { freshOptionsFor, judgeInFreshRuns } from '../judge/judge-in-fresh-runs';
import { isDetected, type Outcome, type TestResult } from '../judge/outcome';
import { withScratch } from '../scratch';
import { verdictOf } from './classify';
import type { PackageRun } from './package';

export async function verify(pkg: PackageRun, cases: MutantCase[], baseline: Baseline): Promise<void> {
  const { run, runner, results } = pkg;
  const { root, request, collector } = run;
  const { suite } = pkg.state;
  if (!request.verify && request.mutantId === undefined) return;
  await results.shown();
  await suite.stopRunner();
  const trials = cases.flatMap((item) => {
    const result = results.latest.get(item.mutant.id);
    if (result?.ranIn !== 'worker' || result.outcome.status === 'Pending') return [];
    const killer = 'killedBy' in result.outcome ? result.outcome.killedBy : undefined;
    // A gap must pass the whole suite. For a kill, one failing file is proof.
    const stages = killer ? [[path.join(root, killer.file)], undefined] : [undefined];
    return {
      item,
      result,
      mutant: item.mutant,
      source: item.plan.source,
      stages,
      isKnownKill: isDetected(result.outcome),
    };
  });

  const verification = (collector.verification ??= { checked: 0, disagreements: [] });
  const total = verification.checked + trials.length;
  run.services.emit({ kind: 'progress', phase: 'verify', done: verification.checked, total });
  const { workers, failing } = freshOptionsFor(baseline, run.workers);
  await withScratch((scratch) => {
    const context = { ...suite.context, scratch, signal: run.stop };
    return judgeInFreshRuns(
      { runner, context },
      trials,
      { workers, failing },
      ({ item, result }, outcome) => {
        if (!agrees(result.outcome, outcome)) {
          const fresh: TestResult = { outcome, ranIn: 'fresh run', coveredBy: result.coveredBy };
          const mutant = collector.verdictOf(item.mutant);
          verification.disagreements.push({ mutant, plain: verdictOf(root, fresh) });
          // The test command defines the verdict.
          results.add(item, fresh);
        }
        run.services.emit({ kind: 'progress', phase: 'verify', done: ++verification.checked, total });
      },
    );
  });
}

export function agrees(inWorker: Outcome, fresh: Outcome): boolean {
  // No mutant can be served in a file that no test loads.
  if (fresh.status === 'Pending')
    return inWorker.status === 'NoCoverage' && fresh.cause.kind === 'not-served';
  return isDetected(fresh) === isDetected(inWorker);
}
