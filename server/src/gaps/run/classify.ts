// Makes a verdict of what the tests did, with the class and the advice of a gap.
import { classify } from '../classes';
import { equivalentReason } from '../classes/equivalent';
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

/** A survivor that does not compile is no gap: the compiler guards that code. Nor is one that changes nothing. */
export function classifyResult(
  root: string,
  { mutant, facts, key, erases }: RunnableMutant,
  result: TestResult,
  compileError?: string,
): JudgedMutant {
  const verdict = verdictOf(root, result);
  if (compileError !== undefined)
    return { ...mutant, ...verdict, status: 'CompileError', reason: compileError };
  // The tests have run all the same, and outrank a proof: one of them may ignore the types.
  const isMissed = verdict.status === 'Survived' || verdict.status === 'NoCoverage';
  const mayBeSame = isMissed && !erases && !result.findings?.measured?.observation;
  if (mayBeSame && facts.equivalence && !facts.proof)
    return { ...mutant, ...verdict, status: 'Ignored', reason: equivalentReason(facts.equivalence) };
  const gap = classify({ mutant, facts, key, status: verdict.status, ...result.findings });
  const witness = result.search?.witness;
  return { ...mutant, ...verdict, gap: gap && witness ? { ...gap, witness } : gap };
}
