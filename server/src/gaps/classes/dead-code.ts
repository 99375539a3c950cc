import type { GapClass } from './gap-class';
import { theChange } from './phrases';

export const deadCode: GapClass = {
  name: 'dead-code',
  legend: 'it is proven that no input tells the mutant apart',
  worth: 3,
  explain({ status, mutant, facts: { proof } }) {
    if (status !== 'Survived' || !proof) return undefined;
    return {
      seen: `No input can tell ${theChange(mutant)} apart, as ${proof.because}.`,
      step: proof.edit,
      inFull: `The code is redundant: ${proof.edit}.`,
      evidence: { proof: proof.because },
    };
  },
};
