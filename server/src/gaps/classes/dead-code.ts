import { quote } from '../../text';
import type { Proof } from '../facts/proofs';
import type { GapClass } from './gap-class';
import { theChange } from './phrases';

export const deadCode: GapClass = {
  name: 'dead-code',
  legend: 'it is proven that no input tells the mutant apart',
  worth: 3,
  isUntakenBranch: true,
  explain({ status, mutant, facts: { proof } }) {
    if (status !== 'Survived' || !proof) return undefined;
    const [because, edit] = describe(proof);
    return {
      seen: `No input can tell ${theChange(mutant)} apart, as ${because}.`,
      step: edit,
      inFull: `The code is redundant: ${edit}.`,
      evidence: { proof: because },
    };
  },
};

function describe(proof: Proof): [because: string, edit: string] {
  const code = quote(proof.code);
  switch (proof.kind) {
    case 'repeated-operand':
      return [`both operands are ${code}`, `remove the second ${code}`];
    case 'same-branches':
      return ['both branches do the same', `remove the check of ${code}`];
    case 'decided-condition':
      return [
        `${code} is always ${proof.outcome} after the check of ${proof.checks.map(quote).join(' and ')}`,
        `remove the check of ${code}, and the branch that it never takes`,
      ];
    case 'minus-one':
      return ['to multiply and to divide by `-1` is the same', `write it as a minus before ${code}`];
    case 'neutral-number':
      return [
        `${quote(proof.operation)} does nothing but make ${code} ${proof.isShift ? 'an integer' : 'a number'}, as the mutant does`,
        `remove ${quote(proof.operation)}, or convert the value explicitly`,
      ];
    case 'guarded-chain':
      return [`${code} has just been found truthy`, `remove the ${quote(proof.token)} after ${code}`];
    default:
      return ['the body does nothing', `remove its ${code}`];
  }
}
