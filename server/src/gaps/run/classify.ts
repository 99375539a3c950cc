// Makes a verdict of what the tests did, with the class and the advice of a gap.
import { classify } from '../classes';
import type { TestResult } from '../judge/outcome';
import type { JudgedMutant, Verdict } from '../model';
import type { RunnableMutant } from '../plan/plan-file';
import { pendingReason } from './messages';

export function verdictOf(root: string, { outcome, coveredBy }: TestResult): Verdict {
  const { status } = outcome;
  if ('cause' in outcome) return { status, reason: pendingReason(root, outcome.cause), coveredBy };
  if ('message' in outcome) return { status, reason: outcome.message, killedBy: outcome.killedBy, coveredBy };
  return { status, coveredBy };
}

/** A survivor that does not compile is no gap: the compiler guards that code. */
export function classifyResult(
  root: string,
  { mutant, facts }: RunnableMutant,
  result: TestResult,
  compileError?: string,
): JudgedMutant {
  const verdict = verdictOf(root, result);
  if (compileError !== undefined)
    return { ...mutant, ...verdict, status: 'CompileError', reason: compileError };
  return {
    ...mutant,
    ...verdict,
    gap: classify({ mutant, facts, status: verdict.status, ...result.findings }),
  };
}
