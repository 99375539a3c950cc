import type { MutantCase } from '../coverage/mutant-case';
import { SessionEnded } from '../runners/runner';
import { shareOut } from '../scheduling/turns';
import { conclude, freshCase, type FreshCase } from './conclude';
import { KillExaminer, type ExaminerOptions, type Kill } from './kill-examiner';
import { runMutants, type QueueOptions } from './mutant-queue';
import type { RunEvidence } from './mutant-trial';
import type { TestResult } from './outcome';

export interface JudgeOptions extends QueueOptions, ExaminerOptions {
  /** The user has stopped the run. */
  signal: AbortSignal;
}

/**
 * Judges mutants in the test workers, and returns those that need a fresh run. With `strict`, `onResult` is called a
 * second time for each kill, once that has been examined.
 */
export async function judgeInWorkers(
  cases: MutantCase[],
  options: JudgeOptions,
  onResult: (item: MutantCase, result: TestResult) => void,
): Promise<FreshCase[]> {
  const waiting = new Set(cases);
  const fresh: FreshCase[] = [];
  const kills: (Kill & { result: TestResult })[] = [];
  const onEvidence = (item: MutantCase, evidence?: RunEvidence): void => {
    waiting.delete(item);
    const result = conclude(options.root, item, evidence);
    if ('cause' in result) return void fresh.push(result);
    if (options.strict && evidence?.kind === 'failed' && result.outcome.status === 'Killed')
      kills.push({ ...evidence, item, result });
    return onResult(item, result);
  };

  for (const item of cases) {
    const cause = { kind: 'left-as-written', file: item.mutant.file } as const;
    if (item.covering.length === 0) onEvidence(item);
    else if (item.isMarkerOnly) onEvidence(item, { kind: 'needs-fresh-run', cause });
  }
  try {
    await runMutants([...waiting], options, onEvidence);
    const examiner = new KillExaminer(options);
    await shareOut(options.slots, kills, async (slot, kill) => {
      if (options.superseded?.aborted) return;
      const failures = await examiner.failuresIfWeak(slot, kill);
      onResult(kill.item, { ...kill.result, findings: { failures }, isExamined: true });
    });
  } catch (error) {
    if (!(error instanceof SessionEnded) || options.signal.aborted) throw error;
    for (const item of waiting) fresh.push(freshCase(item, { cause: { kind: 'runner-died' } }));
  }
  return fresh;
}
