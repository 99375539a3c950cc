import path from 'node:path';
import type { Disagreement, JudgedMutant } from '../model';
import type { RunnerContext, TestRunner } from '../runners/runner';
import { judgePlainly } from '../judge/judge-in-fresh-runs';
import { isDetected, NOT_SERVED } from '../judge/outcome';

export interface VerifyJob {
  runner: TestRunner;
  context: RunnerContext;
  workers: number;
  verdicts: { mutant: JudgedMutant; source: string }[];
  onChecked(disagreement: Disagreement | undefined): void;
}

/** Checks verdicts against the plain command. A gap must pass the whole suite; for a kill, one failing file is proof. */
export async function verify({ runner, context, workers, verdicts, ...job }: VerifyJob): Promise<void> {
  if (verdicts.length === 0) return;
  const cases = verdicts.map(({ mutant, source }) => ({
    mutant,
    source,
    isKnownKill: isDetected(mutant),
    stages: mutant.killedBy ? [[path.join(context.root, mutant.killedBy.file)], undefined] : [undefined],
  }));
  await judgePlainly(runner, context, cases, {
    workers,
    onRuling({ mutant }, ruling) {
      const unloaded = mutant.status === 'NoCoverage' && ruling === NOT_SERVED;
      const agrees = unloaded || (ruling.status !== 'Pending' && isDetected(ruling) === isDetected(mutant));
      job.onChecked(agrees ? undefined : { mutant, plain: { ...ruling, coveredBy: mutant.coveredBy } });
    },
  });
}
