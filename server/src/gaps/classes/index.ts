import { digest } from '../../text';
import type { Gap } from '../model';
import { agreementOnlyKill } from './agreement-only-kill';
import { branchNeverTaken } from './branch-never-taken';
import { crashed } from './crashed';
import { deadCode } from './dead-code';
import { doesNotApply } from './does-not-apply';
import { frameworkError } from './framework-error';
import type { Explanation, GapClass, GapCandidate } from './gap-class';
import { indeterminate } from './indeterminate';
import { notDistinguished } from './not-distinguished';
import { notInfected } from './not-infected';
import { notJudged } from './not-judged';
import { notObserved } from './not-observed';
import { sentence } from './phrases';
import { randomOnlyKill } from './random-only-kill';
import { unreached } from './unreached';
import { unregisteredKill } from './unregistered-kill';

/** A gap gets the first class in this list that applies. */
export const CLASSES: readonly GapClass[] = [
  unreached,
  indeterminate,
  notJudged,
  deadCode,
  branchNeverTaken,
  notInfected,
  notDistinguished,
  notObserved,
  crashed,
  frameworkError,
  randomOnlyKill,
  agreementOnlyKill,
  unregisteredKill,
  doesNotApply,
];

export function classNamed(name: string): GapClass | undefined {
  return CLASSES.find((other) => other.name === name);
}

export function classify(subject: GapCandidate): Gap | undefined {
  for (const gapClass of CLASSES) {
    const explanation = gapClass.explain(subject);
    if (explanation) return gapOf(subject, gapClass.name, explanation);
  }
  return undefined;
}

function gapOf({ mutant, facts, key }: GapCandidate, name: string, explanation: Explanation): Gap {
  const {
    seen,
    step,
    inFull = sentence(step),
    evidence,
    cause = facts.family,
    stake = facts.stake,
  } = explanation;
  const needsCast = stake === 'mistyped-input' && !facts.proof && !facts.isUnused;
  return {
    class: name,
    directive: `${seen} ${inFull}${needsCast ? ' The types rule that input out, so the test needs a cast.' : ''}`,
    step: needsCast ? `${step}, with a cast` : step,
    evidence,
    minor: facts.minor,
    stake,
    cause:
      cause === undefined
        ? mutant.id
        : digest(`${mutant.file} ${mutant.symbol} ${name} ${cause}`).slice(0, 12),
    removedBy: facts.removedBy.length > 0 ? facts.removedBy : undefined,
    key,
  };
}
